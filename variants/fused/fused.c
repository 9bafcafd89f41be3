/* fused: one pass over each row, with two roundings an element, in the same order on every ISA.
 *
 *     a' = fma(a, cos, -(b·sin))        b' = fma(b, cos, a·sin)
 */
#include "fused/vec.h"
#include "kernel/rows.h"

/* Pairs i to i + m - 1 of a row of n. */
SPECIALISED void turn_lanes(element *out, const element *in, const real *cos, const real *sin,
                            int64_t n, bool half, int64_t i, int64_t m) {
    const vec_pair x = half ? load_half(in + i, in + n + i, m) : load_adjacent(in + 2 * i, m);
    const vec c = vec_load(cos + i, m), s = vec_load(sin + i, m);
    const vec_pair y = {vec_fms(x.a, c, vec_mul(x.b, s)), vec_fma(x.b, c, vec_mul(x.a, s))};
    if (half)
        store_half(out + i, out + n + i, y, m);
    else
        store_adjacent(out + 2 * i, y, m);
}

SPECIALISED void turn_row(element *out, const element *in, const real *cos, const real *sin,
                          int64_t n, bool half) {
    int64_t i = 0;
    for (; i + LANES <= n; i += LANES)
        turn_lanes(out, in, cos, sin, n, half, i, LANES);
    if (i < n)
        turn_lanes(out, in, cos, sin, n, half, i, n - i);
}

SPECIALISED void turn_rows(const rows run, int64_t n, bool half) {
    for (int64_t r = 0; r < run.count; r++)
        turn_row(run.out + r * run.out_stride, run.in + r * run.in_stride,
                 run.cos + r * run.angle_stride, run.sin + r * run.angle_stride, n, half);
}

void fused_rows(const rows *run) {
    if (run->half)
        turn_rows(*run, run->pairs, true);
    else
        turn_rows(*run, run->pairs, false);
}
