/* Attention against a float64 reference, and how it drifts when every position is shifted. */
#include "check/rows.h"
#include "check/survey.h"
#include "io/count.h"
#include "io/implied.h"
#include "oracle/bound.h"
#include "positions.h"

#include <stdlib.h>

enum { MAX_HEAD_DIM = 128, LAST_SHIFT = 24 };

/* q and k come from one trial, and v is another's k. The doubles are dense bthd. */
typedef struct {
    trial qk, v;
    bool causal;
    int64_t count; /* of q's elements, and of the output's */
    double *q, *k, *expected;
    void *out;
    double bound; /* on any output's error, since |v| <= 1 */
} problem;

/* Returns the length of the longest row. */
static double rotate_exactly(const trial *t, const ropelab_tensor *x, double *out) {
    const int64_t pairs = t->rungs.pairs;
    double longest = 0, cos[MAX_HEAD_DIM / 2], sin[MAX_HEAD_DIM / 2];
    for (int64_t n = 0; n < row_count(x); n++, out += 2 * pairs) {
        const row_index at = nth_row(x, n);
        const double position = position_at(&t->listed, 0, at.batch, at.token);
        oracle_angles(&t->rungs, &position, cos, sin);
        double squares = 0;
        for (int64_t i = 0; i < pairs; i++) {
            const pair_channels c = oracle_channels(t->spec.pairing, false, pairs, i);
            const double a = tensor_get(x, at, c.in[0]), b = tensor_get(x, at, c.in[1]);
            out[c.out[0]] = a * cos[i] - b * sin[i];
            out[c.out[1]] = a * sin[i] + b * cos[i];
            squares += a * a + b * b;
        }
        longest = fmax(longest, sqrt(squares));
    }
    return longest;
}

/* Scores stay below sqrt(D) in magnitude, so their exponentials need no shift. */
static void attend_row(const problem *p, int64_t n) {
    const scenario *s = &p->qk.is;
    const row_index query = nth_row(&p->qk.call.q, n);
    const int64_t width = s->head_dim, keys = p->causal ? query.token + 1 : s->tokens;
    double total = 0, *out = p->expected + n * width;
    for (row_index key = {query.batch, query.head / (s->heads / s->k_heads), 0}; key.token < keys;
         key.token++) {
        const double *k =
            p->k + ((key.batch * s->tokens + key.token) * s->k_heads + key.head) * width;
        double score = 0;
        for (int64_t c = 0; c < width; c++)
            score += p->q[n * width + c] * k[c];
        const double weight = exp(score / sqrt((double)width));
        total += weight;
        for (int64_t c = 0; c < width; c++)
            out[c] += weight * tensor_get(&p->v.call.k, key, c);
    }
    for (int64_t c = 0; c < width; c++)
        out[c] /= total;
}

/* With S the largest possible score and u the arithmetic's roundoff, rotating both sides and the
 * dot product move a score by at most e = (2·sqrt(2)·r + (D + 4)·u)·S, where r is the exact bound.
 * A weight then changes by a factor of exp(2e) at most, and the two sums over T keys and the
 * exponentials add (2T + 16)·u. The reference errs as much, with its own u. */
static double derive_bound(const scenario *s, double largest_score) {
    const element_bound rope = exact_bound(s->dtype, 1);
    const double u = format_of(working_dtype(s->dtype)).roundoff + 0x1p-53;
    const double r = rope.of_length + rope.of_value + 0x1p-51;
    const double e = (2 * M_SQRT2 * r + (double)(s->head_dim + 4) * u) * largest_score;
    return expm1(2 * e) + (double)(2 * s->tokens + 16) * u + format_of(s->dtype).roundoff;
}

static void problem_destroy(problem *p) {
    trial_destroy(&p->qk);
    trial_destroy(&p->v);
    free(p->q);
}

/* Destroy it even if this fails. */
static bool problem_create(problem *p, scenario s, bool causal, reason *why) {
    *p = (problem){.causal = causal, .count = s.batches * s.heads * s.tokens * s.head_dim};
    scenario values = s;
    values.seed = ~s.seed;
    if (!trial_create(&p->qk, &s, NULL, why) || !trial_create(&p->v, &values, NULL, why))
        return false;
    p->q = calloc(4 * p->count, sizeof(double));
    if (!p->q)
        return refuse(why, "out of memory");
    p->k = p->q + p->count;
    p->expected = p->k + p->count;
    p->out = p->expected + p->count;
    const double lengths =
        rotate_exactly(&p->qk, &p->qk.call.q, p->q) * rotate_exactly(&p->qk, &p->qk.call.k, p->k);
    p->bound = derive_bound(&s, lengths / sqrt((double)s.head_dim));
    for (int64_t n = 0; n < row_count(&p->qk.call.q); n++)
        attend_row(p, n);
    return true;
}

/* The largest error of the output. A refusal or a NaN is an infinite one. */
static double attend(const survey *sv, const problem *p, ropelab_call rope) {
    const ropelab_dtype dtype = p->qk.is.dtype;
    rope.isa = sv->isa;
    for (int64_t i = 0; i < p->count; i++)
        element_set(p->out, dtype, i, NAN);
    if (sv->ours->attend(&(ropelab_attention_call){rope, p->v.call.k, p->out, p->causal}).code)
        return INFINITY;
    double worst = 0;
    for (int64_t i = 0; i < p->count; i++) {
        const double error = fabs(element_get(p->out, dtype, i) - p->expected[i]);
        worst = isnan(error) ? INFINITY : fmax(worst, error);
    }
    return worst;
}

