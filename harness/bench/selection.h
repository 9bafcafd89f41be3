/* Which rows a run times. */
#ifndef ROPELAB_BENCH_SELECTION_H
#define ROPELAB_BENCH_SELECTION_H

#include "bench/shapes.h"

/* In the order that rows are sorted and timed. */
typedef enum {
    AXIS_SHAPE, /* indexes the selection's shapes */
    AXIS_DTYPE,
    AXIS_PAIRING,
    AXIS_LAYOUT,
    AXIS_PLACE,
    AXIS_FORM, /* a ropelab_form, or FIRST_PLUGIN plus a plug-in's index */
    AXIS_ISA,
    AXIS_ANGLES,
    AXIS_THREADS,
    AXES
} bench_axis;

enum { LAYOUT_BTHD, LAYOUT_BHTD, LAYOUTS };
enum { PLACE_OUT, PLACE_IN, PLACES };
enum { FIRST_PLUGIN = ROPELAB_FORMS };
enum {
    ANGLES_COMPUTED, /* exactly, in the call */
    ANGLES_PREPARED, /* by ropelab_prepare, beforehand */
    ANGLES_OWN,      /* in the call, by the recipe of the form's document */
    ANGLE_SOURCES
};

typedef struct {
    int at[AXES];
} bench_row;

enum { MAX_AXIS_VALUES = 64 };

typedef struct {
    bench_shape shapes[MAX_AXIS_VALUES]; /* the grid's, then the user's */
    int shape_count;
    bench_row *rows;
    size_t count;
} selection;

/* The caller frees s->rows, which is NULL on failure. */
bool selection_read(selection *s, const json_t *options, reason *why);

/* The word for a value of any axis but shape and threads. */
const char *axis_word(bench_axis axis, int value);

/* "prefill-512/bthd/half/out" */
typedef struct {
    char text[128];
} cell_name;
cell_name selection_cell(const selection *s, const bench_row *row);

/* The name that a prefill's cell shares with those of other lengths, and "" for any other cell. */
cell_name selection_sweep(const selection *s, const bench_row *row);

static inline ropelab_recipe row_recipe(const bench_row *row) {
    const bool own = row->at[AXIS_ANGLES] == ANGLES_OWN;
    return own ? ropelab_own_recipe(row->at[AXIS_FORM]) : ROPELAB_EXACT;
}

static inline const bench_shape *selection_shape(const selection *s, const bench_row *row) {
    return &s->shapes[row->at[AXIS_SHAPE]];
}

#endif
