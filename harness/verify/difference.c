/* Two sound outputs differ by a rotation through no angle, within twice the bound of one. */
#include "verify/difference.h"

#include <stdlib.h>

#define FAR_POSITION 0x1p20 /* the longest contexts in use */

static bool model_of_agreement(model *m, const subject *s, const hypothesis *h) {
    if (!model_create(m, s, h))
        return false;
    for (int64_t i = 0; i < m->rungs.pairs; i++) {
        m->rungs.frequency[i].hi = 0;
        m->drift[i] *= 2;
    }
    m->rungs.gain = 1;
    /* Each side's error is relative to the true length, which may be a little more than A's. */
    const standard_radius one = standard_radius_of(s->input, s->work, s->output, 2);
    m->radius = (standard_radius){2 * one.relative / (1 - one.relative), 2 * one.absolute};
    return true;
}

static bool agree(const subject *s, const hypothesis *h) {
    const row_set rows = every_row(&h->after);
    model m;
    row r;
    if (!model_of_agreement(&m, s, h))
        return false;
    bool agreed = row_open(&r, &m);
    for (int64_t k = 0; agreed && k < rows.count; k++)
        agreed = row_passes(&r, row_at(rows, k));
    row_close(&r);
    model_destroy(&m);
    return agreed;
}

typedef struct {
    double angle, gain; /* the largest in size: of B's angle less A's, and of their ratio less 1 */
} gap;

typedef struct {
    double along, across, a_squares, b_squares; /* over a token's heads */
    gap widest;
} pair_gap;

typedef struct {
    int64_t differing, lone_non_finite;
    double largest;
    row_index largest_at;
    int64_t largest_channel;
    pair_gap *pairs;
    gap bands[RESULT_BANDS];
    bool seen[RESULT_BANDS];
} differences;

static void count_values(differences *d, const row *r) {
    for (int64_t c = 0; c < r->model->subject->channels; c++) {
        const double a = r->x[c], b = r->y[c];
        d->differing += a != b && !(isnan(a) && isnan(b));
        d->lone_non_finite += !isfinite(a) != !isfinite(b);
        if (fabs(a - b) > d->largest && isfinite(a - b)) {
            d->largest = fabs(a - b);
            d->largest_at = r->at;
            d->largest_channel = c;
        }
    }
}

static void pool_pairs(differences *d, const row *r) {
    for (int64_t i = 0; i < r->pairs; i++) {
        const double a1 = r->a[i], a2 = r->b[i], b1 = r->got[0][i], b2 = r->got[1][i];
        if (!row_pair_counts(r, i) || r->length[i] < r->model->radius.absolute)
            continue;
        d->pairs[i].along += a1 * b1 + a2 * b2;
        d->pairs[i].across += a1 * b2 - a2 * b1;
        d->pairs[i].a_squares += a1 * a1 + a2 * a2;
        d->pairs[i].b_squares += b1 * b1 + b2 * b2;
    }
}

static void widen(gap *widest, gap g) {
    widest->angle = fabs(g.angle) > fabs(widest->angle) ? g.angle : widest->angle;
    widest->gain = fabs(g.gain) > fabs(widest->gain) ? g.gain : widest->gain;
}

static void end_token(differences *d, const row *r) {
    for (int64_t i = 0; i < r->pairs; i++) {
        pair_gap *p = &d->pairs[i];
        const int band = result_band(r->position[r->model->rungs.axis[i]]);
        if (p->a_squares > 0) {
            const gap g = {atan2(p->across, p->along), sqrt(p->b_squares / p->a_squares) - 1};
            widen(&p->widest, g);
            widen(&d->bands[band], g);
            d->seen[band] = true;
        }
        *p = (pair_gap){.widest = p->widest};
    }
}

static json_t *gap_json(const char *key, json_int_t index, gap g) {
    return json_pack("{s:I, s:o, s:o}", key, index, "angle", result_measure(g.angle), "gain",
                     result_measure(g.gain));
}

static json_t *differences_json(const differences *d, const model *m) {
    const row_index at = d->largest_at;
    json_t *by_pair = json_array(), *by_position = json_array();
    for (int64_t i = 0; i < m->rungs.pairs; i++)
        json_array_append_new(by_pair, gap_json("pair", i, d->pairs[i].widest));
    for (int band = 0; band < RESULT_BANDS; band++)
        if (d->seen[band])
            json_array_append_new(by_position,
                                  gap_json("below", (json_int_t)4 << 2 * band, d->bands[band]));
    return json_pack("{s:I, s:I, s:I, s:{s:o, s:I, s:I, s:I, s:I}, s:s, s:s, s:o, s:o}", "compared",
                     (json_int_t)every_row(&m->is.after).count * m->subject->channels, "differing",
                     (json_int_t)d->differing, "finite_on_one_side", (json_int_t)d->lone_non_finite,
                     "largest", "difference", result_measure(d->largest), "batch",
                     (json_int_t)at.batch, "head", (json_int_t)at.head, "token",
                     (json_int_t)at.token, "channel", (json_int_t)d->largest_channel, "pairing",
                     ropelab_pairing_name(m->is.spec.pairing), "precision",
                     ropelab_dtype_name(m->subject->work), "by_pair", by_pair, "by_position",
                     by_position);
}

static json_t *measure(const subject *s, const hypothesis *h) {
    const row_set rows = every_row(&h->after);
    differences d = {.pairs = calloc(s->channels, sizeof *d.pairs)};
    model m = {0};
    row r = {0};
    json_t *answer = NULL;
    if (d.pairs && model_of_agreement(&m, s, h) && row_open(&r, &m)) {
        for (int64_t k = 0; k < rows.count; k++) {
            row_passes(&r, row_at(rows, k));
            count_values(&d, &r);
            pool_pairs(&d, &r);
            if (r.at.head == s->heads - 1)
                end_token(&d, &r);
        }
        answer = differences_json(&d, &m);
    }
    row_close(&r);
    model_destroy(&m);
    free(d.pairs);
    return answer;
}

/* "adjacent-to-half" if moving A's neighbouring channels to two halves gives B, or the reverse. */
static const char *permutation(const subject *s, hypothesis h) {
    h.spec.pairing = ROPELAB_ADJACENT_TO_HALF;
    if (agree(s, &h))
        return "adjacent-to-half";
    h.half_to_adjacent = true;
    return agree(s, &h) ? "half-to-adjacent" : NULL;
}

json_t *difference_measure(const subject *s, bool placed, reason *why) {
    const hypothesis h = as_described(s);
    hypothesis far = h;
    far.shift = placed ? 0 : FAR_POSITION;
    json_t *answer = measure(s, &h);
    if (!answer) {
        reason_format(why, "out of memory");
        return NULL;
    }
    const bool finite_alike = option_integer(answer, "finite_on_one_side", 0) == 0;
    const char *verdict = finite_alike && agree(s, &h)                ? "pass"
                          : finite_alike && !placed && agree(s, &far) ? "inconclusive"
                                                                      : "fail";
    json_object_update_new(answer,
                           json_pack("{s:s, s:s?}", "verdict", verdict, "permutation",
                                     strcmp(verdict, "fail") == 0 ? permutation(s, far) : NULL));
    return answer;
}
