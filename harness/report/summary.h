/* The report's tables. */
#ifndef ROPELAB_REPORT_SUMMARY_H
#define ROPELAB_REPORT_SUMMARY_H

#include "report/query.h"

typedef struct {
    const char *name; /* of its files */
    const char *title, *caption;
    const char *note; /* what to say if it has no rows */
    json_t *(*make)(const study *all);
} summary;

enum { SUMMARIES = 8, EXPORTS = 5 };

/* For people: LaTeX, Markdown and the page. */
extern const summary summaries[SUMMARIES];

/* For programs: every row of a section, as a table for CSV. */
typedef struct {
    const char *section, *columns;
} row_export;

extern const row_export exports[EXPORTS];
json_t *export_rows(const study *all, const row_export *about);

#endif
