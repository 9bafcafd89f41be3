#include "io/array.h"

#include "element.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>

static const struct {
    const char *name;
    int size;
} types[ARRAY_TYPES] = {
    [ARRAY_F64] = {"f64", 8},   [ARRAY_F32] = {"f32", 4}, [ARRAY_F16] = {"f16", 2},
    [ARRAY_BF16] = {"bf16", 2}, [ARRAY_I8] = {"i8", 1},   [ARRAY_I16] = {"i16", 2},
    [ARRAY_I32] = {"i32", 4},   [ARRAY_I64] = {"i64", 8}, [ARRAY_U8] = {"u8", 1},
    [ARRAY_U16] = {"u16", 2},   [ARRAY_U32] = {"u32", 4}, [ARRAY_U64] = {"u64", 8},
};

const char *array_type_name(array_type type) {
    return types[type].name;
}

int array_type_size(array_type type) {
    return types[type].size;
}

int64_t array_count(const array *a) {
    int64_t count = 1;
    for (int axis = 0; axis < a->rank; axis++)
        count *= a->shape[axis];
    return count;
}

int64_t array_bytes(const array *a) {
    return array_count(a) * array_type_size(a->type);
}

bool array_same_shape(const array *a, const array *b) {
    return a->rank == b->rank && !memcmp(a->shape, b->shape, a->rank * sizeof *a->shape);
}

void array_set_dense_strides(array *a) {
    int64_t stride = 1;
    for (int axis = a->rank - 1; axis >= 0; axis--) {
        a->stride[axis] = stride;
        stride *= a->shape[axis];
    }
}

bool array_is_dense(const array *a) {
    array dense = *a;
    array_set_dense_strides(&dense);
    for (int axis = 0; axis < a->rank; axis++)
        if (a->shape[axis] > 1 && a->stride[axis] != dense.stride[axis])
            return false;
    return true;
}

double array_value(const array *a, int64_t offset) {
    switch (a->type) {
    case ARRAY_I8:
        return ((const int8_t *)a->data)[offset];
    case ARRAY_I16:
        return ((const int16_t *)a->data)[offset];
    case ARRAY_I32:
        return ((const int32_t *)a->data)[offset];
    case ARRAY_I64:
        return (double)((const int64_t *)a->data)[offset];
    case ARRAY_U8:
        return ((const uint8_t *)a->data)[offset];
    case ARRAY_U16:
        return ((const uint16_t *)a->data)[offset];
    case ARRAY_U32:
        return ((const uint32_t *)a->data)[offset];
    case ARRAY_U64:
        return (double)((const uint64_t *)a->data)[offset];
    default:
        return element_get(a->data, (ropelab_dtype)a->type, offset);
    }
}

int64_t array_offset(const array *a, int64_t index) {
    int64_t offset = 0;
    for (int axis = a->rank - 1; axis >= 0; axis--) {
        offset += index % a->shape[axis] * a->stride[axis];
        index /= a->shape[axis];
    }
    return offset;
}

double *array_doubles(const array *a, reason *why) {
    const int64_t count = array_count(a);
    double *values = calloc(count + 1, sizeof *values);
    if (!values)
        reason_format(why, "out of memory for %s", a->name);
    for (int64_t i = 0; values && i < count; i++)
        values[i] = array_value(a, array_offset(a, i));
    return values;
}

shape_text array_shape_text(const array *a) {
    shape_text shape = {"["};
    size_t length = 1;
    for (int axis = 0; axis < a->rank; axis++)
        length += snprintf(shape.text + length, sizeof shape.text - length, "%s%" PRId64,
                           axis ? ", " : "", a->shape[axis]);
    shape.text[length] = ']';
    return shape;
}

json_t *array_shape_json(const array *a) {
    json_t *shape = json_array();
    for (int axis = 0; axis < a->rank; axis++)
        json_array_append_new(shape, json_integer(a->shape[axis]));
    return shape;
}

void array_close(array *a) {
    if (a->owned.mapping)
        munmap(a->owned.mapping, a->owned.size);
    free(a->owned.name);
    *a = (array){0};
}
