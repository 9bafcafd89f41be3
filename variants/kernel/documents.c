/* Runs a document form over some rows. The forms see only reals: a 16-bit row is widened
 * before, and narrowed after. */
#include "forms/forms.h"
#include "kernel/rows.h"
#include "kernel/widen.h"
#include "kernel/widths.h"

#define NOT_INLINED static __attribute__((noinline))

/* matrix and stacked rearrange a token's angles, once for all the heads that share them. */
/*@ requires table_room(table, cos, sin, n);
    assigns table[0 .. 4 * n - 1];
    ensures arranged(table, cos, sin, n, half, form); */
SPECIALISED void arrange(real *table, const real *cos, const real *sin, int64_t n, bool half,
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
SPECIALISED void form_row(real *out, const real *in, const real *cos, const real *sin,
                          const real *table, int64_t n, bool half, ropelab_form form) {
    if (form == ROPELAB_MATRIX)
        matrix_row(out, in, table, n, half) /*@ ghost (cos, sin) */;
    else if (form == ROPELAB_STACKED)
        stacked_row(out, in, table, n, half) /*@ ghost (cos, sin) */;
    else if (form == ROPELAB_SPLIT)
        split_row(out, in, cos, sin, n, half);
    else
        broadcast_row(out, in, cos, sin, n, half);
}

/*@ requires is_row(out, in, cos, sin, n) && \valid_read(table + (0 .. 4 * n - 1));
    requires \separated(table + (0 .. 4 * n - 1), out + (0 .. 2 * n - 1));
    requires arranged(table, cos, sin, n, half, form);
    assigns out[0 .. 2 * n - 1];
    ensures elements_rotated{Pre, Post}(out, in, cos, sin, n, half); */
SPECIALISED void document_row(element *out, const element *in, const real *cos, const real *sin,
                              const real *table, int64_t n, bool half, ropelab_form form) {
#ifdef ELEMENT_IS_NARROW
    _Alignas(64) real wide[2 * ROW_PAIRS];
    widen_row(wide, in, n, half);
    form_row(wide, wide, cos, sin, table, n, half, form);
    narrow_row(out, wide, n, half);
#else
    form_row(out, in, cos, sin, table, n, half, form);
#endif
}

/*@ requires \valid_read(given) && is_run(*given, n, half);
    assigns { *p | element *p; in_rows(p, *given) }; */
SPECIALISED void form_rows(int64_t n, bool half, const rows *given, ropelab_form form) {
    const rows run = *given;
    _Alignas(64) real table[4 * ROW_PAIRS];
    /*@ loop invariant 0 <= r <= run.count;
        loop invariant r > 0 && run.angle_stride == 0 ==>
            arranged(&table[0], run.cos, run.sin, n, half, form);
        loop assigns r, table[0 .. 4 * n - 1], { *p | element *p; in_rows(p, run) };
        loop variant run.count - r; */
    for (int64_t r = 0; r < run.count; r++) {
        const int64_t angle = reach(r, run.angle_stride);
        const real *cos = run.cos + angle, *sin = run.sin + angle;
        if (r == 0 || run.angle_stride != 0)
            arrange(table, cos, sin, n, half, form);
        document_row(run.out + reach(r, run.out_stride), run.in + reach(r, run.in_stride), cos, sin,
                     table, n, half, form);
    }
}

/*@ requires \valid_read(run) && is_run(*run, run->pairs, run->half);
    assigns { *p | element *p; in_rows(p, *run) }; */
SPECIALISED void form_rows_of_any_shape(const rows *run, ropelab_form form) {
    if (run->half)
        CALL_FOR_WIDTH(form_rows, run->pairs, true, run, form);
    else
        CALL_FOR_WIDTH(form_rows, run->pairs, false, run, form);
}

/* Each form is a function of its own, so that a profile or a disassembly names it. */
/*@ requires \valid_read(run) && is_run(*run, run->pairs, run->half);
    assigns { *p | element *p; in_rows(p, *run) }; */
NOT_INLINED void matrix_rows(const rows *run) {
    form_rows_of_any_shape(run, ROPELAB_MATRIX);
}

/*@ requires \valid_read(run) && is_run(*run, run->pairs, run->half);
    assigns { *p | element *p; in_rows(p, *run) }; */
NOT_INLINED void split_rows(const rows *run) {
    form_rows_of_any_shape(run, ROPELAB_SPLIT);
}

/*@ requires \valid_read(run) && is_run(*run, run->pairs, run->half);
    assigns { *p | element *p; in_rows(p, *run) }; */
NOT_INLINED void stacked_rows(const rows *run) {
    form_rows_of_any_shape(run, ROPELAB_STACKED);
}

/*@ requires \valid_read(run) && is_run(*run, run->pairs, run->half);
    assigns { *p | element *p; in_rows(p, *run) }; */
NOT_INLINED void broadcast_rows(const rows *run) {
    form_rows_of_any_shape(run, ROPELAB_BROADCAST);
}

void document_rows(const rows *run, ropelab_form form) {
    if (form == ROPELAB_MATRIX)
        matrix_rows(run);
    else if (form == ROPELAB_SPLIT)
        split_rows(run);
    else if (form == ROPELAB_STACKED)
        stacked_rows(run);
    else
        broadcast_rows(run);
}
