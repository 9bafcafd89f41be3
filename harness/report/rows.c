#include "report/rows.h"

#include "io/output.h"
#include "report/timing_csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

json_t *rows_load(const char *path, reason *why) {
    const char *ending = strrchr(path, '.');
    bool is_csv = ending && (strcasecmp(ending, ".csv") == 0 || strcasecmp(ending, ".tsv") == 0);
    return is_csv ? timing_csv_load(path, why) : result_load(path, why);
}

bool rows_spare_inputs(const char *output_path, char *const inputs[], int count, reason *why) {
    for (int i = 0; i < count; i++)
        if (output_replaces(output_path, inputs[i]))
            return refuse(why, "%s is an input, and would be overwritten", output_path);
    return true;
}

const char *row_text(const json_t *row, const char *key) {
    const char *text = json_string_value(json_object_get(row, key));
    return text ? text : "";
}

static double number_or_nan(const json_t *value) {
    return json_is_number(value) ? json_number_value(value) : NAN;
}

double row_number(const json_t *row, const char *key) {
    return number_or_nan(json_object_get(row, key));
}

bool row_has(const json_t *row, const char *key) {
    return *row_text(row, key) || !isnan(row_number(row, key));
}

bool row_is(const json_t *row, const char *key, const char *text) {
    return strcmp(row_text(row, key), text) == 0;
}

bool row_flag(const json_t *row, const char *key) {
    return json_is_true(json_object_get(row, key));
}

bool rows_agree(const json_t *a, const json_t *b, const char *key) {
    return row_is(a, key, row_text(b, key));
}

bool row_ran(const json_t *row) {
    return row && !row_is(row, "verdict", "not-run");
}

double row_threads(const json_t *row) {
    return fmax(row_number(row, "threads"), 1);
}

int row_standing(const json_t *row) {
    if (row_is(row, "verdict", "pass"))
        return row_is(row, "grade", "exact") ? 3 : 2;
    return row_is(row, "verdict", "fail") ? 0 : 1;
}

const char *row_standing_name(const json_t *row) {
    bool graded = row_is(row, "verdict", "pass") && row_has(row, "grade");
    return row_text(row, graded ? "grade" : "verdict");
}

double row_band(const json_t *row, const char *key, int band) {
    return number_or_nan(json_array_get(json_object_get(row, key), (size_t)band));
}

json_t *row_key(const json_t *row, const char *const keys[]) {
    json_t *key = json_string("");
    for (size_t i = 0; keys[i]; i++) {
        const char *text = row_text(row, keys[i]);
        char prefix[48];
        snprintf(prefix, sizeof prefix,
                 "%g:", strcmp(keys[i], "threads") == 0 ? row_threads(row) : (double)strlen(text));
        text_append(key, "", prefix);
        text_append(key, "", text);
    }
    return key;
}

json_t *row_name(const json_t *row) {
    json_t *name = json_string(row_text(row, "label"));
    text_append(name, " ", row_text(row, "isa"));
    text_append(name, " ", row_text(row, "dtype"));
    if (!row_is(row, "recipe", "exact"))
        text_append(name, " ", row_text(row, "recipe"));
    text_append(name, " ", row_text(row, "cell"));
    char threads[48];
    snprintf(threads, sizeof threads, "%g threads", row_threads(row));
    if (row_threads(row) > 1)
        text_append(name, ", ", threads);
    if (!row_is(row, "language", "c"))
        text_append(name, ", from ", row_text(row, "language"));
    return name;
}

int list_find(const json_t *list, const char *text) {
    EACH (item, list)
        if (json_is_string(item) && strcmp(json_string_value(item), text) == 0)
            return (int)item_index;
    return -1;
}

int list_intern(json_t *list, const char *text) {
    int index = list_find(list, text);
    if (index >= 0)
        return index;
    json_array_append_new(list, json_string(text));
    return (int)json_array_size(list) - 1;
}

void list_sort(json_t *list, int (*order)(const void *, const void *)) {
    size_t count = json_array_size(list);
    json_t **items = calloc(count + 1, sizeof(json_t *));
    if (!items)
        return;
    EACH (item, list)
        items[item_index] = json_incref(item);
    qsort(items, count, sizeof(json_t *), order);
    for (size_t i = 0; i < count; i++)
        json_array_set_new(list, i, items[i]);
    free(items);
}

json_t *list_at(json_t *object, const char *key) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

void text_append(json_t *string, const char *separator, const char *text) {
    if (!*text)
        return;
    const char *start = json_string_value(string);
    json_t *joined = json_sprintf("%s%s%s", start, *start ? separator : "", text);
    json_string_set(string, json_string_value(joined));
    json_decref(joined);
}
