#include "io/options.h"

#include "io/json.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const json_t *option_value(const json_t *options, const char *key) {
    const json_t *value = json_object_get(options, key);
    return json_is_null(value) ? NULL : value;
}

bool option_flag(const json_t *options, const char *key) {
    return json_is_true(option_value(options, key));
}

int64_t option_integer(const json_t *options, const char *key, int64_t otherwise) {
    const json_t *value = option_value(options, key);
    if (json_is_integer(value))
        return json_integer_value(value);
    return json_is_whole(value) ? (int64_t)json_number_value(value) : otherwise;
}

bool option_threads_usable(double threads, reason *why) {
    enum { MAX_THREADS = 4096 };
    return (threads >= 1 && threads <= MAX_THREADS) ||
           refuse(why, "--threads must be 1 to %d", MAX_THREADS);
}

double option_number(const json_t *options, const char *key, double otherwise) {
    const json_t *value = option_value(options, key);
    return json_is_number(value) ? json_number_value(value) : otherwise;
}

const char *option_text(const json_t *options, const char *key, const char *otherwise) {
    const json_t *value = option_value(options, key);
    return json_is_string(value) ? json_string_value(value) : otherwise;
}

size_t option_count(const json_t *options, const char *key) {
    const json_t *value = option_value(options, key);
    return json_is_array(value) ? json_array_size(value) : value != NULL;
}

const json_t *option_item(const json_t *options, const char *key, size_t index) {
    const json_t *value = option_value(options, key);
    return json_is_array(value) ? json_array_get(value, index) : index ? NULL : value;
}

option_spelling option_spell(const char *key) {
    option_spelling name;
    snprintf(name.text, sizeof name.text, "--%s", key);
    for (char *c = name.text; (c = strchr(c, '_'));)
        *c = '-';
    return name;
}

/* ---- Checking ---- */

static bool is_boolean(const json_t *value) {
    return json_is_boolean(value);
}

static bool is_integer(const json_t *value) {
    return json_is_integer(value) || json_is_whole(value);
}

static bool is_number(const json_t *value) {
    return json_is_number(value);
}

static bool is_text(const json_t *value) {
    return json_is_string(value) && strlen(json_string_value(value)) == json_string_length(value);
}

static bool is_object(const json_t *value) {
    return json_is_object(value);
}

static const struct {
    bool (*is_item)(const json_t *value);
    bool list, or_path;
    const char *words;
} kinds[] = {
    [OPTION_FLAG] = {is_boolean, false, false, "true or false"},
    [OPTION_INTEGER] = {is_integer, false, false, "a whole number"},
    [OPTION_NUMBER] = {is_number, false, false, "a finite number"},
    [OPTION_TEXT] = {is_text, false, false, "a string"},
    [OPTION_INTEGERS] = {json_is_whole, true, false, "whole numbers, such as 1,2,3"},
    [OPTION_NUMBERS] = {is_number, true, false, "finite numbers, such as 1,2,3"},
    [OPTION_WORDS] = {is_text, true, false, "a list of names"},
    [OPTION_TEXTS] = {is_text, true, false, "a list of strings"},
    [OPTION_TENSOR] = {is_number, true, true, "a tensor, or a list of finite numbers"},
    [OPTION_JSON] = {is_object, false, true, "a JSON file, or its object"},
};

static bool fits(option_kind kind, const json_t *value) {
    if (!kinds[kind].list || !json_is_array(value))
        return kinds[kind].is_item(value) || (kinds[kind].or_path && is_text(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!kinds[kind].is_item(json_array_get(value, i)))
            return false;
    return true;
}

static const option_row *find_row(const option_row *const tables[], const char *key) {
    for (; *tables; tables++)
        for (const option_row *row = *tables; row->key; row++)
            if (!strcmp(row->key, key))
                return row;
    return NULL;
}

bool options_check(const json_t *options, const option_row *const tables[], reason *why) {
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)options, key, value) {
        const option_row *row = find_row(tables, key);
        if (!row)
            return refuse(why, "unknown option '%s'", key);
        if (!json_is_null(value) && !fits(row->kind, value))
            return refuse(why, "%s must be %s", key, kinds[row->kind].words);
    }
    return true;
}

/* ---- From argv ---- */

/* One item of `length` characters, as a number where the kind has them. NULL if it is not one. */
static json_t *parse_item(option_kind kind, const char *text, size_t length) {
    if (kinds[kind].is_item == is_text || kind == OPTION_JSON)
        return json_stringn_nocheck(text, length);
    char *end;
    errno = 0;
    const long long whole = strtoll(text, &end, 10);
    if (length && end == text + length && !errno)
        return json_integer(whole);
    const double real = strtod(text, &end);
    return length && end == text + length && isfinite(real) ? json_from_double(real) : NULL;
}

static json_t *parse_list(option_kind kind, const char *text) {
    json_t *list = json_array();
    do {
        const size_t length = kind == OPTION_TEXTS ? strlen(text) : strcspn(text, ",");
        if (json_array_append_new(list, parse_item(kind, text, length))) {
            json_decref(list);
            return NULL;
        }
        text += length;
    } while (*text++);
    return list;
}

static json_t *parse_value(option_kind kind, const char *text) {
    if (kind == OPTION_FLAG)
        return json_true();
    json_t *value =
        kinds[kind].list ? parse_list(kind, text) : parse_item(kind, text, strlen(text));
    return !value && kinds[kind].or_path ? json_string_nocheck(text) : value;
}

bool options_add(json_t *options, const option_row *row, const char *text, reason *why) {
    json_t *value = parse_value(row->kind, text), *old = json_object_get(options, row->key);
    const bool good = value && fits(row->kind, value);
    if (good && json_is_array(old) && !kinds[row->kind].or_path)
        json_array_extend(old, value);
    else if (good)
        json_object_set(options, row->key, value);
    json_decref(value);
    return good || refuse(why, "%s must be %s, not '%s'", option_spell(row->key).text,
                          kinds[row->kind].words, text);
}
