/* Choosing rows for a figure or a table. Every list that is returned is a new reference. */
#ifndef ROPELAB_REPORT_QUERY_H
#define ROPELAB_REPORT_QUERY_H

#include "report/study.h"

/* A list of lists: the rows that agree in these keys, in order of first appearance. */
json_t *query_groups(const json_t *rows, const char *const keys[]);

/* The same groups, for query_find to look up the one that agrees with `row`. It is borrowed. */
json_t *query_index(const json_t *rows, const char *const keys[]);
json_t *query_find(const json_t *index, const json_t *row, const char *const keys[]);

/* From each such group, the timing that a user would get: exact angles on the widest ISA. */
json_t *query_usual(const json_t *rows, const char *const keys[]);

/* Narrows `rows` to the value of `key` that shows the most series, and returns that value.
 * Other people's series count for more than our forms, and f32 wins a tie. After that the larger
 * input wins, since a small call times its language more than its kernel. */
const char *query_narrow(json_t *rows, const char *key);

/* The rows of a section that ran. */
json_t *query_ran(const study *all, const char *section);

/* The timings that have a speed, at the lowest thread count. The peers' run is left out unless
 * `with_peers`, or series were selected, or there is nothing else. */
json_t *query_speeds(const study *all, bool with_peers);

/* GB/s at a time of `seconds`, or the speed over the reference's if that was asked for. */
double query_speed(const study *all, const json_t *row, double seconds);

/* A timing's series, and its language if that is not C. */
json_t *query_timing_name(const json_t *row);

/* The timings that the reference can be compared with. Each gains its "speedup". Our other forms
 * are left out unless they were asked for. */
json_t *query_speedups(const study *all);

double query_geometric_mean(const json_t *rows, const char *key);

/* The largest "error" or "bound" of any row in the bands first to last; NaN if none was tested. */
double query_worst(const json_t *rows, const char *key, int first, int last);

#endif
