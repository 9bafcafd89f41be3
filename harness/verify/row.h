/* Judging one row of the tensors against a model. Every pass over the data is a loop over this. */
#ifndef ROPELAB_VERIFY_ROW_H
#define ROPELAB_VERIFY_ROW_H

#include "verify/model.h"

typedef struct {
    const model *model;
    int64_t pairs;
    row_index at;
    double position[ROPELAB_MAX_AXES];
    bool new_angles; /* they are not the previous row's */

    double *x, *y; /* the whole head, before and after */

    /* The rest is per pair. Side k of the prediction is of_a[k]·a + of_b[k]·b. */
    double *of_a[2], *of_b[2];
    double *gain;
    double *arc_cos, *arc_sin, *arc; /* how far the pair may be turned from the prediction */
    twofold *fine_cos, *fine_sin;    /* for f64 */

    double *a, *b, *got[2]; /* within x and y, or else within spare */
    double *spare;
    double *predicted[2], *error[2];
    double *length;  /* the input pair's, times the gain; 0 if the pair is not judged */
    double *stretch; /* the output's length over that, less 1 */
    double *excess;  /* (error/bound)², never NaN */

    double worst;    /* the largest excess; infinite if a channel strays */
    int64_t skipped; /* pairs that are not finite in the input, or overflow */
    int64_t strays;  /* channels outside the slice that changed */
    bool flushed;    /* one of those changed only from a subnormal to zero */
} row;

bool row_open(row *r, const model *m);
void row_close(row *r);

/* Fills x, y and the angles. */
void row_load(row *r, row_index at);
/* Fills the rest from those. */
void row_judge(row *r);

/* Both. True if the row is within its bounds. */
static inline bool row_passes(row *r, row_index at) {
    row_load(r, at);
    row_judge(r);
    return r->worst <= 1;
}

/* Writes (error/bound)² under the exact bound, and returns the largest. */
double row_exact_excess(const row *r, double *excess);

/* Does a channel outside the slice break its bound? */
bool row_channel_strays(const row *r, int64_t channel);

/* Does the model excuse this channel as a copy or a blank? */
static inline bool row_excuses(const row *r, int64_t channel) {
    const hypothesis *h = &r->model->is;
    const double y = r->y[channel];
    const double x = r->x[channel];
    return (h->leaves_copies && (y == x || (isnan(x) && isnan(y)))) ||
           (h->leaves_blanks && (y == 0 || isnan(y)));
}

/* Is the pair evidence of an angle or a gain: judged, finite, and excused in neither channel? */
static inline bool row_pair_counts(const row *r, int64_t pair) {
    return r->length[pair] > 0 && isfinite(r->got[0][pair]) && isfinite(r->got[1][pair]) &&
           !row_excuses(r, model_output_channel(r->model, pair, 0)) &&
           !row_excuses(r, model_output_channel(r->model, pair, 1));
}

/* How far rounding may move the pair's output. */
static inline double row_radius(const row *r, int64_t pair) {
    return r->model->radius.relative * r->length[pair] + r->model->radius.absolute;
}

/* ---- Between the files that implement this ---- */

/* Sets a pair's matrix from the table entries of its two sides, as the model wires them. */
void row_set_pair(row *r, int64_t pair, phasor first, phasor second);
void row_find_angles(row *r);
/* Judges pairs from `first` to before `end` on the standard bound alone; returns the worst. */
double row_measure(const row *r, int64_t first, int64_t end);
/* Takes a second look at the pairs that failed, and returns the worst. */
double row_review(row *r);

#endif
