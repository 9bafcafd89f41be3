/* A file that replaces its target only once it is complete. */
#ifndef ROPELAB_IO_OUTPUT_H
#define ROPELAB_IO_OUTPUT_H

#include "io/reason.h"

#include <stdio.h>

typedef struct {
    FILE *stream; /* write here; output_commit finds any error */
    char *target, *temporary, *buffer;
} output;

/* Would an output to `path` replace `file`, under any of its names? */
bool output_replaces(const char *path, const char *file);

/* Starts a file beside `path`. A device, a pipe or /dev/fd/N is written directly. */
bool output_open(output *out, const char *path, reason *why);

/* Says that `bytes` more will follow, which makes a large file faster to write. ext4 then no longer
 * flushes the file as it replaces another, so leave this out if the old one is precious. */
void output_reserve(output *out, int64_t bytes);

/* Each of these ends the output. If the commit fails, the target is as it was. */
bool output_commit(output *out, reason *why);
void output_discard(output *out);

/* Removes every unfinished file of this process. Safe in a signal handler. */
void output_remove_unfinished(void);

#endif
