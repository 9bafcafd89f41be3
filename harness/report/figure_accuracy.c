/* The figures that `check` and `verify` feed. */
#include "report/figure.h"

#include "report/table.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_PANELS = 4, MAX_SIDE = 12, MAX_TWINS = 9 };

/* Our forms share their angles, so they are one curve a recipe unless they were chosen by name. */
static void name_curves(const study *all, const json_t *rows) {
    EACH (row, rows) {
        bool ours = row_has(row, "form") && row_has(row, "recipe");
        json_t *curve = json_string(ours && !all->selected ? "" : row_text(row, "series"));
        text_append(curve, ", ", ours ? row_text(row, "recipe") : "");
        json_object_set_new(row, "curve", curve);
    }
}

/* Folds peers with the very same errors, such as one formula eager and compiled, into one curve.
 * Returns the folds, as text. */
static json_t *fold_twins(const json_t *rows) {
    json_auto_t *twins = json_object();
    EACH (row, rows) {
        char *errors = row_flag(row, "peer") ? json_dumps(json_object_get(row, "error"), 0) : NULL;
        if (errors)
            json_array_append(list_at(twins, errors), row);
        free(errors);
    }
    json_t *folds = json_string(""), *group;
    const char *errors;
    json_object_foreach (twins, errors, group) {
        size_t others = json_array_size(group) - 1;
        if (others == 0 || others > MAX_TWINS)
            continue;
        json_auto_t *curve =
            json_sprintf("%s +%zu", row_text(json_array_get(group, 0), "curve"), others);
        EACH (row, group) {
            text_append(folds, row_index ? " = " : "; ", row_text(row, "curve"));
            json_object_set(row, "curve", curve);
        }
    }
    return folds;
}

static void add_error_curve(figure *out, const json_t *rows) {
    const char *name = row_text(json_array_get(rows, 0), "curve");
    for (int band = 0; band < RESULT_BANDS; band++) {
        double error = query_worst(rows, "error", band, band);
        if (error > FIGURE_MIN_ERROR)
            table_add(out->data, "[ifoos]", figure_series(out, name), pow(4, band + 1),
                      figure_error_value(error),
                      figure_error_value(query_worst(rows, "bound", band, band)), name);
    }
}

void figure_error(const study *all, figure *out) {
    json_auto_t *rows = json_array();
    EACH (row, study_rows(all, "accuracy"))
        if (row_ran(row) && !row_is(row, "cell", "attention")) /* which has another unit */
            json_array_append(rows, row);
    const char *dtype = query_narrow(rows, "dtype");
    name_curves(all, rows);
    json_auto_t *folds = fold_twins(rows);
    json_auto_t *curves = query_groups(rows, KEYS("curve"));
    out->data = table_new("series|positions_below|error|derived_bound|name");
    EACH (curve, curves)
        add_error_curve(out, curve);

    double proved = 0;
    EACH (bound, study_rows(all, "proved_bounds"))
        if (row_is(bound, "dtype", dtype) && row_is(bound, "label", "fused"))
            proved = fmax(proved, row_number(bound, "bound"));
    figure_set(out, "proved", json_real(fmin(proved, FIGURE_MAX_ERROR)));
    double highest = fmax(proved, query_worst(rows, "bound", 0, RESULT_BANDS));
    figure_set(out, "highest_bound", json_real(fmin(highest, FIGURE_MAX_ERROR)));
    out->caption = json_sprintf(
        "The worst error of any %s element in each band of positions, relative to its pair's "
        "length. Dotted lines are the derived bounds. %s Errors above %g are drawn at %g.",
        dtype,
        proved > 0 ? "The dashed line is the bound proved for fused."
                   : "No proved bound was given.",
        FIGURE_MAX_ERROR, FIGURE_MAX_ERROR);
    text_append(out->caption, " Equal curves are drawn once: ", json_string_value(folds));
    out->note = "No file holds errors. ropelab check --json and ropelab verify --json write them.";
}

static void add_panel(figure *out, const json_t *rows) {
    json_t *sides = list_at(out->variables, "rows");
    const char *title = row_text(json_array_get(rows, 0), "group");
    json_auto_t *pairs = query_groups(rows, KEYS("a", "b"));
    EACH (pair, pairs) {
        const json_t *first = json_array_get(pair, 0);
        double differing = 0, distance = NAN;
        EACH (row, pair) {
            differing = fmax(differing, row_number(row, "differing"));
            distance = fmax(distance, row_number(row, "distance"));
        }
        if (json_array_size(sides) > MAX_SIDE)
            return;
        int a = list_intern(sides, row_text(first, "a")) + 1;
        int b = list_intern(sides, row_text(first, "b")) + 1;
        if (a != b)
            table_add(out->data, "[iiifosss]", figure_series(out, title), a < b ? a : b,
                      a < b ? b : a, differing, figure_error_value(distance), title,
                      row_text(first, "a"), row_text(first, "b"));
    }
}

void figure_equivalence(const study *all, figure *out) {
    json_auto_t *panels = query_groups(study_rows(all, "equivalence"), KEYS("group"));
    out->data = table_new("panel|column|row|differing|distance|group|a|b");
    EACH (panel, panels)
        add_panel(out, panel);
    out->caption =
        json_string("An equals sign means that every bit agrees. A number is the largest "
                    "difference, relative to the pair's length, in any run.");
    out->note = "No file holds an equivalence matrix. ropelab check --json writes one.";
    if (json_array_size(panels) > MAX_PANELS ||
        json_array_size(json_object_get(out->variables, "rows")) > MAX_SIDE) {
        json_array_clear(out->data);
        out->note = "The matrices are too large to draw; rows/equivalence.csv holds them.";
    }
}

void figure_drift(const study *all, figure *out) {
    json_auto_t *rows = query_ran(all, "drift");
    const char *dtype = query_narrow(rows, "dtype");
    json_auto_t *curves = query_groups(rows, KEYS("series"));
    out->data = table_new("series|shift|error|name");
    EACH (curve, curves)
        EACH (row, curve) {
            const char *name = row_text(row, "series");
            double shift = row_number(row, "shift"), error = row_number(row, "error");
            if (shift >= 1 && shift <= ROPELAB_MAX_POSITION && error > FIGURE_MIN_ERROR)
                table_add(out->data, "[ifos]", figure_series(out, name), shift,
                          figure_error_value(error), name);
        }
    out->caption =
        json_sprintf("How far attention's %s output moves, relative to its largest value, "
                     "when every position is shifted. In exact arithmetic it does not move.",
                     dtype);
    out->note = "No file holds attention's drift. ropelab check --json writes it.";
}
