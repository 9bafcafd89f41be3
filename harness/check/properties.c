/* What any RoPE obeys, tested without the oracle's angles. Each property gives its worst error
 * as a share of the bound that follows from the exact one. */
#include "check/rows.h"
#include "check/survey.h"
#include "io/count.h"
#include "oracle/bound.h"

enum { HEAD_DIM = 80, PAIRS = HEAD_DIM / 2, TOKENS = 24 };

/* Two trials with the same values and half pairing; the second's positions are shifted. */
typedef struct {
    const survey *sv;
    implementation which;
    trial near, far;
    bool refused;
} experiment;

static void rotate(experiment *e, ropelab_call call) {
    reason why;
    e->refused |= !survey_apply(e->sv, call, e->which, &why);
}

/* The larger, where a NaN is larger than any number. */
static double worse(double a, double b) {
    return isnan(b) ? INFINITY : fmax(a, b);
}

static double pair_length(const ropelab_tensor *x, row_index at, int64_t i) {
    return hypot(tensor_get(x, at, i), tensor_get(x, at, i + PAIRS));
}

/* How far a rotated pair of this length may lie from the true one. */
static double pair_bound(ropelab_dtype dtype, double length) {
    return M_SQRT2 * bound_at(exact_bound(dtype, 1), length, length);
}

static double length_kept(experiment *e) {
    const ropelab_call *call = &e->far.call;
    rotate(e, *call);
    double share = 0;
    for (int64_t n = 0; n < row_count(&call->q) * PAIRS; n++) {
        const row_index at = nth_row(&call->q, n / PAIRS);
        const double before = pair_length(&call->q, at, n % PAIRS),
                     measuring = 2 * DBL_EPSILON * before;
        const double change = fabs(pair_length(&call->q_out, at, n % PAIRS) - before);
        share = worse(share, change / (pair_bound(call->q.dtype, before) + measuring));
    }
    return share;
}

static double backward_undoes_forward(experiment *e) {
    const ropelab_call *call = &e->far.call;
    const ropelab_tensor *x = &call->q, *y = &call->q_out;
    rotate(e, *call);
    rotate(e, (ropelab_call){call->plan, *y, *y, .positions = call->positions, .backward = true});
    double share = 0;
    for (int64_t n = 0; n < row_count(x) * HEAD_DIM; n++) {
        const row_index at = nth_row(x, n / HEAD_DIM);
        const double length = pair_length(x, at, n % PAIRS), there = pair_bound(x->dtype, length);
        const double change =
            fabs(tensor_get(y, at, n % HEAD_DIM) - tensor_get(x, at, n % HEAD_DIM));
        share = worse(share, change / (there + pair_bound(x->dtype, length + there)));
    }
    return share;
}

/* Pair i's part in the score of one token's query against another's key. */
static twofold pair_score(const ropelab_call *call, row_index query, row_index key, int64_t i) {
    const ropelab_tensor *q = &call->q_out, *k = &call->k_out;
    return twofold_add(
        exact_product(tensor_get(q, query, i), tensor_get(k, key, i)),
        exact_product(tensor_get(q, query, i + PAIRS), tensor_get(k, key, i + PAIRS)));
}

/* Pair by pair, which implies it for whole heads and lets no error hide in their sum. */
static double scores_are_relative(experiment *e) {
    const ropelab_call *near = &e->near.call, *far = &e->far.call;
    rotate(e, *near);
    rotate(e, *far);
    double share = 0;
    for (int64_t n = 0; n < TOKENS * PAIRS; n++) {
        const int64_t i = n % PAIRS;
        const row_index query = {0, 0, n / PAIRS}, key = {0, 0, 7 * query.token % TOKENS};
        const twofold a = pair_score(near, query, key, i), b = pair_score(far, query, key, i);
        const double q = pair_length(&near->q, query, i), q_error = pair_bound(near->q.dtype, q);
        const double k = pair_length(&near->k, key, i), k_error = pair_bound(near->q.dtype, k);
        const double bound = 2 * (q_error * k + k_error * (q + q_error));
        share = worse(share, fabs((a.hi - b.hi) + (a.lo - b.lo)) / bound);
    }
    return share;
}

