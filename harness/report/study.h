/* The rows of several result files, merged and filtered: what every figure and table is made of. */
#ifndef ROPELAB_REPORT_STUDY_H
#define ROPELAB_REPORT_STUDY_H

#include "report/rows.h"

typedef struct {
    /* Files from one CPU and build form a run, unless a command comes twice. Each has the envelope
     * of its first file, a "name", and the lists "files" and "commands". */
    json_t *runs;
    /* Lists by section. Each row gains "file" (an index), "machine" (its run's name) and "series":
     * its label, and its machine too if the label occurs on several. */
    json_t *sections;
    const char *reference;  /* the series that speeds are compared with */
    json_t *reference_rows; /* lists by cell; --series does not remove these */
    bool relative;          /* the reference was asked for */
    bool selected;          /* the series were */
} study;

/* From a list of validated results, each with the name of its "file". Call study_free even if this
 * fails. */
bool study_make(study *out, const json_t *results, const json_t *options, reason *why);
void study_free(study *all);

const json_t *study_rows(const study *all, const char *section);

bool study_is_reference(const study *all, const json_t *row);

/* The reference's time for the work of this timing row, or NaN if it was not timed on that. */
double study_reference_seconds(const study *all, const json_t *row);

#endif
