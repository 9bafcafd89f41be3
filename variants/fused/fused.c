/* fused: one pass over each row, with two roundings an element, in the same order on every ISA.
 *
 *     a' = fma(a, cos, -(b·sin))        b' = fma(b, cos, a·sin)
 */
#include "fused/vec.h"
#include "kernel/rows.h"

/* Pairs i to i + m - 1 of a row of n. */
SPECIALISED void turn_lanes(element *out, const element *in, const real *cos, const real *sin,
                            int64_t n, bool half, int64_t i, int64_t m, bool stream) {
    const vec_pair x = half ? load_half(in + i, in + n + i, m) : load_adjacent(in + 2 * i, m);
    const vec c = vec_load(cos + i, m), s = vec_load(sin + i, m);
    const vec_pair y = {vec_fms(x.a, c, vec_mul(x.b, s)), vec_fma(x.b, c, vec_mul(x.a, s))};
    if (half)
        store_half(out + i, out + n + i, y, m, stream);
    else
        store_adjacent(out + 2 * i, y, m, stream);
}

SPECIALISED void turn_row(element *out, const element *in, const real *cos, const real *sin,
                          int64_t n, bool half, bool stream) {
    int64_t i = 0;
    for (; i + LANES <= n; i += LANES)
        turn_lanes(out, in, cos, sin, n, half, i, LANES, stream);
    if (i < n)
        turn_lanes(out, in, cos, sin, n, half, i, n - i, stream);
}

SPECIALISED void turn_rows(const rows run, const real *restrict cos, const real *restrict sin,
                           int64_t angle_stride, int64_t n, bool half) {
    for (int64_t r = 0; r < run.count; r++)
        turn_row(run.out + r * run.out_stride, run.in + r * run.in_stride, cos + r * angle_stride,
                 sin + r * angle_stride, n, half, false);
}

/* Bit for bit, a vector's worth of bytes at a time. */
SPECIALISED void copy(element *out, const element *in, int64_t count, bool stream) {
    enum { PER_REAL = sizeof(real) / sizeof(element), AT_ONCE = LANES * PER_REAL };
    int64_t j = 0;
    for (; j + AT_ONCE <= count; j += AT_ONCE)
        vec_store((void *)(out + j), vec_load((const void *)(in + j), LANES), LANES, stream);
    const int64_t reals = (count - j) / PER_REAL;
    if (reals > 0)
        vec_store((void *)(out + j), vec_load((const void *)(in + j), reals), reals, stream);
    if (count % PER_REAL)
        out[count - 1] = in[count - 1];
}

/* The address need not be valid, so it is formed as an integer. */
SPECIALISED void prefetch(const element *p, int64_t ahead, int64_t count) {
    for (int64_t j = 0; ahead != 0 && j < count; j += LINE)
        __builtin_prefetch((const void *)((uintptr_t)p + (ahead + j) * sizeof(element)));
}

/* turn_rows, with the channels on either side, and the hints. */
SPECIALISED void turn_heads(const rows run, int64_t n, bool half, bool stream) {
    const int64_t width = run.before + 2 * n + run.after;
    for (int64_t r = 0; r < run.count; r++) {
        element *out = run.out + r * run.out_stride;
        const element *in = run.in + r * run.in_stride;
        prefetch(in - run.before, run.hints.in_ahead, width);
        prefetch(out - run.before, run.hints.out_ahead, width);
        copy(out - run.before, in - run.before, run.before, stream);
        turn_row(out, in, run.cos + r * run.angle_stride, run.sin + r * run.angle_stride, n, half,
                 stream);
        copy(out + 2 * n, in + 2 * n, run.after, stream);
    }
}

/* With an angle stride of constant 0, the angles stay in registers from head to head. */
SPECIALISED void turn_run(const rows *run, int64_t n, bool half) {
    if (run->hints.stream)
        turn_heads(*run, n, half, true);
    else if (run->before || run->after || run->hints.in_ahead)
        turn_heads(*run, n, half, false);
    else if (run->angle_stride == 0)
        turn_rows(*run, run->cos, run->sin, 0, n, half);
    else
        turn_rows(*run, run->cos, run->sin, run->angle_stride, n, half);
}

/* At the widths that models use, n is a constant and a row is straight-line code. */
SPECIALISED void turn_run_of_any_width(const rows *run, bool half) {
    const int64_t n = LANES >= 4 ? run->pairs : 0;
    if (n == 64)
        turn_run(run, 64, half);
    else if (n == 32)
        turn_run(run, 32, half);
    else if (n == 16)
        turn_run(run, 16, half);
    else if (n == 40)
        turn_run(run, 40, half);
    else if (n == 48)
        turn_run(run, 48, half);
    else if (n == 128)
        turn_run(run, 128, half);
    else
        turn_run(run, run->pairs, half);
}

void fused_rows(const rows *run) {
    if (run->half)
        turn_run_of_any_width(run, true);
    else
        turn_run_of_any_width(run, false);
}
