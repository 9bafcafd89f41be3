/* A figure: the data and the variables that its script in plots/ draws. */
#ifndef ROPELAB_REPORT_FIGURE_H
#define ROPELAB_REPORT_FIGURE_H

#include "report/query.h"

typedef struct {
    const char *name; /* of its script and its files */
    const char *title;
    json_t *caption;
    const char *note;  /* why it is not drawn; NULL if it is */
    json_t *data;      /* a table whose first column counts the series from 1; memcpy is 0 */
    json_t *series;    /* their names */
    json_t *variables; /* numbers, strings and lists of them, by their names in the script */
} figure;

enum { FIGURES = 7 };

void figures_make(const study *all, figure out[FIGURES]);
void figures_free(figure figures[FIGURES]);

/* ---- For those who fill one in. The note that each sets is dropped if it has data. ---- */

void figure_error(const study *all, figure *out);
void figure_equivalence(const study *all, figure *out);
void figure_drift(const study *all, figure *out);
void figure_throughput(const study *all, figure *out);
void figure_size(const study *all, figure *out);
void figure_speedup(const study *all, figure *out);
void figure_tradeoff(const study *all, figure *out);

/* The number of the series with this name, which is added if it is new. */
int figure_series(figure *out, const char *name);

void figure_set(figure *out, const char *variable, json_t *value);

/* An error as a logarithmic axis can show it: null below this range, and clamped above it. */
#define FIGURE_MIN_ERROR 1e-30
#define FIGURE_MAX_ERROR 4.0
json_t *figure_error_value(double error);

#endif
