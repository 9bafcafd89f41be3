/* Figures, tables and a page from result files. docs/report.md lists what is written. */
#ifndef ROPELAB_REPORT_REPORT_H
#define ROPELAB_REPORT_REPORT_H

#include "io/options.h"

#include <stdio.h>

extern const option_row report_options[];

/* The answer has the "page", and the "figures", each with its caption or why it was not drawn. */
json_t *report_write(char *const paths[], int count, const json_t *options, reason *why);

void report_print(const json_t *answer, FILE *out);

#endif
