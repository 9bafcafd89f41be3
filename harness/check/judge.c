#include "check/judge.h"

#include "check/rows.h"
#include "oracle/bound.h"
#include "positions.h"

#include <stdlib.h>

typedef struct {
    const trial *t;
    element_bound bound;
    double greatest;
    judgement *out;
    /* The token at hand. The sines carry the direction, and both tables the gain. */
    twofold *cos, *sin;
    double position[ROPELAB_MAX_AXES], worst[ROPELAB_MAX_AXES];
} judge;

static void read_tables(judge *j, int64_t batch) {
    const ropelab_tables *tables = &j->t->call.tables;
    const int64_t row = batch * tables->batch_stride + (int64_t)j->position[0] * tables->row_stride;
    for (int64_t i = 0; i < j->t->rungs.pairs; i++) {
        j->cos[i] =
            (twofold){element_get(tables->cos, tables->dtype, row + i * tables->pair_stride), 0};
        j->sin[i] =
            (twofold){element_get(tables->sin, tables->dtype, row + i * tables->pair_stride), 0};
    }
}

static void start_token(judge *j, int64_t batch, int64_t token) {
    const trial *t = j->t;
    for (int axis = 0; axis < t->rungs.axes; axis++) {
        j->position[axis] = position_at(&t->listed, axis, batch, token);
        j->worst[axis] = 0;
    }
    if (t->is.tables)
        read_tables(j, batch);
    else
        oracle_fine_angles(&t->rungs, j->position, j->cos, j->sin);
    const double gain = t->is.tables ? 1 : t->rungs.gain;
    for (int64_t i = 0; i < t->rungs.pairs; i++) {
        j->cos[i] = twofold_scale(j->cos[i], gain);
        j->sin[i] = twofold_scale(j->sin[i], t->is.backward ? -gain : gain);
    }
}

static void record(judge *j, const ropelab_tensor *y, row_index at, int64_t channel,
                   double expected, double bound) {
    if (j->out->wrong++ == 0)
        reason_format(&j->out->first, "%s_out[%lld, %lld, %lld, %lld] is %.17g, not %.17g ± %.2g",
                      y == &j->t->call.q_out ? "q" : "k", (long long)at.batch, (long long)at.head,
                      (long long)at.token, (long long)channel, tensor_get(y, at, channel), expected,
                      bound);
}

static void judge_pair(judge *j, const ropelab_tensor *x, const ropelab_tensor *y, row_index at,
                       int64_t i) {
    const trial *t = j->t;
    const int64_t start = t->spec.rotary_start;
    const pair_channels channels =
        oracle_channels(t->spec.pairing, t->is.backward, t->rungs.pairs, i);
    double a = tensor_get(x, at, start + channels.in[0]),
           b = tensor_get(x, at, start + channels.in[1]);
    /* An exact scaling keeps the oracle's own products clear of overflow and underflow. */
    const double size = fabs(a) + fabs(b), scale = size > 0x1p400    ? 0x1p-700
                                                   : size < 0x1p-400 ? 0x1p700
                                                                     : 1;
    a *= scale;
    b *= scale;
    const double length =
        sqrt((a * a + b * b) * (j->cos[i].hi * j->cos[i].hi + j->sin[i].hi * j->sin[i].hi));
    element_bound bound = j->bound;
    bound.underflow *= scale;
    for (int part = 0; part < 2; part++) {
        const twofold truth = oracle_rotated(part ? b : a, part ? -a : b, j->cos[i], j->sin[i]);
        const double found = tensor_get(y, at, start + channels.out[part]);
        const double limit = bound_at(bound, length, truth.hi);
        const double error = fabs((found * scale - truth.hi) - truth.lo);
        const bool may_overflow = fabs(truth.hi) + limit > j->greatest * scale;
        if (!isfinite(a + b) ? !isfinite(found)
                             : may_overflow && found == copysign(INFINITY, truth.hi))
            continue;
        if (!(error <= limit))
            record(j, y, at, start + channels.out[part], truth.hi / scale, limit / scale);
        double *worst = &j->worst[t->rungs.axis[i]];
        if (!(error - bound.underflow <= *worst * length))
            *worst = isnan(error) ? INFINITY : (error - bound.underflow) / length;
    }
}

static void judge_heads(judge *j, ropelab_tensor input, const ropelab_tensor *y, int64_t batch,
                        int64_t token) {
    const ropelab_spec *spec = &j->t->spec;
    const ropelab_tensor x = trial_original(j->t, input);
    const int64_t width = 2 * j->t->rungs.pairs;
    for (row_index at = {batch, 0, token}; at.head < x.shape[ROPELAB_HEAD]; at.head++) {
        for (int64_t i = 0; i < width / 2; i++)
            judge_pair(j, &x, y, at, i);
        for (int64_t n = 0; n < spec->head_dim - width; n++) {
            const int64_t c = n < spec->rotary_start ? n : n + width;
            if (memcmp(element_address(&x, at, c), element_address(y, at, c),
                       ropelab_dtype_size(x.dtype)) != 0)
                record(j, y, at, c, tensor_get(&x, at, c), 0);
        }
    }
}

bool judge_trial(const trial *t, judgement *out, reason *why) {
    twofold *tables = malloc(2 * t->rungs.pairs * sizeof *tables);
    if (!tables)
        return refuse(why, "out of memory");
    *out = (judgement){0};
    judge j = {.t = t,
               .bound = exact_bound(t->is.dtype, t->is.tables ? 1 : t->rungs.gain),
               .greatest = format_of(t->is.dtype).greatest,
               .out = out,
               .cos = tables,
               .sin = tables + t->rungs.pairs};
    for (int64_t batch = 0; batch < t->is.batches; batch++)
        for (int64_t token = 0; token < t->is.tokens; token++) {
            start_token(&j, batch, token);
            judge_heads(&j, t->call.q, &t->call.q_out, batch, token);
            judge_heads(&j, t->call.k, &t->call.k_out, batch, token);
            for (int axis = 0; axis < t->rungs.axes; axis++)
                result_bands_add(&out->bands, j.position[axis], j.worst[axis],
                                 j.bound.of_length + j.bound.of_value);
        }
    free(tables);
    return true;
}
