/* safetensors: the header's length in 8 bytes, a JSON object of tensors, then their elements. */
#include "io/formats.h"
#include "io/json.h"
#include "io/output.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define METADATA_KEY "__metadata__"
enum { LENGTH_SIZE = 8, ALIGNMENT = 64 };

static const char *const codes[ARRAY_TYPES] = {
    [ARRAY_F64] = "F64", [ARRAY_F32] = "F32", [ARRAY_F16] = "F16", [ARRAY_BF16] = "BF16",
    [ARRAY_I8] = "I8",   [ARRAY_I16] = "I16", [ARRAY_I32] = "I32", [ARRAY_I64] = "I64",
    [ARRAY_U8] = "U8",   [ARRAY_U16] = "U16", [ARRAY_U32] = "U32", [ARRAY_U64] = "U64",
};

static bool read_header(safetensors *file, int64_t size, reason *why) {
    struct {
        uint64_t length;
        char first;
    } start;
    if (pread(file->descriptor, &start, LENGTH_SIZE + 1, 0) != LENGTH_SIZE + 1 ||
        start.first != '{')
        return refuse(why, "%s is not a safetensors file", file->path);
    if (start.length > JSON_MAX_BYTES)
        return refuse(why, "the header of %s is larger than the limit of %d MiB", file->path,
                      JSON_MAX_BYTES >> 20);
    file->data_start = LENGTH_SIZE + (int64_t)start.length;
    file->data_size = size - file->data_start;
    if (file->data_size < 0)
        return refuse(why, "%s is truncated within its header", file->path);
    reason name;
    reason_format(&name, "the header of %s", file->path);
    char *text = malloc(start.length + 1);
    if (text && pread(file->descriptor, text, start.length, LENGTH_SIZE) == (ssize_t)start.length)
        file->entries = json_read_text(text, start.length, name.text, why);
    else
        reason_format(why, "cannot read %s", name.text);
    free(text);
    return file->entries;
}

bool safetensors_open(safetensors *file, const char *path, reason *why) {
    int64_t size = 0;
    *file = (safetensors){.path = path, .descriptor = file_open(path, &size, why)};
    if (file->descriptor < 0 || !read_header(file, size, why)) {
        safetensors_close(file);
        return false;
    }
    json_t *metadata = json_object_get(file->entries, METADATA_KEY);
    file->metadata = json_is_object(metadata) ? json_incref(metadata) : NULL;
    json_object_del(file->entries, METADATA_KEY);
    return true;
}

void safetensors_close(safetensors *file) {
    if (file->path && file->descriptor >= 0)
        close(file->descriptor);
    json_decref(file->entries);
    json_decref(file->metadata);
    *file = (safetensors){0};
}

static bool read_type(array *a, const char *code, reason *why) {
    for (array_type type = 0; type < ARRAY_TYPES; type++)
        if (!strcmp(codes[type], code)) {
            a->type = type;
            return true;
        }
    return refuse(why, "%s holds '%s', not integers or floats of 16 to 64 bits", a->name, code);
}

static bool map_entry(const safetensors *file, json_t *entry, array *a, reason *why) {
    const char *code;
    json_t *shape, *first, *last;
    if (json_unpack(entry, "{s:s, s:o, s:[oo!]}", "dtype", &code, "shape", &shape, "data_offsets",
                    &first, &last) ||
        !json_is_array(shape) || !json_is_whole(first) || !json_is_whole(last))
        return refuse(why, "%s has a malformed header entry", a->name);
    if (!read_type(a, code, why))
        return false;
    for (size_t axis = 0; axis < json_array_size(shape); axis++) {
        const json_t *length = json_array_get(shape, axis);
        if (!array_add_axis(a, json_is_number(length) ? json_number_value(length) : -1, why))
            return false;
    }
    array_set_dense_strides(a);
    const int64_t begin = (int64_t)json_number_value(first), end = (int64_t)json_number_value(last);
    if (begin < 0 || end < begin || end > file->data_size)
        return refuse(why, "%s lies outside the file, which is truncated or damaged", a->name);
    return array_check_bytes(a, end - begin, why) &&
           array_map(a, file->descriptor, file->data_start + begin, false, why);
}

bool safetensors_array(const safetensors *file, const char *name, array *a, reason *why) {
    *a = (array){0};
    name = choose_name(file->path, file->entries, name, why);
    if (name && array_set_name(a, file->path, name, why) &&
        map_entry(file, json_object_get(file->entries, name), a, why))
        return true;
    array_close(a);
    return false;
}

/* ---- Writing ---- */

/* The format allows no gaps, so the widest types go first to keep every tensor aligned. */
enum { WIDEST = 8 };

static json_t *entry_json(const array *a, json_int_t begin, json_int_t end) {
    return json_pack("{s:s, s:o, s:[II]}", "dtype", codes[a->type], "shape", array_shape_json(a),
                     "data_offsets", begin, end);
}

bool safetensors_write_header(FILE *out, const array arrays[], size_t count, json_t *metadata,
                              reason *why) {
    json_t *header = json_pack("{s:O*}", METADATA_KEY, metadata);
    int64_t end = 0;
    for (int width = WIDEST; width; width /= 2)
        for (const array *a = arrays; a < arrays + count; a++) {
            if (array_type_size(a->type) != width)
                continue;
            const int64_t begin = end;
            end += array_bytes(a);
            json_object_set_new(header, a->name, entry_json(a, begin, end));
        }
    const bool named = json_object_size(header) == count + (metadata != NULL);
    char *text = named ? json_dumps(header, JSON_COMPACT) : NULL;
    json_decref(header);
    if (!text)
        return refuse(why, "the tensors' names must be distinct, and in UTF-8");
    const uint64_t length =
        (LENGTH_SIZE + strlen(text) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT - LENGTH_SIZE;
    fwrite(&length, LENGTH_SIZE, 1, out);
    fprintf(out, "%-*s", (int)length, text);
    free(text);
    return true;
}

static void write_elements(FILE *out, const array *a) {
    const int64_t count = array_count(a), size = array_type_size(a->type);
    const bool dense_rows = a->rank && a->stride[a->rank - 1] == 1;
    const int64_t run = array_is_dense(a) ? count : dense_rows ? a->shape[a->rank - 1] : 1;
    for (int64_t i = 0; i < count && !ferror(out); i += run)
        fwrite((const char *)a->data + array_offset(a, i) * size, size, run, out);
}

bool safetensors_save(const char *path, const array arrays[], size_t count, json_t *metadata,
                      reason *why) {
    output out;
    if (!output_open(&out, path, why))
        return false;
    if (!safetensors_write_header(out.stream, arrays, count, metadata, why)) {
        output_discard(&out);
        return false;
    }
    for (int width = WIDEST; width; width /= 2)
        for (const array *a = arrays; a < arrays + count; a++)
            if (array_type_size(a->type) == width)
                write_elements(out.stream, a);
    return output_commit(&out, why);
}
