/* JSON text that diffs well: a key a line, and a row a line. */
#include "io/result.h"

/* Fifteen digits print any decimal that a person typed as it was typed. */
static void print_value(FILE *stream, const json_t *value) {
    json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

static void print_rows(FILE *stream, const json_t *rows) {
    for (size_t i = 0; i < json_array_size(rows); i++) {
        fputs(i ? ",\n  " : "[\n  ", stream);
        print_value(stream, json_array_get(rows, i));
    }
    fputs("\n ]", stream);
}

void result_print(FILE *stream, const json_t *result) {
    const char *key, *separator = "\n ";
    json_t *value;
    fputc('{', stream);
    json_object_foreach ((json_t *)result, key, value) {
        json_t *name = json_string(key);
        fputs(separator, stream);
        print_value(stream, name);
        json_decref(name);
        fputs(": ", stream);
        if (json_is_object(json_array_get(value, 0)))
            print_rows(stream, value);
        else
            print_value(stream, value);
        separator = ",\n ";
    }
    fputs("\n}\n", stream);
}