/* Channel c under half pairing is this one under adjacent pairing. */
static int64_t interleaved(int64_t c) {
    return 2 * (c % PAIRS) + c / PAIRS;
}

/* Bit for bit, so the share is 0 or infinite. */
static double pairings_agree(experiment *e) {
    const ropelab_call *half = &e->far.call;
    const ropelab_tensor *permuted = &e->near.call.q;
    const int64_t count = row_count(permuted) * HEAD_DIM;
    ropelab_spec spec = e->far.spec;
    spec.pairing = ROPELAB_ADJACENT;
    ropelab_plan *plan = NULL;
    e->refused |= ropelab_plan_create(&spec, &plan).code != ROPELAB_OK;
    for (int64_t n = 0; n < count; n++) {
        const row_index at = nth_row(permuted, n / HEAD_DIM);
        tensor_set(permuted, at, interleaved(n % HEAD_DIM), tensor_get(&half->q, at, n % HEAD_DIM));
    }
    rotate(e, *half);
    rotate(e, (ropelab_call){plan, *permuted, *permuted, .positions = half->positions});
    ropelab_plan_destroy(plan);
    for (int64_t n = 0; n < count; n++) {
        const row_index at = nth_row(permuted, n / HEAD_DIM);
        if (tensor_get(permuted, at, interleaved(n % HEAD_DIM)) !=
            tensor_get(&half->q_out, at, n % HEAD_DIM))
            return INFINITY;
    }
    return 0;
}

typedef struct {
    const char *name;
    double (*share)(experiment *e);
} property;

static void test_property(survey *sv, experiment *e, const property *p) {
    double worst = -1;
    for (int n = 0; n < IMPLEMENTATIONS; n++) {
        e->which = nth_implementation(n);
        if (!survey_selects(sv, e->which) || !ropelab_isa_runs_here(e->which.isa))
            continue;
        trial_reset(&e->near);
        trial_reset(&e->far);
        e->refused = false;
        const double measured = p->share(e), share = e->refused ? INFINITY : measured;
        if (share > 1 && worst <= 1) {
            reason what;
            reason_format(&what, "\"%s\" is broken, by %.3g times the bound", p->name, share);
            survey_blame(sv, "properties", &e->which, &e->far.is, "property", what.text);
        }
        sv->passed += share <= 1;
        worst = fmax(worst, share);
    }
    if (worst >= 0)
        result_add(sv->result, "properties",
                   json_pack("{s:s, s:s, s:s, s:o}", "property", p->name, "dtype",
                             ropelab_dtype_name(e->far.is.dtype), "verdict",
                             worst <= 1 ? "pass" : "fail", "share_of_bound",
                             result_measure(worst)));
}

bool check_properties(survey *sv, reason *why) {
    static const property properties[] = {{"length is kept", length_kept},
                                          {"backward undoes forward", backward_undoes_forward},
                                          {"scores are relative", scores_are_relative},
                                          {"pairings agree", pairings_agree}};
    bool ok = true;
    for (ropelab_dtype dtype = 0; ok && dtype < ROPELAB_DTYPES; dtype++) {
        if (!has_bit(sv->dtypes, dtype))
            continue;
        scenario near = {.seed = sv->seed,
                         .dtype = dtype,
                         .batches = 1,
                         .heads = 2,
                         .k_heads = 1,
                         .tokens = TOKENS,
                         .head_dim = HEAD_DIM,
                         .pairing = ROPELAB_HALF};
        scenario far = near;
        far.reach = ROPELAB_MAX_POSITION;
        experiment e = {.sv = sv};
        ok = trial_create(&e.near, &near, NULL, why) && trial_create(&e.far, &far, NULL, why);
        for (int i = 0; ok && i < COUNT(properties); i++)
            test_property(sv, &e, &properties[i]);
        trial_destroy(&e.near);
        trial_destroy(&e.far);
    }
    return ok;
}
