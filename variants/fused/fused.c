/* fused: one pass over each row, with two roundings an element, in the same order on every ISA.
 *
 *     a' = fma(a, cos, -(b·sin))        b' = fma(b, cos, a·sin)
 */
#include "fused/vec.h"
#include "kernel/rows.h"
#include "kernel/widths.h"

/* A token's 16-bit heads take long enough to repay prefetching this many elements ahead. Wider
 * ones do not, and past the end of one head's tokens lie those of a later tile. */
#define NARROW_AHEAD 2048

/* Pairs i to i + m - 1 of a row of n. */
/*@ requires is_row(out, in, cos, sin, n) && 0 <= i && is_piece(m) && i + m <= n;
    assigns out[0 .. 2 * n - 1];
    ensures rotated{Pre, Post}(out, in, cos, sin, n, half, i, i + m);
    ensures others_kept{Pre, Post}(out, n, half, i, i + m); */
SPECIALISED void turn_lanes(element *out, const element *in, const real *cos, const real *sin,
                            int64_t n, bool half, int64_t i, int64_t m, bool stream) {
    const vec_pair x = half ? load_half(in + i, in + n + i, m) : load_adjacent(in + 2 * i, m);
    const vec c = vec_load(cos + i, m), s = vec_load(sin + i, m);
    const vec_pair y = {vec_fms(x.a, c, vec_mul(x.b, s)), vec_fma(x.b, c, vec_mul(x.a, s))};
    //@ assert lanes_rotated(y, in, cos, sin, n, half, i, i + m);
    if (half)
        store_half(out + i, out + n + i, y, m, stream);
    else
        store_adjacent(out + 2 * i, y, m, stream);
}

/*@ requires is_row(out, in, cos, sin, n);
    assigns out[0 .. 2 * n - 1];
    ensures rotated{Pre, Post}(out, in, cos, sin, n, half, 0, n); */
SPECIALISED void turn_row(element *out, const element *in, const real *cos, const real *sin,
                          int64_t n, bool half, bool stream) {
    int64_t i = 0;
    /*@ loop invariant 0 <= i <= n && others_kept{Pre, Here}(out, n, half, 0, i);
        loop invariant rotated{Pre, Here}(out, in, cos, sin, n, half, 0, i);
        loop assigns i, out[0 .. 2 * n - 1];
        loop variant n - i; */
    for (; i + LANES <= n; i += LANES)
        turn_lanes(out, in, cos, sin, n, half, i, LANES, stream);
    if (i == n)
        return;
    UNROLLED
    /*@ loop invariant 0 <= i && pieces_cover(m, n - i);
        loop invariant others_kept{Pre, Here}(out, n, half, 0, i);
        loop invariant rotated{Pre, Here}(out, in, cos, sin, n, half, 0, i);
        loop assigns m, i, out[0 .. 2 * n - 1];
        loop variant m; */
    for (int64_t m = LANES / 2; m > 0; m /= 2)
        if (i + m <= n) {
            turn_lanes(out, in, cos, sin, n, half, i, m, stream);
            i += m;
        }
}

/* The address need not be valid, so it is formed as an integer. What is `far` goes only as far as
 * the second-level cache, which can wait for many more lines at once than the first. */
/*@ requires modest(ahead) && modest(count);
    assigns \nothing; */
SPECIALISED void prefetch(const element *p, int64_t ahead, int64_t count, bool far) {
    /*@ loop invariant 0 <= j && modest(j - LINE);
        loop assigns j;
        loop variant count - j; */
    for (int64_t j = 0; ahead != 0 && j < count; j += LINE) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): nothing is read through it
        const void *line = (const void *)((uintptr_t)p + (ahead + j) * sizeof(element));
        if (far)
            __builtin_prefetch(line, 0, 2);
        else
            __builtin_prefetch(line, 0, 3);
    }
}

/*@ requires is_run(run, n, half) && cos == run.cos && sin == run.sin;
    requires angle_stride == run.angle_stride;
    assigns { *p | element *p; in_rows(p, run) }; */
SPECIALISED void turn_rows(const rows run, const real *restrict cos, const real *restrict sin,
                           int64_t angle_stride, int64_t n, bool half) {
    /*@ loop invariant 0 <= r <= run.count;
        loop assigns r, { *p | element *p; in_rows(p, run) };
        loop variant run.count - r; */
    for (int64_t r = 0; r < run.count; r++) {
        const int64_t angle = reach(r, angle_stride);
        const element *in = run.in + reach(r, run.in_stride);
        element *out = run.out + reach(r, run.out_stride);
#ifdef ELEMENT_IS_NARROW
        if (angle_stride == 0)
            prefetch(in, NARROW_AHEAD, 2 * n, false);
#endif
        turn_row(out, in, cos + angle, sin + angle, n, half, false);
    }
}

