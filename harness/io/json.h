/* JSON as people save it, and values that JSON cannot hold as they are. */
#ifndef ROPELAB_IO_JSON_H
#define ROPELAB_IO_JSON_H

#include "io/reason.h"

#include <jansson.h>

#define JSON_MAX_BYTES (64 << 20)
#define JSON_MAX_VALUES 2000000
#define JSON_MAX_DEPTH 64

/* Reads one JSON object. A byte-order mark is skipped. Every number becomes a real, so 1e4 and
 * 10000 are the same: read them with json_number_value. Python's NaN and Infinity become {}, which
 * no reader takes for a number. A refusal names the file, or `name`. */
json_t *json_read_file(const char *path, reason *why);
json_t *json_read_text(const char *text, size_t size, const char *name, reason *why);

/* Is it a whole number of magnitude 2^53 or less? */
bool json_is_whole(const json_t *value);

/* An integer if the value is whole, a real if it is finite, and otherwise null. */
json_t *json_from_double(double value);
json_t *json_from_doubles(const double *values, int64_t count);

/* A string from any bytes, such as a path's. If they are not UTF-8, those past ASCII become '?'. */
json_t *json_from_bytes(const char *text);

#endif
