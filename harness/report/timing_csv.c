#include "report/timing_csv.h"

#include "io/count.h"
#include "report/markup.h"
#include "report/rows.h"
#include "report/sheet.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_COLUMNS = 256 };

typedef enum { COLUMN_UNKNOWN, COLUMN_IGNORED, COLUMN_TEXT, COLUMN_NUMBER } column_kind;

typedef struct {
    column_kind kind;
    const char *key;
    double scale;
} column;

static const column named_columns[] = {
    {COLUMN_TEXT, "label", 0},     {COLUMN_TEXT, "cell", 0},    {COLUMN_TEXT, "dtype", 0},
    {COLUMN_TEXT, "form", 0},      {COLUMN_TEXT, "isa", 0},     {COLUMN_TEXT, "recipe", 0},
    {COLUMN_TEXT, "language", 0},  {COLUMN_TEXT, "sweep", 0},   {COLUMN_TEXT, "machine", 0},
    {COLUMN_NUMBER, "threads", 1}, {COLUMN_NUMBER, "bytes", 1}, {COLUMN_NUMBER, "spread", 1},
    {COLUMN_IGNORED, "sample", 0}, {COLUMN_IGNORED, "run", 0},  {COLUMN_IGNORED, "note", 0},
    {COLUMN_IGNORED, "notes", 0},
};

static const struct {
    const char *name;
    double seconds;
} units[] = {{"seconds", 1},         {"s", 1},     {"milliseconds", 1e-3}, {"ms", 1e-3},
             {"microseconds", 1e-6}, {"us", 1e-6}, {"nanoseconds", 1e-9},  {"ns", 1e-9}};

static column find_column(const char *title) {
    static const char *const prefixes[] = {"", "time_", "median_", "memcpy_"};
    for (int i = 0; i < COUNT(named_columns); i++)
        if (strcmp(title, named_columns[i].key) == 0)
            return named_columns[i];
    for (size_t p = 0; p < 4; p++)
        for (int u = 0; u < COUNT(units); u++)
            if (strncmp(title, prefixes[p], strlen(prefixes[p])) == 0 &&
                strcmp(title + strlen(prefixes[p]), units[u].name) == 0)
                return (column){COLUMN_NUMBER, p == 3 ? "memcpy_seconds" : "seconds",
                                units[u].seconds};
    return (column){COLUMN_UNKNOWN, title, 0};
}

static bool read_header(const sheet *page, column columns[MAX_COLUMNS], reason *why) {
    if (json_array_size(page->header) > MAX_COLUMNS)
        return refuse(why, "it has more than %d columns", MAX_COLUMNS);
    json_auto_t *keys = json_array();
    EACH (title, page->header) {
        column found = columns[title_index] = find_column(json_string_value(title));
        if (found.kind >= COLUMN_TEXT && list_find(keys, found.key) >= 0)
            return refuse(why, "two columns give \"%s\"", found.key);
        list_intern(keys, found.key);
    }
    if (list_find(keys, "cell") < 0)
        return refuse(why, "it needs a column \"cell\", which names the shape that was timed");
    return list_find(keys, "seconds") >= 0 ||
           refuse(why, "it needs a column of times: \"seconds\", \"ms\", \"us\" or \"ns\"");
}

static const char *our_spelling(const char *key, const char *text) {
    static const char *const spellings[][2] = {
        {"f64", "float64"},   {"f64", "fp64"},    {"f32", "float32"},
        {"f32", "fp32"},      {"f16", "float16"}, {"f16", "fp16"},
        {"bf16", "bfloat16"}, {"c", "c++"},       {"python", "python"},
    };
    if (strcmp(key, "dtype") == 0 || strcmp(key, "language") == 0)
        for (int i = 0; i < COUNT(spellings); i++)
            if (strcasecmp(text, spellings[i][0]) == 0 || strcasecmp(text, spellings[i][1]) == 0)
                return spellings[i][0];
    bool guarded = text[0] == '\'' && text[1] && strchr(CSV_FORMULA_STARTS, text[1]);
    return text + guarded;
}

static bool read_field(const sheet *page, const column *in, const char *text, json_t *line,
                       reason *why) {
    double value = 0;
    if (!text)
        return refuse(why, "it is not UTF-8; save the file as \"CSV UTF-8\"");
    if (in->kind == COLUMN_TEXT) {
        json_object_set_new(line, in->key, json_string(our_spelling(in->key, text)));
        return true;
    }
    if (!sheet_number(page, text, &value, why))
        return false;
    value *= in->scale;
    if (strstr(in->key, "seconds") && (value < RESULT_MIN_SECONDS || value > RESULT_MAX_SECONDS))
        return refuse(why, "%s is no time that a call could take", text);
    json_object_set_new(line, in->key, json_real(value));
    return (value >= 0 && value < 1e15) || refuse(why, "%s is out of range", text);
}

