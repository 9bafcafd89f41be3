/* Result files on disk. What passes validation can be read without further checks. */
#include "io/count.h"
#include "io/json.h"
#include "io/output.h"
#include "io/result.h"

#include <string.h>

enum { MAX_TEXT_BYTES = 1000 };

typedef enum { TEXT, VERDICT, GRADE, FLAG, AMOUNT, TIME, BANDS, TIMES } value_kind;

static const char *const expected[] = {
    [TEXT] = "text of 1000 bytes at most",
    [VERDICT] = "pass, fail, inconclusive or not-run",
    [GRADE] = "exact or standard",
    [FLAG] = "true or false",
    [AMOUNT] = "a number, 0 or more",
    [TIME] = "a time between 1e-15 and 1e9 seconds",
    [BANDS] = "a list of at most 16 numbers, 0 or more, or nulls",
    [TIMES] = "a list of times between 1e-15 and 1e9 seconds",
};

/* A key has one kind in every section. */
static const struct {
    const char *key;
    value_kind kind;
} kinds[] = {
    {"label", TEXT},       {"form", TEXT},
    {"isa", TEXT},         {"dtype", TEXT},
    {"recipe", TEXT},      {"cell", TEXT},
    {"language", TEXT},    {"sweep", TEXT},
    {"group", TEXT},       {"a", TEXT},
    {"b", TEXT},           {"claim", TEXT},
    {"status", TEXT},      {"input_hash", TEXT},
    {"output_hash", TEXT}, {"verdict", VERDICT},
    {"grade", GRADE},      {"machine_dependent", FLAG},
    {"peer", FLAG},        {"threads", AMOUNT},
    {"bytes", AMOUNT},     {"spread", AMOUNT},
    {"differing", AMOUNT}, {"compared", AMOUNT},
    {"distance", AMOUNT},  {"shift", AMOUNT},
    {"goals", AMOUNT},     {"proved", AMOUNT},
    {"seconds", TIME},     {"memcpy_seconds", TIME},
    {"samples", TIMES},    {"memcpy_samples", TIMES},
};

static const struct {
    const char *name, *required[4];
    value_kind errors; /* the exception: the kind of `error` and `bound` */
} sections[] = {
    {"accuracy", {"label", "verdict"}, BANDS},
    {"timing", {"label", "seconds"}, AMOUNT},
    {"equivalence", {"group", "a", "b", "differing"}, AMOUNT},
    {"drift", {"label", "shift", "error"}, AMOUNT},
    {"proofs", {"claim", "status"}, AMOUNT},
    {"proved_bounds", {"label", "dtype", "bound"}, AMOUNT},
};

static bool is_absent(const json_t *value) {
    return !value || json_is_null(value);
}

static bool is_word(const json_t *value, const char *word) {
    return json_is_string(value) && strcmp(json_string_value(value), word) == 0;
}

static bool has_kind(const json_t *value, value_kind kind);

static bool is_list_of(const json_t *list, value_kind kind, bool gaps) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *item = json_array_get(list, i);
        if (!has_kind(item, kind) && !(gaps && json_is_null(item)))
            return false;
    }
    return json_is_array(list);
}

static bool has_kind(const json_t *value, value_kind kind) {
    double number = json_number_value(value);
    switch (kind) {
    case TEXT:
        return json_is_string(value) && json_string_length(value) <= MAX_TEXT_BYTES;
    case VERDICT:
        return is_word(value, "pass") || is_word(value, "fail") || is_word(value, "inconclusive") ||
               is_word(value, "not-run");
    case GRADE:
        return is_word(value, "exact") || is_word(value, "standard");
    case FLAG:
        return json_is_boolean(value);
    case AMOUNT:
        return json_is_number(value) && number >= 0;
    case TIME:
        return number >= RESULT_MIN_SECONDS && number <= RESULT_MAX_SECONDS;
    case BANDS:
        return json_array_size(value) <= RESULT_BANDS && is_list_of(value, AMOUNT, true);
    case TIMES:
        return is_list_of(value, TIME, false);
    }
    return false;
}

static bool check_key(const json_t *row, const char *key, value_kind kind, reason *why) {
    const json_t *value = json_object_get(row, key);
    return is_absent(value) || has_kind(value, kind) ||
           refuse(why, "\"%s\" must be %s", key, expected[kind]);
}

static bool check_row(const json_t *row, int section, reason *why) {
    bool not_run = is_word(json_object_get(row, "verdict"), "not-run");
    for (int i = 0; i < COUNT(sections->required) && sections[section].required[i]; i++) {
        const char *key = sections[section].required[i];
        if (is_absent(json_object_get(row, key)) && !(not_run && strcmp(key, "seconds") == 0))
            return refuse(why, "\"%s\" is missing", key);
    }
    for (int i = 0; i < COUNT(kinds); i++)
        if (!check_key(row, kinds[i].key, kinds[i].kind, why))
            return false;
    return check_key(row, "error", sections[section].errors, why) &&
           check_key(row, "bound", sections[section].errors, why);
}

bool result_validate(const json_t *result, reason *why) {
    const json_t *version = json_object_get(result, "version");
    if (!is_word(json_object_get(result, "format"), RESULT_FORMAT))
        return refuse(why, "not a ropelab result file; --json writes those");
    if (!json_is_whole(version) || json_number_value(version) < 1)
        return refuse(why, "\"version\" must be a whole number, 1 or more");
    if (json_number_value(version) > RESULT_VERSION)
        return refuse(why,
                      "its format is version %.0f, and ropelab %s reads version %d; upgrade it",
                      json_number_value(version), ropelab_version(), RESULT_VERSION);
    for (int section = 0; section < COUNT(sections); section++) {
        const char *name = sections[section].name;
        const json_t *rows = json_object_get(result, name);
        if (!is_absent(rows) && !json_is_array(rows))
            return refuse(why, "\"%s\" must be a list of rows", name);
        for (size_t i = 0; i < json_array_size(rows); i++)
            if (!check_row(json_array_get(rows, i), section, why))
                return refuse(why, "row %zu of \"%s\": %s", i + 1, name, why->text);
    }
    return true;
}

json_t *result_load(const char *path, reason *why) {
    json_t *result = json_read_file(path, why);
    if (!result || result_validate(result, why))
        return result;
    reason_format(why, "%s: %s", path, why->text);
    json_decref(result);
    return NULL;
}

bool result_save(const char *path, const json_t *result, reason *why) {
    output out;
    if (!output_open(&out, path, why))
        return false;
    result_print(out.stream, result);
    return output_commit(&out, why);
}