static void try_forms(survey *sv, const problem *p, result_accuracy *row) {
    const uint64_t inputs = trial_input_hash(&p->qk);
    row->input_hash = result_hash(row->input_hash, &inputs, sizeof inputs);
    ropelab_call rope = p->qk.call;
    for (rope.form = 0; rope.form < ROPELAB_FORMS; rope.form++) {
        if (!has_bit(sv->forms, rope.form))
            continue;
        const double error = attend(sv, p, rope);
        result_bands_add(&row->bands, p->qk.is.reach, error, p->bound);
        sv->passed += error <= p->bound;
        if (error <= p->bound || !row->grade)
            continue;
        reason what;
        reason_format(&what, "%s attention is off by %.3g, and the bound is %.3g",
                      p->causal ? "causal" : "full", error, p->bound);
        survey_blame(sv, "attention", &(implementation){rope.form, sv->isa}, &p->qk.is, "bound",
                     what.text);
        row->verdict = "fail";
        row->grade = NULL;
    }
}

/* The long ones span several of attention's blocks. Odd cases are causal. */
#define SHAPE(b, q, k, t, d) \
    .batches = (b), .heads = (q), .k_heads = (k), .tokens = (t), .head_dim = (d)
static const scenario cases[] = {
    {SHAPE(2, 3, 3, 19, 20), .layout = "bhtd", .pairing = ROPELAB_ADJACENT, .reach = 100},
    {SHAPE(2, 6, 2, 37, 64), .storage = STORED_FUSED, .pairing = ROPELAB_HALF, .reach = 0x1p31},
    {SHAPE(1, 2, 1, 600, 8), .storage = STORED_PADDED, .pairing = ROPELAB_HALF, .reach = 1e3},
    {SHAPE(1, 1, 1, 600, 8), .positions = AT_REAL, .pairing = ROPELAB_ADJACENT, .reach = 1e5}};

static bool check_dtype(survey *sv, ropelab_dtype dtype, reason *why) {
    result_accuracy row = {
        .is = {.label = "attention", .dtype = ropelab_dtype_name(dtype), .cell = "attention"},
        .verdict = "pass",
        .grade = "exact",
        .machine_dependent = true};
    bool ok = true;
    for (int i = 0; ok && i < COUNT(cases); i++) {
        scenario s = cases[i];
        s.seed = sv->seed;
        s.dtype = dtype;
        problem p;
        ok = problem_create(&p, s, i % 2, why);
        if (ok)
            try_forms(sv, &p, &row);
        problem_destroy(&p);
    }
    result_add_accuracy(sv->result, &row);
    return ok;
}

/* Each recipe's outputs are compared with its own at shift 0. */
static void measure_drift(survey *sv, problem *p, ropelab_call rope) {
    const char *recipe = ropelab_recipe_name(rope.recipe);
    attend(sv, p, rope);
    double largest = 0, worst = 0;
    for (int64_t i = 0; i < p->count; i++) {
        p->expected[i] = element_get(p->out, ROPELAB_F32, i);
        if (fabs(p->expected[i]) > largest) /* as an fmax, this crashes gcc 12 for AArch64 */
            largest = fabs(p->expected[i]);
    }
    for (int shift = 1; shift <= 1 << LAST_SHIFT; shift *= 2) {
        rope.positions.offset = shift;
        const double change = attend(sv, p, rope);
        worst = fmax(worst, change);
        result_add(sv->result, "drift",
                   json_pack("{s:s, s:s, s:i, s:o}", "label", recipe, "dtype", "f32", "shift",
                             shift, "error", result_measure(fmin(change / largest, 1e300))));
    }
    if (rope.recipe == ROPELAB_EXACT && worst > 2 * p->bound)
        survey_blame(sv, "attention", NULL, &p->qk.is, "property",
                     "on exact angles, shifting every position moves the output");
}

static bool check_drift(survey *sv, reason *why) {
    const scenario s = {SHAPE(1, 2, 2, 64, MAX_HEAD_DIM), .seed = sv->seed,
                        .pairing = ROPELAB_HALF};
    problem p;
    const bool ok = problem_create(&p, s, false, why);
    ropelab_call rope = p.qk.call;
    for (uint32_t measured = 0; ok && rope.form < ROPELAB_FORMS; rope.form++) {
        rope.recipe = ropelab_own_recipe(rope.form);
        if (!has_bit(sv->forms, rope.form) || has_bit(measured, rope.recipe))
            continue;
        measured |= 1U << rope.recipe;
        measure_drift(sv, &p, rope);
    }
    problem_destroy(&p);
    return ok;
}

bool check_attention(survey *sv, reason *why) {
    for (ropelab_dtype dtype = 0; dtype < ROPELAB_DTYPES; dtype++)
        if (has_bit(sv->dtypes, dtype) && !check_dtype(sv, dtype, why))
            return false;
    return !has_bit(sv->dtypes, ROPELAB_F32) || check_drift(sv, why);
}
