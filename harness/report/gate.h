/* Has CURRENT regressed from BASELINE? docs/gate.md gives the rules. */
#ifndef ROPELAB_REPORT_GATE_H
#define ROPELAB_REPORT_GATE_H

#include "io/options.h"

#include <stdio.h>

extern const option_row gate_options[];

/* Compares two validated results. The answer has a "verdict", "notes", and "findings": one for
 * every row of either file, worst first. */
json_t *gate_compare(const json_t *baseline, const json_t *current, const json_t *options,
                     reason *why);

void gate_print(const json_t *answer, FILE *out);
void gate_print_markdown(const json_t *answer, FILE *out);
void gate_print_junit(const json_t *answer, FILE *out);

#endif