/* Channels `from` to `to` - 1, bit for bit, a vector's worth of bytes at a time. */
/*@ requires copyable(out, in, from, to);
    assigns out[from .. to - 1];
    ensures copied{Pre, Post}(out, in, from, to); */
SPECIALISED void copy(element *out, const element *in, int64_t from, int64_t to, bool stream) {
    const int at_once = LANES * ELEMENTS_PER_REAL;
    int64_t j = from;
    /*@ loop invariant from <= j <= to && copied{Pre, Here}(out, in, from, j);
        loop invariant copied{Pre, Here}(in, in, from, to);
        loop assigns j, out[from .. to - 1];
        loop variant to - j; */
    for (; j + at_once <= to; j += at_once)
        vec_copy(out, in, j, LANES, stream);
    if (j == to)
        return;
    UNROLLED
    /*@ loop invariant from <= j <= to && pieces_cover(m, (to - j) / ELEMENTS_PER_REAL);
        loop invariant copied{Pre, Here}(out, in, from, j) && copied{Pre, Here}(in, in, from, to);
        loop assigns m, j, out[from .. to - 1];
        loop variant m; */
    for (int64_t m = LANES / 2; m > 0; m /= 2)
        if (j + m * ELEMENTS_PER_REAL <= to) {
            vec_copy(out, in, j, m, stream);
            j += m * ELEMENTS_PER_REAL;
        }
    if (j < to)
        out[to - 1] = in[to - 1];
}

/* One row, with the channels on either side. */
/*@ requires usable_row(out, in, cos, sin, n) && 0 <= before && 0 <= after;
    requires copyable(out, in, -before, 2 * n + after);
    requires apart(out, in, cos, sin, n, -before, 2 * n + after);
    assigns out[-before .. 2 * n + after - 1];
    ensures rotated{Pre, Post}(out, in, cos, sin, n, half, 0, n);
    ensures copied{Pre, Post}(out, in, -before, 0);
    ensures copied{Pre, Post}(out, in, 2 * n, 2 * n + after); */
SPECIALISED void turn_head(element *out, const element *in, const real *cos, const real *sin,
                           int64_t n, bool half, int64_t before, int64_t after, bool stream) {
    copy(out, in, -before, 0, stream);
    turn_row(out, in, cos, sin, n, half, stream);
    copy(out, in, 2 * n, 2 * n + after, stream);
}

/* turn_rows, with the channels on either side, and the hints. */
/*@ requires is_run(run, n, half);
    assigns { *p | element *p; in_rows(p, run) }; */
SPECIALISED void turn_heads(const rows run, int64_t n, bool half, bool stream) {
    const int64_t width = run.before + 2 * n + run.after;
    /*@ loop invariant 0 <= r <= run.count;
        loop assigns r, { *p | element *p; in_rows(p, run) };
        loop variant run.count - r; */
    for (int64_t r = 0; r < run.count; r++) {
        element *out = run.out + reach(r, run.out_stride);
        const element *in = run.in + reach(r, run.in_stride);
        const int64_t angle = reach(r, run.angle_stride);
        prefetch(in - run.before, run.hints.in_ahead, width, true);
        prefetch(out - run.before, run.hints.out_ahead, width, true);
        turn_head(out, in, run.cos + angle, run.sin + angle, n, half, run.before, run.after,
                  stream);
    }
}

/* With an angle stride of constant 0, the angles stay in registers from head to head. */
/*@ requires \valid_read(run) && is_run(*run, n, half);
    assigns { *p | element *p; in_rows(p, *run) }; */
SPECIALISED void turn_run(int64_t n, bool half, const rows *run) {
    if (run->hints.stream)
        turn_heads(*run, n, half, true);
    else if (run->before || run->after || run->hints.in_ahead)
        turn_heads(*run, n, half, false);
    else if (run->angle_stride == 0)
        turn_rows(*run, run->cos, run->sin, 0, n, half);
    else
        turn_rows(*run, run->cos, run->sin, run->angle_stride, n, half);
}

void fused_rows(const rows *run) {
    if (run->half)
        CALL_FOR_WIDTH(turn_run, run->pairs, true, run);
    else
        CALL_FOR_WIDTH(turn_run, run->pairs, false, run);
}
