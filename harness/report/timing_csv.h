/* Timings measured elsewhere, as the CSV that docs/results.md describes. */
#ifndef ROPELAB_REPORT_TIMING_CSV_H
#define ROPELAB_REPORT_TIMING_CSV_H

#include "io/reason.h"

#include <jansson.h>

/* A validated result that has only "timing" rows, each marked "external". */
json_t *timing_csv_load(const char *path, reason *why);
json_t *timing_csv_parse(const char *text, size_t size, reason *why);

#endif
