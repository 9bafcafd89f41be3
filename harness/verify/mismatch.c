/* However it pairs or turns, a RoPE keeps the length of the head. Even a wrong formula keeps every
 * value, one gain apart, where the angle is zero. If neither holds, it was given something else. */
#include "verify/mismatch.h"

#define TIGHT 0.4  /* of the bound: rounding to nearest seldom changes a length by more */
#define STILL 0.05 /* radians */

/* Of the logarithm of the output's length over the input's. */
typedef struct {
    double count, sum, squares;
} scatter;

static void scatter_add(scatter *s, double stretch) {
    const double log_ratio = log(larger(1 + stretch, 1e-9));
    s->count++;
    s->sum += log_ratio;
    s->squares += log_ratio * log_ratio;
}

static double deviation(scatter s) {
    return sqrt(larger(s.squares / s.count - pow(s.sum / s.count, 2), 0));
}

typedef struct {
    scatter all, still, at_zero;
    double blank_pairs, changed_pairs, wrong[2];
    double rows, changed_rows, rows_at_zero;
    double alike, got_squares, predicted_squares;
} survey;

static void survey_row(survey *s, const row *r) {
    bool at_zero = true;
    for (int axis = 0; axis < r->model->rungs.axes; axis++)
        at_zero &= r->position[axis] == 0;
    double got = 0, predicted = 0;
    for (int64_t i = 0; i < r->pairs; i++) {
        s->blank_pairs += r->length[i] > 0 && r->got[0][i] == 0 && r->got[1][i] == 0;
        if (!row_pair_counts(r, i) || (r->got[0][i] == 0 && r->got[1][i] == 0))
            continue;
        const double tight = TIGHT * row_radius(r, i);
        s->changed_pairs += fabs(r->stretch[i]) * r->length[i] > tight;
        for (int side = 0; side < 2; side++) {
            s->wrong[side] += fabs(r->error[side][i]) > tight;
            s->alike += r->got[side][i] * r->predicted[side][i];
            got += r->got[side][i] * r->got[side][i];
        }
        predicted += r->length[i] * r->length[i];
        scatter_add(&s->all, r->stretch[i]);
        if (r->of_a[0][i] > 0 && fabs(r->of_a[1][i]) < STILL * r->gain[i])
            scatter_add(&s->still, r->stretch[i]);
        if (at_zero)
            scatter_add(&s->at_zero, r->stretch[i]);
    }
    s->rows += predicted > 0;
    s->rows_at_zero += at_zero;
    s->changed_rows += fabs(sqrt(got / predicted) - 1) > TIGHT / 2 * r->model->radius.relative;
    s->got_squares += got;
    s->predicted_squares += predicted;
}

/* Another input scatters the lengths as much where nothing turns as elsewhere. One row can hide
 * that, as a norm without weights scales all its pairs alike. */
static bool is_regardless_of_angle(const survey *s, const model *m) {
    const double least = larger(0.4 * deviation(s->all), TIGHT / 2 * m->radius.relative);
    const bool one_gain = fabs(s->at_zero.sum / s->at_zero.count) < least || s->rows_at_zero > 3;
    if (s->at_zero.count > 0 && one_gain && deviation(s->at_zero) < least / 2)
        return false;
    return s->still.count < 4 || deviation(s->still) > least;
}

bool mismatch_is_evident(const model *m, row_set rows, finding *found) {
    row r;
    if (lengths_measure(m, rows).kept || !row_open(&r, m))
        return false;
    survey s = {0};
    for (int64_t k = 0; k < rows.count; k++) {
        row_passes(&r, row_at(rows, k));
        survey_row(&s, &r);
    }
    row_close(&r);
    const double pairs = s.all.count + s.blank_pairs;
    const bool everywhere =
        s.changed_pairs > 0.7 * pairs && smaller(s.wrong[0], s.wrong[1]) > pairs / 2;
    if (!everywhere || s.changed_rows < s.rows / 3 || !is_regardless_of_angle(&s, m))
        return false;
    const bool related = s.alike > 0.4 * sqrt(s.got_squares * s.predicted_squares);
    found->claim = (claim){"input-mismatch", FIXED,
                           related ? "a norm, a bias or a scale lies between BEFORE and the RoPE, "
                                     "as Qwen3's q_norm and k_norm do; dump the tensor after it"
                                   : "the two tensors come from different runs, layers or steps, "
                                     "or one is q and the other k"};
    snprintf(found->what, sizeof found->what,
             "BEFORE is not what the kernel was given. A RoPE keeps the length of each pair, but "
             "%.0f%% of those sampled change, each by its own amount%s",
             100 * s.changed_pairs / pairs,
             s.at_zero.count > 0 ? ", even at position 0, where nothing turns" : "");
    return true;
}