/* One row of the sheet, by key. The columns that we do not know go under "other". */
static bool read_line(const sheet *page, const column columns[], const json_t *fields, json_t *line,
                      reason *why) {
    json_t *other = json_object();
    json_object_set_new(line, "other", other);
    EACH (field, fields) {
        if (json_is_string(field) && json_string_length(field) == 0)
            continue;
        if (field_index >= json_array_size(page->header))
            return refuse(why, "it has more fields than the header; quote text that holds a '%c'",
                          page->delimiter);
        const column *in = &columns[field_index];
        const char *title = json_string_value(json_array_get(page->header, field_index));
        if (in->kind == COLUMN_UNKNOWN && *title)
            json_object_set(other, title, field);
        if (in->kind >= COLUMN_TEXT && !read_field(page, in, json_string_value(field), line, why))
            return refuse(why, "column \"%s\": %s", title, why->text);
    }
    static const char *const required[] = {"label", "cell", "seconds"};
    for (size_t i = 0; i < 3; i++)
        if (!row_has(line, required[i]))
            return refuse(why, "it has no %s", i == 2 ? "time" : required[i]);
    return true;
}

/* Lines with one name are samples of one row, unless something else tells them apart. */
static bool check_repetition(const json_t *first, const json_t *line, reason *why) {
    const char *key, *differing = NULL;
    json_t *value;
    json_object_foreach (json_object_get(line, "other"), key, value)
        if (!json_equal(value, json_object_get(json_object_get(first, "other"), key)))
            differing = key;
    if (row_has(line, "bytes") && row_number(line, "bytes") != row_number(first, "bytes"))
        differing = "bytes";
    if (row_has(line, "memcpy_seconds") != row_has(first, "memcpy_seconds"))
        return refuse(why, "give a memcpy time with every sample of a cell, or with none");
    return !differing ||
           refuse(why,
                  "it repeats an earlier label and cell, but differs in \"%s\"; put that "
                  "into the cell, or call the column \"sample\"",
                  differing);
}

static const char *text_or_null(const json_t *line, const char *key) {
    return row_has(line, key) ? row_text(line, key) : NULL;
}

static bool add_timing(json_t *result, const json_t *lines, reason *why) {
    size_t count = json_array_size(lines);
    double *samples = calloc(2 * count, sizeof *samples);
    if (!samples)
        return refuse(why, "out of memory");
    EACH (line, lines) {
        samples[line_index] = row_number(line, "seconds");
        samples[count + line_index] = row_number(line, "memcpy_seconds");
    }
    json_t *first = json_array_get(lines, 0);
    result_timing timing = {
        .is = {.label = text_or_null(first, "label")},
        .threads = (int)fmin(row_threads(first), 1e9),
        .bytes = (int64_t)fmax(row_number(first, "bytes"), 0),
        .count = count,
        .samples = samples,
        .memcpy_samples = row_has(first, "memcpy_seconds") ? samples + count : NULL,
    };
    json_t *row = result_add_timing(result, &timing);
    free(samples);
    if (count == 1) { /* a median that someone else took, whose spread only they know */
        json_object_del(row, "spread");
        json_object_del(row, "samples");
        json_object_del(row, "memcpy_samples");
    }
    json_object_del(first, "other");
    json_object_update_missing(row, first);
    json_object_set_new(row, "external", json_true());
    return true;
}

static bool group_lines(sheet *page, const column columns[], json_t *groups, reason *why) {
    EACH (fields, page->rows)
        for (size_t i = 0; i < json_array_size(fields) && i < MAX_COLUMNS; i++)
            if (columns[i].kind == COLUMN_NUMBER && json_is_string(json_array_get(fields, i)))
                sheet_notice(page, json_string_value(json_array_get(fields, i)));
    EACH (fields, page->rows) {
        json_auto_t *line = json_object();
        bool read = read_line(page, columns, fields, line, why);
        json_auto_t *identity = row_key(line, KEYS(NAMING_KEYS, "machine"));
        json_t *lines = list_at(groups, json_string_value(identity));
        json_array_append(lines, line);
        if (!read || !check_repetition(json_array_get(lines, 0), line, why))
            return refuse(why, "row %.0f: %s",
                          json_number_value(json_array_get(page->row_numbers, fields_index)),
                          why->text);
    }
    return json_object_size(groups) > 0 || refuse(why, "it has no rows below the header");
}

json_t *timing_csv_parse(const char *text, size_t size, reason *why) {
    sheet page;
    column columns[MAX_COLUMNS] = {0};
    json_auto_t *groups = json_object();
    json_auto_t *result = json_pack("{ss si ss}", "format", RESULT_FORMAT, "version",
                                    RESULT_VERSION, "command", "csv");
    bool read = sheet_parse(&page, text, size, "label", why) && read_header(&page, columns, why) &&
                group_lines(&page, columns, groups, why);
    sheet_free(&page);
    const char *identity;
    json_t *lines;
    json_object_foreach (groups, identity, lines)
        read = read && add_timing(result, lines, why);
    return read && result_validate(result, why) ? json_incref(result) : NULL;
}

json_t *timing_csv_load(const char *path, reason *why) {
    FILE *file = fopen(path, "rb");
    char *text = file ? malloc(SHEET_MAX_BYTES + 1) : NULL;
    size_t size = text ? fread(text, 1, SHEET_MAX_BYTES + 1, file) : 0;
    json_t *result = NULL;
    if (!text || ferror(file))
        reason_format(why, "%s", strerror(errno));
    else
        result = timing_csv_parse(text, size, why);
    if (!result)
        reason_format(why, "%s: %s", path, why->text);
    free(text);
    if (file)
        fclose(file);
    return result;
}
