/* NumPy's .npy: a magic string, a version, a length, a Python dict literal, then the elements. */
#include "io/formats.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_SIZE = sizeof magic - 1, ALIGNMENT = 64 };

/* NumPy has no code for bf16: ml_dtypes' arrays are saved as two opaque bytes. */
static const char *const codes[ARRAY_TYPES] = {
    [ARRAY_F64] = "f8", [ARRAY_F32] = "f4", [ARRAY_F16] = "f2", [ARRAY_BF16] = "V2",
    [ARRAY_I8] = "i1",  [ARRAY_I16] = "i2", [ARRAY_I32] = "i4", [ARRAY_I64] = "i8",
    [ARRAY_U8] = "u1",  [ARRAY_U16] = "u2", [ARRAY_U32] = "u4", [ARRAY_U64] = "u8",
};

typedef struct {
    const char *at, *end;
} cursor;

/* Skips white space, and then `token` if it comes next. */
static bool take(cursor *c, const char *token) {
    while (c->at < c->end && isspace((unsigned char)*c->at))
        c->at++;
    const size_t length = strlen(token);
    const bool found = (size_t)(c->end - c->at) >= length && !memcmp(c->at, token, length);
    c->at += found ? length : 0;
    return found;
}

enum { WORD_SIZE = 32 };

static bool take_string(cursor *c, char word[WORD_SIZE]) {
    if (!take(c, "'") && !take(c, "\""))
        return false;
    const char *close = memchr(c->at, c->at[-1], c->end - c->at);
    if (!close || close - c->at >= WORD_SIZE)
        return false;
    snprintf(word, WORD_SIZE, "%.*s", (int)(close - c->at), c->at);
    c->at = close + 1;
    return true;
}

static bool malformed(const array *a, reason *why) {
    return refuse(why, "%s has a malformed .npy header", a->name);
}

static bool take_type(cursor *c, array *a, bool *swapped, reason *why) {
    char word[WORD_SIZE] = "records";
    if (!take(c, "[") && !take_string(c, word))
        return malformed(a, why);
    *swapped = *word == '>';
    for (array_type type = 0; type < ARRAY_TYPES; type++)
        if (!strcmp(codes[type], word + strspn(word, "<>|="))) {
            a->type = type;
            return true;
        }
    return refuse(why, "%s holds '%s', not integers or floats of 16 to 64 bits", a->name, word);
}

static bool take_shape(cursor *c, array *a, reason *why) {
    if (!take(c, "("))
        return malformed(a, why);
    for (bool more = true; !take(c, ")"); more = take(c, ",")) {
        const char *start = c->at;
        double length = 0;
        for (; c->at < c->end && isdigit((unsigned char)*c->at); c->at++)
            length = 10 * length + (*c->at - '0');
        if (!more || c->at == start)
            return malformed(a, why);
        if (!array_add_axis(a, length, why))
            return false;
        take(c, "L"); /* Python 2's long */
    }
    return true;
}

static void set_fortran_strides(array *a) {
    for (int axis = 0; axis < a->rank; axis++)
        a->stride[axis] = axis ? a->stride[axis - 1] * a->shape[axis - 1] : 1;
}

static bool take_dict(cursor *c, array *a, bool *swapped, reason *why) {
    bool typed = false, shaped = false, ordered = false, fortran = false;
    for (int entry = 0; entry < 3; entry++) {
        char key[WORD_SIZE];
        if (!take(c, entry ? "," : "{") || !take_string(c, key) || !take(c, ":"))
            return malformed(a, why);
        if (!strcmp(key, "descr")) {
            typed = take_type(c, a, swapped, why);
            if (!typed)
                return false;
        } else if (!strcmp(key, "shape")) {
            shaped = take_shape(c, a, why);
            if (!shaped)
                return false;
        } else if (!strcmp(key, "fortran_order")) {
            fortran = take(c, "True");
            ordered = fortran || take(c, "False");
        }
    }
    take(c, ",");
    if (!typed || !shaped || !ordered || !take(c, "}"))
        return malformed(a, why);
    (fortran ? set_fortran_strides : array_set_dense_strides)(a);
    return true;
}

bool npy_parse(array *a, npy_header *header, const char *bytes, size_t size, int64_t file_size,
               reason *why) {
    if (size < MAGIC_SIZE + 6 || memcmp(bytes, magic, MAGIC_SIZE) != 0)
        return refuse(why, "%s is not a .npy file", a->name);
    const int version = (unsigned char)bytes[MAGIC_SIZE];
    if (version < 1 || version > 3)
        return refuse(why, "%s is .npy version %d; 1 to 3 are known", a->name, version);
    uint32_t length = 0;
    const size_t length_size = version == 1 ? 2 : 4, start = MAGIC_SIZE + 2 + length_size;
    memcpy(&length, bytes + MAGIC_SIZE + 2, length_size);
    if (start + length > NPY_MAX_HEADER)
        return refuse(why, "the header of %s is larger than the limit of %d KiB", a->name,
                      NPY_MAX_HEADER >> 10);
    if (start + length > size)
        return refuse(why, "%s is truncated within its header", a->name);
    header->data_start = (int64_t)(start + length);
    cursor c = {bytes + start, bytes + start + length};
    return take_dict(&c, a, &header->swapped, why) &&
           array_check_bytes(a, file_size - header->data_start, why);
}

static bool npy_map(array *a, int descriptor, int64_t file_size, reason *why) {
    char bytes[NPY_MAX_HEADER];
    const ssize_t size = pread(descriptor, bytes, sizeof bytes, 0);
    if (size < 0)
        return refuse(why, "cannot read %s: %s", a->name, strerror(errno));
    npy_header header;
    return npy_parse(a, &header, bytes, size, file_size, why) &&
           array_map(a, descriptor, header.data_start, header.swapped, why);
}

bool npy_open(array *a, const char *path, reason *why) {
    int64_t size;
    const int descriptor = file_open(path, &size, why);
    if (descriptor < 0)
        return false;
    const bool done = array_set_name(a, path, NULL, why) && npy_map(a, descriptor, size, why);
    close(descriptor);
    return done;
}

void npy_write_header(FILE *out, const array *a) {
    const shape_text shape = array_shape_text(a);
    char dict[sizeof shape + 64];
    const int length = snprintf(
        dict, sizeof dict, "{'descr': '<%s', 'fortran_order': False, 'shape': (%.*s%s), }",
        codes[a->type], (int)strlen(shape.text) - 2, shape.text + 1, a->rank == 1 ? "," : "");
    const int start = MAGIC_SIZE + 4;
    const int padded = (start + length + ALIGNMENT) / ALIGNMENT * ALIGNMENT - start;
    fprintf(out, "%s%c%c%c%c%-*s\n", magic, 1, 0, padded & 0xff, padded >> 8, padded - 1, dict);
}
