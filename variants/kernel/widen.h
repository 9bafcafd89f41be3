/* Widens a 16-bit row to reals, and narrows it again. The pieces are those in which a form takes
 * its pairs, since a load that spans two recent stores has to wait for them. */
#ifndef ROPELAB_KERNEL_WIDEN_H
#define ROPELAB_KERNEL_WIDEN_H

#include "fused/vec.h"
#include "kernel/pairs.h"

#ifdef ELEMENT_IS_NARROW
/* The channels of pairs i to i + m - 1, as two runs of m. */
/*@ requires can_widen(wide, in, n) && 0 <= i && is_piece(m) && i + m <= n;
    assigns (wide + first_of(i, half))[0 .. m - 1], (wide + second_run(i, m, n, half))[0 .. m - 1];
    ensures widened_between(wide, in, n, half, i, i + m); */
SPECIALISED void widen_lanes(real *wide, const element *in, int64_t n, bool half, int64_t i,
                             int64_t m) {
    const int64_t first = first_of(i, half), second = half ? n + i : 2 * i + m;
    const vec_pair x = load_half(in + first, in + second, m);
    //@ assert lanes_widen(x, in, n, half, i, i + m);
    vec_store(wide + first, x.a, m, false);
    vec_store(wide + second, x.b, m, false);
}

/*@ requires can_narrow(out, wide, n) && 0 <= i && is_piece(m) && i + m <= n;
    assigns (out + first_of(i, half))[0 .. m - 1], (out + second_run(i, m, n, half))[0 .. m - 1];
    ensures narrowed_between(out, wide, n, half, i, i + m); */
SPECIALISED void narrow_lanes(element *out, const real *wide, int64_t n, bool half, int64_t i,
                              int64_t m) {
    const int64_t first = first_of(i, half), second = half ? n + i : 2 * i + m;
    const vec_pair x = {vec_load(wide + first, m), vec_load(wide + second, m)};
    //@ assert lanes_hold(x, wide, n, half, i, i + m);
    store_half(out + first, out + second, x, m, false);
}

/*@ requires can_widen(wide, in, n);
    assigns wide[0 .. 2 * n - 1];
    ensures widened_between(wide, in, n, half, 0, n); */
SPECIALISED void widen_row(real *wide, const element *in, int64_t n, bool half) {
    int64_t i = 0;
    /*@ loop invariant 0 <= i <= n && widened_between(wide, in, n, half, 0, i);
        loop assigns i, wide[0 .. 2 * n - 1];
        loop variant n - i; */
    for (; i + LANES <= n; i += LANES)
        widen_lanes(wide, in, n, half, i, LANES);
    if (i == n)
        return;
    UNROLLED
    /*@ loop invariant 0 <= i && pieces_cover(m, n - i);
        loop invariant widened_between(wide, in, n, half, 0, i);
        loop assigns m, i, wide[0 .. 2 * n - 1];
        loop variant m; */
    for (int64_t m = LANES / 2; m > 0; m /= 2)
        if (i + m <= n) {
            widen_lanes(wide, in, n, half, i, m);
            i += m;
        }
}

/*@ requires can_narrow(out, wide, n);
    assigns out[0 .. 2 * n - 1];
    ensures narrowed_between(out, wide, n, half, 0, n); */
SPECIALISED void narrow_row(element *out, const real *wide, int64_t n, bool half) {
    int64_t i = 0;
    /*@ loop invariant 0 <= i <= n && narrowed_between(out, wide, n, half, 0, i);
        loop assigns i, out[0 .. 2 * n - 1];
        loop variant n - i; */
    for (; i + LANES <= n; i += LANES)
        narrow_lanes(out, wide, n, half, i, LANES);
    if (i == n)
        return;
    UNROLLED
    /*@ loop invariant 0 <= i && pieces_cover(m, n - i);
        loop invariant narrowed_between(out, wide, n, half, 0, i);
        loop assigns m, i, out[0 .. 2 * n - 1];
        loop variant m; */
    for (int64_t m = LANES / 2; m > 0; m /= 2)
        if (i + m <= n) {
            narrow_lanes(out, wide, n, half, i, m);
            i += m;
        }
}
#endif

#endif
