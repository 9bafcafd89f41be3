/* The report as one HTML page that needs no other file. */
#ifndef ROPELAB_REPORT_PAGE_H
#define ROPELAB_REPORT_PAGE_H

#include "report/figure.h"
#include "report/summary.h"

/* `drawings` holds the SVG of each figure that has no note; `tables` one table per summary. */
void page_write(FILE *out, const figure figures[FIGURES], char *const drawings[FIGURES],
                const json_t *tables);

#endif
