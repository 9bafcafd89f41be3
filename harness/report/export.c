#include "report/summary.h"
#include "report/table.h"

#include <math.h>
#include <string.h>

/* The timings' columns are those that timing_csv.c reads. */
const row_export exports[EXPORTS] = {
    {"accuracy", "machine|label|form|isa|dtype|recipe|cell|verdict|grade|"
                 "positions_below|error|bound"},
    {"timing", "machine|label|form|isa|dtype|recipe|cell|threads|language|sweep|"
               "bytes|seconds|spread|memcpy_seconds"},
    {"equivalence", "machine|group|a|b|differing|compared|distance"},
    {"drift", "machine|label|dtype|shift|error"},
    {"proofs", "claim|status|goals|proved|tool"},
};

static void add_line(json_t *table, const json_t *row) {
    json_t *line = json_array();
    EACH (title, json_array_get(table, 0)) {
        json_t *value = json_object_get(row, json_string_value(title));
        json_array_append(line, value ? value : json_null());
    }
    json_array_append_new(table, line);
}

/* A line for each band that was tested, or one if none was. */
static void add_bands(json_t *table, json_t *row) {
    size_t lines = json_array_size(table);
    json_auto_t *flat = json_copy(row);
    for (int band = 0; band < RESULT_BANDS; band++) {
        json_object_update_new(flat,
                               json_pack("{sf so so}", "positions_below", pow(4, band + 1), "error",
                                         result_number(row_band(row, "error", band)), "bound",
                                         result_number(row_band(row, "bound", band))));
        if (row_has(flat, "error"))
            add_line(table, flat);
    }
    if (json_array_size(table) == lines)
        add_line(table, row);
}

json_t *export_rows(const study *all, const row_export *about) {
    json_t *table = table_new(about->columns);
    EACH (row, study_rows(all, about->section)) {
        if (strcmp(about->section, "accuracy") == 0)
            add_bands(table, row);
        else if (row_ran(row))
            add_line(table, row);
    }
    return table;
}
