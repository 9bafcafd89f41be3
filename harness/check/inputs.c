/* A trial's seeded contents. Every operation here is exact or correctly rounded. */
#include "check/random.h"
#include "check/rows.h"
#include "check/trial.h"
#include "oracle/bound.h"

static double draw_value(generator *g, value_kind kind, number_format format) {
    static const double special[] = {INFINITY, -INFINITY, NAN, 0.0, -0.0};
    const double x = random_signed(g);
    switch (kind) {
    case VALUES_SUBNORMAL:
        return ldexp(4 * x * format.least_normal,
                     -(int)random_below(g, 3 - ilogb(format.roundoff)));
    case VALUES_WIDE: {
        const int64_t exponents = ilogb(format.greatest) - ilogb(format.least);
        return ldexp(x * format.greatest,
                     random_below(g, 2) ? 0 : -(int)random_below(g, exponents));
    }
    case VALUES_SPECIAL:
        return random_below(g, 8) ? x : special[random_below(g, 5)];
    default:
        return x;
    }
}

static void mark_unwritten(const ropelab_tensor *out) {
    for (int64_t n = 0; n < row_count(out); n++) {
        const row_index at = nth_row(out, n);
        for (int64_t channel = 0; channel < out->shape[ROPELAB_CHANNEL]; channel++)
            tensor_set(out, at, channel, NAN);
    }
}

/* Guards are random too, so that copying or rotating one onto another shows. */
void trial_fill_values(trial *t) {
    generator g = {t->is.seed + 1};
    const number_format format = format_of(t->is.dtype);
    for (int64_t i = 0; i < t->elements; i++)
        element_set(t->buffer, t->is.dtype, i, draw_value(&g, t->is.values, format));
    if (!t->is.in_place) {
        mark_unwritten(&t->call.q_out);
        mark_unwritten(&t->call.k_out);
    }
}

/* In [0, reach], with each power of two about as likely as another. */
static double any_magnitude(generator *g, double reach) {
    const double limit = ldexp(1, (int)random_below(g, ilogb(reach + 1) + 2));
    return random_fraction(g) * fmin(limit + 1, reach + 1);
}

static double draw_position(generator *g, const scenario *s, double previous) {
    const double magnitude = fmin(any_magnitude(g, s->reach), s->reach);
    if (s->positions == AT_PACKED)
        return random_below(g, 4) && previous < s->reach ? previous + 1 : 0;
    if (s->positions == AT_SCATTERED)
        return floor(magnitude);
    const double sign = random_below(g, 2) ? -1 : 1;
    return sign * (random_below(g, 4) ? magnitude : floor(magnitude));
}

static void fill_runs(trial *t, generator *g) {
    const scenario *s = &t->is;
    const double last_start = fmax(0, s->reach + 1 - (double)s->tokens);
    for (int64_t b = 0; b < s->batches; b++) {
        const bool own = s->positions == AT_ROW_RUNS && b < s->batches - 1;
        const double start = own ? floor(random_fraction(g) * last_start) : last_start;
        t->owned.row_offsets[b] = start - last_start;
        for (int axis = 0; axis < t->rungs.axes; axis++)
            for (int64_t token = 0; token < s->tokens; token++)
                t->owned.positions[(axis * s->batches + b) * s->tokens + token] =
                    start + (double)token;
    }
    t->call.positions = (ropelab_positions){
        .offset = last_start, .row_offsets = s->positions == AT_RUN ? NULL : t->owned.row_offsets};
}

void trial_fill_positions(trial *t) {
    const scenario *s = &t->is;
    generator g = {s->seed + 2};
    double *values = t->owned.positions;
    const int64_t count = t->rungs.axes * s->batches * s->tokens;
    t->call.positions = t->listed = (ropelab_positions){
        .values = values, .axis_stride = s->batches * s->tokens, .batch_stride = s->tokens};
    if (s->positions == AT_RUN || s->positions == AT_ROW_RUNS) {
        fill_runs(t, &g);
        return;
    }
    for (int64_t i = 0; i < count; i++)
        values[i] = i == 0 ? s->reach : draw_position(&g, s, values[i - 1]);
    if (s->positions == AT_REAL && count > 1)
        values[count - 1] = -s->reach;
}

/* Half-width tables are in the tensor's dtype, as ONNX has them. Full ones are per batch row. */
void trial_fill_tables(trial *t) {
    const scenario *s = &t->is;
    const bool full = s->tables == TABLES_FULL;
    const int64_t rows = (int64_t)s->reach + s->tokens, width = t->rungs.pairs * (full ? 2 : 1);
    const int64_t count = (full ? s->batches : 1) * rows * width;
    const ropelab_dtype dtype = full && s->dtype != ROPELAB_F64 ? ROPELAB_F32 : s->dtype;
    generator g = {s->seed + 3};
    for (int64_t i = 0; i < 2 * count; i++)
        element_set(t->owned.tables, dtype, i, 1.5 * random_signed(&g));
    t->call.tables =
        (ropelab_tables){.cos = t->owned.tables,
                         .sin = (char *)t->owned.tables + count * ropelab_dtype_size(dtype),
                         .dtype = dtype,
                         .rows = rows,
                         .batch_stride = full ? rows * width : 0,
                         .row_stride = width,
                         .pair_stride = full && s->pairing == ROPELAB_ADJACENT ? 2 : 1};
}
