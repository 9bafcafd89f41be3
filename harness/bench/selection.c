#include "bench/selection.h"

#include "io/count.h"
#include "io/options.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ROWS = 100000 };

/* A cross product. Each axis holds words as its option spells them, or NULL for its usual ones. */
typedef const char *const slice[AXES];

/* Fused on the best ISA, as it is most often called. */
static slice usual = {"*", "f32,f16,bf16", "half", "bthd", "out", "fused", "best", "computed", "1"};

#define SWEEP "prefill-*"
#define FORM_SHAPE "prefill-128"

static slice sample[] = {
    {FORM_SHAPE, "all", [AXIS_FORM] = "all", "all"},
    {FORM_SHAPE, "f32,bf16", [AXIS_FORM] = "all", [AXIS_ANGLES] = "all"},
    {SWEEP, "f32", [AXIS_FORM] = "matrix,split,stacked,broadcast"},
    {SWEEP, "all", [AXIS_ISA] = "best,avx2"},
    /* Every shape, with each two of pairing, layout and place in all their four combinations. */
    {[AXIS_THREADS] = "1,2"},
    {[AXIS_PAIRING] = "adjacent", "bhtd", "out"},
    {[AXIS_PAIRING] = "half", "bhtd", "in"},
    {[AXIS_PAIRING] = "adjacent", "bthd", "in"},
};

static slice grid = {"*", "all", "adjacent,half", "all", "all", NULL, "best,avx2", NULL, "1,2"};

static const char *layout_name(int i) {
    return i == LAYOUT_BTHD ? "bthd" : "bhtd";
}

static const char *place_name(int i) {
    return i == PLACE_OUT ? "out" : "in";
}

static const char *form_name(int i) {
    return i < FIRST_PLUGIN ? ropelab_form_name(i) : "plugin";
}

static const char *angles_name(int i) {
    return (const char *[]){"computed", "prepared", "own"}[i];
}

static const struct {
    const char *key;
    const vocabulary *words;
} axes[AXES] = {
    {"shape", NULL},
    {"dtype", &dtype_words},
    {"pairing", &pairing_words},
    {"layout", &(const vocabulary){layout_name, LAYOUTS}},
    {"place", &(const vocabulary){place_name, PLACES}},
    {"form", &(const vocabulary){form_name, FIRST_PLUGIN + 1}},
    {"isa", &isa_words},
    {"angles", &(const vocabulary){angles_name, ANGLE_SOURCES}},
    {"threads", NULL},
};

const char *axis_word(bench_axis axis, int value) {
    return axes[axis].words->name(value);
}

static cell_name name_cell(const char *shape, const bench_row *row) {
    cell_name name;
    snprintf(name.text, sizeof name.text, "%s/%s/%s/%s", shape, layout_name(row->at[AXIS_LAYOUT]),
             ropelab_pairing_name(row->at[AXIS_PAIRING]), place_name(row->at[AXIS_PLACE]));
    return name;
}

cell_name selection_cell(const selection *s, const bench_row *row) {
    return name_cell(selection_shape(s, row)->name, row);
}

cell_name selection_sweep(const selection *s, const bench_row *row) {
    const bool swept = fnmatch(SWEEP, selection_shape(s, row)->name, 0) == 0;
    return swept ? name_cell("prefill", row) : (cell_name){""};
}

/* ---- From words to the values of an axis ---- */

typedef struct {
    int count, values[MAX_AXIS_VALUES];
} value_set;

static bool add_value(value_set *set, int value, reason *why) {
    for (int i = 0; i < set->count; i++)
        if (set->values[i] == value)
            return true;
    if (set->count == MAX_AXIS_VALUES)
        return refuse(why, "an option may list at most %d values", MAX_AXIS_VALUES);
    set->values[set->count++] = value;
    return true;
}

static bool add_shapes(selection *s, value_set *set, const char *word, reason *why) {
    bool named = false;
    for (int i = 0; i < s->shape_count; i++)
        if (fnmatch(strcmp(word, "all") ? word : "*", s->shapes[i].name, 0) == 0)
            named = add_value(set, i, why);
    if (named)
        return true;
    if (s->shape_count == MAX_AXIS_VALUES)
        return refuse(why, "--shape: at most %d new shapes", MAX_AXIS_VALUES - bench_shape_count);
    return shape_parse(&s->shapes[s->shape_count], word, why) &&
           add_value(set, s->shape_count++, why);
}

static bool add_threads(value_set *set, double threads, reason *why) {
    return option_threads_usable(threads, why) && add_value(set, (int)threads, why);
}

