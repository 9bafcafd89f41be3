/* However it pairs or turns, a RoPE keeps the length of the head, and where the angle is near zero
 * it keeps every value, one gain apart. If neither holds, it was given something else. */
#include "verify/mismatch.h"

#define TIGHT 0.4  /* of the bound: rounding to nearest seldom changes a length by more */
#define STILL 0.05 /* radians */

typedef struct {
    double pairs, changed_pairs, wrong[2];
    double rows, changed_rows;
    double still, still_sum, still_squares;
    double alike, got_squares, predicted_squares;
    bool at_zero; /* a token at position 0 differs */
} survey;

static void survey_row(survey *s, const row *r) {
    double got = 0, predicted = 0, changed = 0;
    for (int64_t i = 0; i < r->pairs; i++) {
        if (!row_pair_counts(r, i))
            continue;
        const double tight = TIGHT * row_radius(r, i), stretch = r->stretch[i];
        s->pairs++;
        changed += fabs(stretch) * r->length[i] > tight;
        for (int side = 0; side < 2; side++) {
            s->wrong[side] += fabs(r->error[side][i]) > tight;
            s->alike += r->got[side][i] * r->predicted[side][i];
            got += r->got[side][i] * r->got[side][i];
        }
        predicted += r->length[i] * r->length[i];
        if (r->of_a[0][i] > 0 && fabs(r->of_a[1][i]) < STILL * r->gain[i]) {
            s->still++;
            s->still_sum += smaller(stretch, 9);
            s->still_squares += smaller(stretch, 9) * smaller(stretch, 9);
        }
    }
    s->rows += predicted > 0;
    s->changed_rows += fabs(sqrt(got / predicted) - 1) > TIGHT / 2 * r->model->radius.relative;
    s->changed_pairs += changed;
    s->at_zero |= r->position[0] == 0 && r->position[r->model->rungs.axes - 1] == 0 && changed > 0;
    s->got_squares += got;
    s->predicted_squares += predicted;
}

/* Near angle zero even a wrong formula keeps lengths to within the angle's square. */
static bool still_pairs_vary(const survey *s, const model *m) {
    const double mean = s->still_sum / s->still;
    return s->still_squares / s->still - mean * mean >
           pow(TIGHT * m->radius.relative + STILL / 4, 2);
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
    const bool everywhere =
        s.changed_pairs > 0.7 * s.pairs && smaller(s.wrong[0], s.wrong[1]) > 0.5 * s.pairs;
    if (!everywhere || s.changed_rows < s.rows / 3 || (s.still >= 4 && !still_pairs_vary(&s, m)))
        return false;
    const bool related = s.alike > 0.4 * sqrt(s.got_squares * s.predicted_squares);
    found->claim = (claim){"input-mismatch", FIXED,
                           related ? "a norm, a bias or a scale lies between BEFORE and the RoPE, "
                                     "as Qwen3's q_norm and k_norm do; dump the tensor after it"
                                   : "the two tensors come from different runs, layers or steps, "
                                     "or one is q and the other k"};
    snprintf(found->what, sizeof found->what,
             "BEFORE is not what the kernel was given. A RoPE keeps the length of each pair, and "
             "%.0f%% of those sampled change%s",
             100 * s.changed_pairs / s.pairs,
             s.at_zero ? ", even at position 0, where nothing turns" : ", each by its own amount");
    return true;
}
