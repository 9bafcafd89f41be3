/* NumPy's arrays, by the buffer protocol, and everyone else's, by DLPack, as the harness's. */
#include "python/binding.h"

#include <dlpack/dlpack.h>

static const char WRONG_TYPE[] =
    "must hold f64, f32, f16, bf16 or integers, in this machine's byte order";

/* ARRAY_TYPES if the harness has no such type. */
static array_type type_of(DLDataTypeCode kind, Py_ssize_t bytes) {
    static const array_type by_size[][4] = {
        [kDLInt] = {ARRAY_I8, ARRAY_I16, ARRAY_I32, ARRAY_I64},
        [kDLUInt] = {ARRAY_U8, ARRAY_U16, ARRAY_U32, ARRAY_U64},
        [kDLFloat] = {ARRAY_TYPES, ARRAY_F16, ARRAY_F32, ARRAY_F64},
        [kDLBfloat] = {ARRAY_TYPES, ARRAY_BF16, ARRAY_TYPES, ARRAY_TYPES}};
    if (kind <= kDLBfloat && kind != kDLOpaqueHandle)
        for (int i = 0; i < 4; i++)
            if (bytes == 1 << i)
                return by_size[kind][i];
    return ARRAY_TYPES;
}

/* The kind of number that a format of the struct module names, if it is in native byte order. */
static DLDataTypeCode kind_of(const char *format) {
    const char *letter = format + strspn(format, PY_LITTLE_ENDIAN ? "@=<" : "@=>");
    if (!letter[0] || letter[1])
        return kDLOpaqueHandle;
    return strchr("efd", *letter)      ? kDLFloat
           : strchr("bhilqn", *letter) ? kDLInt
           : strchr("BHILQN", *letter) ? kDLUInt
                                       : kDLOpaqueHandle;
}

static PyObject *dtype_attribute, *bfloat16;

bool arrays_start(void) {
    PyObject *ml_dtypes = PyImport_ImportModule("ml_dtypes");
    PyObject *zero = ml_dtypes ? PyObject_CallMethod(ml_dtypes, "bfloat16", "i", 0) : NULL;
    dtype_attribute = zero ? PyUnicode_InternFromString("dtype") : NULL;
    bfloat16 = dtype_attribute ? PyObject_GetAttr(zero, dtype_attribute) : NULL;
    Py_XDECREF(zero);
    Py_XDECREF(ml_dtypes);
    return bfloat16;
}

static bool holds_bfloat16(PyObject *source) {
    PyObject *dtype = PyObject_GetAttr(source, dtype_attribute);
    const bool found = dtype && Py_TYPE(dtype) == Py_TYPE(bfloat16) &&
                       PyObject_RichCompareBool(dtype, bfloat16, Py_EQ) == 1;
    Py_XDECREF(dtype);
    PyErr_Clear();
    return found;
}

static bool reject(const array *a, PyObject *exception, const char *problem) {
    PyErr_Format(exception, "%s %s", a->name, problem);
    return false;
}

static bool view_buffer(array *a, Py_buffer *buffer, PyObject *source, access_kind access) {
    /* No format names bfloat16, but NumPy exports it if none is asked for. */
    const bool brain = holds_bfloat16(source);
    if (PyObject_GetBuffer(source, buffer, brain ? PyBUF_STRIDES : PyBUF_RECORDS_RO) != 0)
        return reject(a, PyExc_TypeError, WRONG_TYPE);
    if (access == TO_WRITE && buffer->readonly)
        return reject(a, PyExc_ValueError, "is read-only");
    a->data = buffer->buf;
    a->type = brain ? ARRAY_BF16 : type_of(kind_of(buffer->format), buffer->itemsize);
    a->rank = buffer->ndim;
    for (int i = 0; i < a->rank && i < ARRAY_MAX_RANK && a->type != ARRAY_TYPES; i++) {
        a->shape[i] = buffer->shape[i];
        a->stride[i] = buffer->strides[i] / buffer->itemsize;
        if (a->shape[i] > 1 && buffer->strides[i] % buffer->itemsize)
            return reject(a, PyExc_ValueError, "has a stride that is no whole number of elements");
    }
    return true;
}

/* The capsule is not consumed, so its own destructor releases the tensor. */
static bool view_capsule(array *a, PyObject *capsule) {
    const DLManagedTensor *managed = PyCapsule_GetPointer(capsule, "dltensor");
    if (!managed)
        return false;
    const DLTensor *t = &managed->dl_tensor;
    if (t->device.device_type != kDLCPU && t->device.device_type != kDLCUDAHost)
        return reject(a, PyExc_ValueError, "is not in the host's memory");
    a->data = t->data ? (char *)t->data + t->byte_offset : NULL;
    a->type = type_of(t->dtype.code, t->dtype.lanes == 1 ? t->dtype.bits / 8 : 0);
    a->rank = t->ndim;
    if (a->rank <= ARRAY_MAX_RANK) {
        for (int i = 0; i < a->rank; i++) {
            a->shape[i] = t->shape[i];
            a->stride[i] = t->strides ? t->strides[i] : 0;
        }
        if (!t->strides)
            array_set_dense_strides(a);
    }
    return true;
}

bool borrow(loans *held, PyObject *source, const char *name, access_kind access, const array **to) {
    *to = NULL;
    if (source == Py_None)
        return true;
    array *a = &held->arrays[held->count];
    Py_buffer *buffer = &held->buffers[held->count++];
    *a = (array){.name = name};
    buffer->obj = NULL;
    if (!(PyCapsule_CheckExact(source) ? view_capsule(a, source)
                                       : view_buffer(a, buffer, source, access)))
        return false;
    if (a->type == ARRAY_TYPES)
        return reject(a, PyExc_TypeError, WRONG_TYPE);
    if (a->rank > ARRAY_MAX_RANK)
        return reject(a, PyExc_ValueError, "has more than " Py_STRINGIFY(ARRAY_MAX_RANK) " axes");
    if ((uintptr_t)a->data % array_type_size(a->type) && array_count(a) > 0)
        return reject(a, PyExc_ValueError, "is not aligned to its elements");
    *to = a;
    return true;
}

bool borrow_description_arrays(loans *held, PyObject *sources, description_arrays *arrays) {
    PyObject *positions, *cos, *sin, *frequencies;
    return PyArg_ParseTuple(sources, "OOOO", &positions, &cos, &sin, &frequencies) &&
           borrow(held, positions, "positions", TO_READ, &arrays->positions) &&
           borrow(held, cos, "cos", TO_READ, &arrays->cos) &&
           borrow(held, sin, "sin", TO_READ, &arrays->sin) &&
           borrow(held, frequencies, "frequencies", TO_READ, &arrays->frequencies);
}

void give_back(loans *held) {
    while (held->count > 0)
        PyBuffer_Release(&held->buffers[--held->count]);
}

PyObject *tuple_of(const int64_t *values, int count) {
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *item = PyLong_FromLongLong(values[i]);
        if (!item || PyTuple_SetItem(tuple, i, item) != 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}

PyObject *core_describe(PyObject *Py_UNUSED(module), PyObject *arguments) {
    loans held = {0};
    PyObject *source, *result = NULL;
    const array *a;
    if (PyArg_ParseTuple(arguments, "O", &source) && borrow(&held, source, "x", TO_READ, &a) && a)
        result = Py_BuildValue("Ns", tuple_of(a->shape, a->rank), array_type_name(a->type));
    give_back(&held);
    return result;
}