/* Only an ISA that the user names gives rows that this CPU cannot run. */
static bool add_word(selection *s, value_set *set, bench_axis axis, const char *word, bool by_user,
                     reason *why) {
    if (axis == AXIS_SHAPE)
        return add_shapes(s, set, word, why);
    if (axis == AXIS_THREADS)
        return add_threads(set, strtod(word, NULL), why);
    if (axis == AXIS_ISA && strcmp(word, "best") == 0)
        return add_value(set, ropelab_best_isa(), why);
    const bool all = strcmp(word, "all") == 0;
    int first = axis == AXIS_ISA ? ROPELAB_SCALAR : 0;
    if (!all && !vocabulary_find(axes[axis].words, axes[axis].key, word, &first, why))
        return false;
    for (int value = first; value < (all ? axes[axis].words->count : first + 1); value++) {
        const bool lacking = axis == AXIS_ISA && !ropelab_isa_runs_here(value);
        if (axis_word(axis, value) && (!lacking || (by_user && !all)))
            if (!add_value(set, value, why))
                return false;
    }
    return true;
}

/* An option replaces what the slice says of its axis. */
static bool read_axis(selection *s, value_set *set, bench_axis axis, const char *preset,
                      const json_t *options, reason *why) {
    const size_t given = option_count(options, axes[axis].key);
    for (size_t i = 0; i < given; i++) {
        const json_t *item = option_item(options, axes[axis].key, i);
        if (!(axis == AXIS_THREADS ? add_threads(set, json_number_value(item), why)
                                   : add_word(s, set, axis, json_string_value(item), true, why)))
            return false;
    }
    char words[64], *rest = words;
    snprintf(words, sizeof words, "%s", preset ? preset : usual[axis]);
    while (!given && rest)
        if (!add_word(s, set, axis, strsep(&rest, ","), false, why))
            return false;
    return true;
}

/* ---- From values to rows ---- */

/* Gives rows that would time the same thing the same values. */
static void normalise(const selection *s, bench_row *row) {
    const bench_shape *shape = selection_shape(s, row);
    const int form = row->at[AXIS_FORM];
    if (shape->tokens == 1 || shape->in_qkv || (shape->heads == 1 && shape->key_heads <= 1))
        row->at[AXIS_LAYOUT] = LAYOUT_BTHD;
    if (form == ROPELAB_BLAS || form >= FIRST_PLUGIN)
        row->at[AXIS_ISA] = ROPELAB_BEST_ISA;
    if (form >= FIRST_PLUGIN ||
        (row->at[AXIS_ANGLES] == ANGLES_OWN && row_recipe(row) == ROPELAB_EXACT))
        row->at[AXIS_ANGLES] = ANGLES_COMPUTED;
}

static bool add_product(selection *s, const value_set sets[AXES], int plugins, reason *why) {
    size_t count = 1;
    for (int axis = 0; axis < AXES; axis++)
        count *= sets[axis].count;
    if (count > MAX_ROWS)
        return refuse(why, "the options select more than %d rows", MAX_ROWS);
    bench_row *rows = reallocarray(s->rows, s->count + count + 1, sizeof *rows);
    if (!rows)
        return refuse(why, "out of memory");
    s->rows = rows;
    for (size_t index = 0; index < count; index++) {
        bench_row *row = &rows[s->count];
        for (size_t axis = 0, rest = index; axis < AXES; rest /= sets[axis++].count)
            row->at[axis] = sets[axis].values[rest % sets[axis].count];
        normalise(s, row);
        s->count += row->at[AXIS_FORM] < FIRST_PLUGIN + plugins;
    }
    return true;
}

static bool add_slice(selection *s, slice preset, const json_t *options, reason *why) {
    value_set sets[AXES] = {0};
    for (int axis = 0; axis < AXES; axis++)
        if (!read_axis(s, &sets[axis], axis, preset[axis], options, why))
            return false;
    const int plugins = (int)option_count(options, "plugin");
    for (int i = 0; i < plugins; i++)
        if (!add_value(&sets[AXIS_FORM], FIRST_PLUGIN + i, why))
            return false;
    return add_product(s, sets, plugins, why);
}

static int compare_rows(const void *left, const void *right) {
    const bench_row *a = left, *b = right;
    for (int axis = 0; axis < AXES; axis++)
        if (a->at[axis] != b->at[axis])
            return a->at[axis] - b->at[axis];
    return 0;
}

static bool add_slices(selection *s, const json_t *options, reason *why) {
    for (int i = 0; i < COUNT(sample); i++)
        if (!add_slice(s, sample[i], options, why))
            return false;
    if (option_flag(options, "all") && !add_slice(s, grid, options, why))
        return false;
    return s->count || refuse(why, "--form plugin needs --plugin");
}

bool selection_read(selection *s, const json_t *options, reason *why) {
    *s = (selection){.shape_count = bench_shape_count};
    memcpy(s->shapes, bench_shapes, bench_shape_count * sizeof *bench_shapes);
    if (!add_slices(s, options, why)) {
        free(s->rows);
        s->rows = NULL;
        return false;
    }
    qsort(s->rows, s->count, sizeof *s->rows, compare_rows);
    size_t kept = 1;
    for (size_t i = 1; i < s->count; i++)
        if (compare_rows(&s->rows[kept - 1], &s->rows[i]))
            s->rows[kept++] = s->rows[i];
    s->count = kept;
    return true;
}
