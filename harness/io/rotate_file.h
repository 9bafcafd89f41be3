/* Rotating a tensor from one file into another, in bounded memory. */
#ifndef ROPELAB_IO_ROTATE_FILE_H
#define ROPELAB_IO_ROTATE_FILE_H

#include "io/options.h"

typedef ropelab_status rotate_function(const ropelab_call *call);

/* `options` holds "output", implementation_options, raw_options and SPEC. */
json_t *rotate_file(const char *reference, const json_t *options, rotate_function *rotate,
                    reason *why);
void rotate_file_print(const json_t *answer, FILE *out);

#endif
