#include "bench/roster.h"

#include "check/child.h"
#include "io/json.h"
#include "io/options.h"

#include <stdlib.h>
#include <string.h>

const char *plugin_path(const json_t *options, size_t index) {
    return json_string_value(option_item(options, "plugin", index));
}

/* Loading runs the plug-in's code, so a child tries it first. */
static const ropelab_plugin_info *load_safely(const char *path, reason *why) {
    child scout = {.path = path, .timeout = DEFAULT_TIMEOUT};
    const bool loads = child_start(&scout, why);
    child_stop(&scout);
    return loads ? plugin_load(path, why) : NULL;
}

/* Two builds of one kernel have one name, so their paths label them. */
static bool label_plugins(roster *r, const json_t *options, size_t count, reason *why) {
    for (size_t i = 0; i < count; i++) {
        const char *label = r->plugins[i]->name;
        for (size_t j = 0; j < count; j++) {
            if (j != i && r->plugins[j] == r->plugins[i])
                return refuse(why, "--plugin names %s twice", plugin_path(options, i));
            if (j != i && strcmp(r->plugins[j]->name, r->plugins[i]->name) == 0)
                label = plugin_path(options, i);
        }
        json_array_append_new(r->labels, json_from_bytes(label));
    }
    return true;
}

bool roster_open(roster *r, const json_t *options, reason *why) {
    *r = (roster){.labels = json_array()};
    if (!selection_read(&r->selected, options, why)) /* which also bounds the plug-ins' number */
        return false;
    const size_t count = option_count(options, "plugin");
    for (size_t i = 0; i < count; i++) {
        r->plugins[i] = load_safely(plugin_path(options, i), why);
        if (!r->plugins[i])
            return false;
    }
    return label_plugins(r, options, count, why);
}

void roster_close(roster *r) {
    free(r->selected.rows);
    json_decref(r->labels);
}

const ropelab_plugin_info *roster_plugin(const roster *r, const bench_row *row) {
    const int index = row->at[AXIS_FORM] - FIRST_PLUGIN;
    return index < 0 ? NULL : r->plugins[index];
}

result_identity roster_identity(const roster *r, const bench_row *row) {
    const int form = row->at[AXIS_FORM];
    result_identity is = {.dtype = ropelab_dtype_name(row->at[AXIS_DTYPE])};
    if (form >= FIRST_PLUGIN) {
        is.label = json_string_value(json_array_get(r->labels, form - FIRST_PLUGIN));
        return is;
    }
    is.label = is.form = ropelab_form_name(form);
    is.isa = form == ROPELAB_BLAS ? NULL : ropelab_isa_name(row->at[AXIS_ISA]);
    is.recipe =
        row->at[AXIS_ANGLES] == ANGLES_PREPARED ? "tables" : ropelab_recipe_name(row_recipe(row));
    return is;
}

json_t *roster_row_json(const roster *r, const bench_row *row) {
    const result_identity is = roster_identity(r, row);
    return json_pack("{ss ss* ss ss* ss si ss ss ss ss}", "label", is.label, "isa", is.isa, "dtype",
                     is.dtype, "recipe", is.recipe, "cell", selection_cell(&r->selected, row).text,
                     "threads", row->at[AXIS_THREADS], "shape",
                     selection_shape(&r->selected, row)->name, "layout",
                     axis_word(AXIS_LAYOUT, row->at[AXIS_LAYOUT]), "pairing",
                     axis_word(AXIS_PAIRING, row->at[AXIS_PAIRING]), "place",
                     axis_word(AXIS_PLACE, row->at[AXIS_PLACE]));
}

void roster_list(const roster *r, json_t *result) {
    const selection *s = &r->selected;
    for (size_t i = 0; i < s->count; i++) {
        result_add(result, "rows", roster_row_json(r, &s->rows[i]));
        if (i == 0 || s->rows[i].at[AXIS_SHAPE] != s->rows[i - 1].at[AXIS_SHAPE])
            result_add(result, "shapes", shape_json(selection_shape(s, &s->rows[i])));
    }
}
