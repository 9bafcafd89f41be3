/* Runs a document form over some rows. The forms see only reals: 16-bit rows are widened and
 * narrowed here. */
#include "forms/forms.h"
#include "fused/vec.h"
#include "kernel/rows.h"

/* matrix and stacked rearrange a token's angles, once for all the heads that share them. */
static void arrange(real *table, const real *cos, const real *sin, int64_t n, bool half,
                    ropelab_form form) {
    if (form == ROPELAB_MATRIX)
        matrix_table(table, cos, sin, n);
    else if (form == ROPELAB_STACKED)
        stacked_table(table, cos, sin, n, half);
}

static void form_row(real *out, const real *in, const real *cos, const real *sin, const real *table,
                     int64_t n, bool half, ropelab_form form) {
    if (form == ROPELAB_MATRIX)
        matrix_row(out, in, table, n, half);
    else if (form == ROPELAB_STACKED)
        stacked_row(out, in, table, n, half);
    else if (form == ROPELAB_SPLIT)
        split_row(out, in, cos, sin, n, half);
    else
        broadcast_row(out, in, cos, sin, n, half);
}

#ifdef ELEMENT_IS_NARROW
SPECIALISED void widen_lanes(real *wide, const element *in, int64_t n, int64_t m) {
    const vec_pair x = load_half(in, in + n, m);
    vec_store(wide, x.a, m, false);
    vec_store(wide + n, x.b, m, false);
}

SPECIALISED void narrow_lanes(element *out, const real *wide, int64_t n, int64_t m) {
    store_half(out, out + n, (vec_pair){vec_load(wide, m), vec_load(wide + n, m)}, m, false);
}

static void widen_row(real *wide, const element *in, int64_t n) {
    int64_t i = 0;
    for (; i + LANES <= n; i += LANES)
        widen_lanes(wide + i, in + i, n, LANES);
    if (i < n)
        widen_lanes(wide + i, in + i, n, n - i);
}

static void narrow_row(element *out, const real *wide, int64_t n) {
    int64_t i = 0;
    for (; i + LANES <= n; i += LANES)
        narrow_lanes(out + i, wide + i, n, LANES);
    if (i < n)
        narrow_lanes(out + i, wide + i, n, n - i);
}
#endif

void document_rows(const rows *run, ropelab_form form) {
    _Alignas(64) real table[4 * ROW_PAIRS];
    const int64_t n = run->pairs;
    for (int64_t r = 0; r < run->count; r++) {
        const real *cos = run->cos + r * run->angle_stride, *sin = run->sin + r * run->angle_stride;
        const element *in = run->in + r * run->in_stride;
        element *out = run->out + r * run->out_stride;
        if (r == 0 || run->angle_stride != 0)
            arrange(table, cos, sin, n, run->half, form);
#ifdef ELEMENT_IS_NARROW
        _Alignas(64) real wide[2 * ROW_PAIRS];
        widen_row(wide, in, n);
        form_row(wide, wide, cos, sin, table, n, run->half, form);
        narrow_row(out, wide, n);
#else
        form_row(out, in, cos, sin, table, n, run->half, form);
#endif
    }
}
