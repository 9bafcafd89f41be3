/* Runs a document form over some rows. The forms see only reals: 16-bit rows are widened and
 * narrowed here. */
#include "forms/forms.h"
#include "fused/vec.h"
#include "kernel/rows.h"

/* matrix and stacked rearrange a token's angles, once for all the heads that share them. */
/*@ requires table_room(table, cos, sin, n);
    assigns table[0 .. 4 * n - 1];
    ensures arranged(table, cos, sin, n, half, form); */
static void arrange(real *table, const real *cos, const real *sin, int64_t n, bool half,
                    ropelab_form form) {
    if (form == ROPELAB_MATRIX)
        matrix_table(table, cos, sin, n);
    else if (form == ROPELAB_STACKED)
        stacked_table(table, cos, sin, n, half);
}

/*@ requires row_of_reals(out, in, cos, sin, n) && beside(table, 4 * n, out, 2 * n);
    requires arranged(table, cos, sin, n, half, form);
    assigns out[0 .. 2 * n - 1];
    ensures plainly_rotated{Pre, Post}(out, in, cos, sin, n, half, n); */
static void form_row(real *out, const real *in, const real *cos, const real *sin, const real *table,
                     int64_t n, bool half, ropelab_form form) {
    if (form == ROPELAB_MATRIX)
        matrix_row(out, in, table, n, half) /*@ ghost (cos, sin) */;
    else if (form == ROPELAB_STACKED)
        stacked_row(out, in, table, n, half) /*@ ghost (cos, sin) */;
    else if (form == ROPELAB_SPLIT)
        split_row(out, in, cos, sin, n, half);
    else
        broadcast_row(out, in, cos, sin, n, half);
}

#ifdef ELEMENT_IS_NARROW
/* Channels i to i + m - 1 of each half of a row. */
/*@ requires can_widen(wide, in, n) && 0 <= i && is_piece(m) && i + m <= n;
    assigns wide[i .. i + m - 1], wide[n + i .. n + i + m - 1];
    ensures widened_between(wide, in, n, i, i + m); */
SPECIALISED void widen_lanes(real *wide, const element *in, int64_t n, int64_t i, int64_t m) {
    const vec_pair x = load_half(in + i, in + n + i, m);
    //@ assert lanes_widen(x, in, n, i, i + m);
    vec_store(wide + i, x.a, m, false);
    vec_store(wide + n + i, x.b, m, false);
}

/*@ requires can_narrow(out, wide, n) && 0 <= i && is_piece(m) && i + m <= n;
    assigns out[i .. i + m - 1], out[n + i .. n + i + m - 1];
    ensures narrowed_between(out, wide, n, i, i + m); */
SPECIALISED void narrow_lanes(element *out, const real *wide, int64_t n, int64_t i, int64_t m) {
    const vec_pair x = {vec_load(wide + i, m), vec_load(wide + n + i, m)};
    //@ assert lanes_hold(x, wide, n, i, i + m);
    store_half(out + i, out + n + i, x, m, false);
}

/*@ requires can_widen(wide, in, n);
    assigns wide[0 .. 2 * n - 1];
    ensures widened_between(wide, in, n, 0, n); */
static void widen_row(real *wide, const element *in, int64_t n) {
    int64_t i = 0;
    /*@ loop invariant 0 <= i <= n && widened_between(wide, in, n, 0, i);
        loop assigns i, wide[0 .. 2 * n - 1];
        loop variant n - i; */
    for (; i + LANES <= n; i += LANES)
        widen_lanes(wide, in, n, i, LANES);
    if (i == n)
        return;
    UNROLLED
    /*@ loop invariant 0 <= i && pieces_cover(m, n - i) && widened_between(wide, in, n, 0, i);
        loop assigns m, i, wide[0 .. 2 * n - 1];
        loop variant m; */
    for (int64_t m = LANES / 2; m > 0; m /= 2)
        if (i + m <= n) {
            widen_lanes(wide, in, n, i, m);
            i += m;
        }
}

/*@ requires can_narrow(out, wide, n);
    assigns out[0 .. 2 * n - 1];
    ensures narrowed_between(out, wide, n, 0, n); */
static void narrow_row(element *out, const real *wide, int64_t n) {
    int64_t i = 0;
    /*@ loop invariant 0 <= i <= n && narrowed_between(out, wide, n, 0, i);
        loop assigns i, out[0 .. 2 * n - 1];
        loop variant n - i; */
    for (; i + LANES <= n; i += LANES)
        narrow_lanes(out, wide, n, i, LANES);
    if (i == n)
        return;
    UNROLLED
    /*@ loop invariant 0 <= i && pieces_cover(m, n - i) && narrowed_between(out, wide, n, 0, i);
        loop assigns m, i, out[0 .. 2 * n - 1];
        loop variant m; */
    for (int64_t m = LANES / 2; m > 0; m /= 2)
        if (i + m <= n) {
            narrow_lanes(out, wide, n, i, m);
            i += m;
        }
}
#endif

/*@ requires is_row(out, in, cos, sin, n) && \valid_read(table + (0 .. 4 * n - 1));
    requires \separated(table + (0 .. 4 * n - 1), out + (0 .. 2 * n - 1));
    requires arranged(table, cos, sin, n, half, form);
    assigns out[0 .. 2 * n - 1];
    ensures elements_rotated{Pre, Post}(out, in, cos, sin, n, half); */
SPECIALISED void document_row(element *out, const element *in, const real *cos, const real *sin,
                              const real *table, int64_t n, bool half, ropelab_form form) {
#ifdef ELEMENT_IS_NARROW
    _Alignas(64) real wide[2 * ROW_PAIRS];
    widen_row(wide, in, n);
    form_row(wide, wide, cos, sin, table, n, half, form);
    narrow_row(out, wide, n);
#else
    form_row(out, in, cos, sin, table, n, half, form);
#endif
}

void document_rows(const rows *given, ropelab_form form) {
    const rows run = *given;
    _Alignas(64) real table[4 * ROW_PAIRS];
    const int64_t n = run.pairs;
    /*@ loop invariant 0 <= r <= run.count;
        loop invariant r > 0 && run.angle_stride == 0 ==>
            arranged(&table[0], run.cos, run.sin, n, run.half, form);
        loop assigns r, table[0 .. 4 * n - 1], { *p | element *p; in_rows(p, run) };
        loop variant run.count - r; */
    for (int64_t r = 0; r < run.count; r++) {
        const int64_t angle = reach(r, run.angle_stride);
        const real *cos = run.cos + angle, *sin = run.sin + angle;
        if (r == 0 || run.angle_stride != 0)
            arrange(table, cos, sin, n, run.half, form);
        document_row(run.out + reach(r, run.out_stride), run.in + reach(r, run.in_stride), cos, sin,
                     table, n, run.half, form);
    }
}
