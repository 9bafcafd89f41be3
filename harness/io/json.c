#include "io/json.h"

#include "io/count.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The index of the quote that ends the string opened at `start`, or an index past the text. */
static size_t string_end(const char *text, size_t size, size_t start) {
    size_t i = start + 1;
    while (i < size && text[i] != '"')
        i += text[i] == '\\' ? 2 : 1;
    return i;
}

static void blank_python_constant(char *text, size_t size) {
    static const char *const constants[] = {"NaN", "Infinity", "-Infinity"};
    for (int i = 0; i < COUNT(constants); i++) {
        const size_t length = strlen(constants[i]);
        if (length <= size && !memcmp(text, constants[i], length)) {
            memset(text, ' ', length);
            text[0] = '{';
            text[1] = '}';
        }
    }
}

/* One pass ahead of the parser, which sets the limits before any memory is spent. */
static bool prepare(char *text, size_t size, const char *name, reason *why) {
    int64_t depth = 0, values = 0;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '"') {
            i = string_end(text, size, i);
            continue;
        }
        if (text[i] == 'N' || text[i] == 'I' || text[i] == '-')
            blank_python_constant(text + i, size - i);
        const bool opens = text[i] == '{' || text[i] == '[';
        depth += opens - (text[i] == '}' || text[i] == ']');
        values += opens || text[i] == ',';
        if (depth > JSON_MAX_DEPTH)
            return refuse(why, "%s is nested deeper than the limit of %d", name, JSON_MAX_DEPTH);
        if (values > JSON_MAX_VALUES)
            return refuse(why, "%s holds more than the limit of %d values", name, JSON_MAX_VALUES);
    }
    return true;
}

static json_t *parse(char *text, size_t size, const char *name, reason *why) {
    const size_t mark = size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0;
    if (!prepare(text, size, name, why))
        return NULL;
    json_error_t error;
    json_t *value = json_loadb(text + mark, size - mark, JSON_DECODE_INT_AS_REAL, &error);
    if (json_is_object(value))
        return value;
    if (value)
        reason_format(why, "%s holds a JSON list, not an object", name);
    else
        reason_format(why, "%s is not JSON in UTF-8: line %d: %s", name, error.line, error.text);
    json_decref(value);
    return NULL;
}

static char *allocate(size_t size, const char *name, reason *why) {
    char *buffer = size > JSON_MAX_BYTES ? NULL : malloc(size + 1);
    if (!buffer && size > JSON_MAX_BYTES)
        reason_format(why, "%s is larger than the limit of %d MiB", name, JSON_MAX_BYTES >> 20);
    else if (!buffer)
        reason_format(why, "out of memory for %s", name);
    return buffer;
}

json_t *json_read_text(const char *text, size_t size, const char *name, reason *why) {
    char *copy = allocate(size, name, why);
    json_t *value = copy ? parse(memcpy(copy, text, size), size, name, why) : NULL;
    free(copy);
    return value;
}

static json_t *read_stream(FILE *file, const char *path, reason *why) {
    struct stat status;
    const bool sized = !fstat(fileno(file), &status) && S_ISREG(status.st_mode);
    const size_t room = sized ? (size_t)status.st_size : JSON_MAX_BYTES;
    char *text = allocate(room, path, why);
    if (!text)
        return NULL;
    const size_t size = fread(text, 1, room + 1, file);
    json_t *value = NULL;
    if (ferror(file))
        reason_format(why, "cannot read %s: %s", path, strerror(errno));
    else if (size > room)
        reason_format(why, "%s does not end within %zu bytes", path, room);
    else
        value = parse(text, size, path, why);
    free(text);
    return value;
}

json_t *json_read_file(const char *path, reason *why) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        reason_format(why, "cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    json_t *value = read_stream(file, path, why);
    fclose(file);
    return value;
}

static bool is_whole(double value) {
    return fabs(value) <= 0x1p53 && value == floor(value);
}

bool json_is_whole(const json_t *value) {
    return json_is_number(value) && is_whole(json_number_value(value));
}

json_t *json_from_double(double value) {
    if (is_whole(value))
        return json_integer((json_int_t)value);
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_from_doubles(const double *values, int64_t count) {
    json_t *list = json_array();
    for (int64_t i = 0; i < count; i++)
        json_array_append_new(list, json_from_double(values[i]));
    return list;
}

json_t *json_from_bytes(const char *text) {
    json_t *string = json_string(text);
    char *ascii = string || !text ? NULL : strdup(text);
    if (!ascii)
        return string;
    for (char *c = ascii; *c; c++)
        if (*c & 0x80)
            *c = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}
