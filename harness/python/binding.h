/* ropelab._core: what its files share. A function that fails has raised a Python exception. */
#ifndef ROPELAB_PYTHON_BINDING_H
#define ROPELAB_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "io/description.h"

/* Raises the reason as a ValueError, and returns NULL. */
PyObject *raise_reason(const reason *why);

/* Options from JSON text, checked against `tables`. */
json_t *options_from_text(const char *text, const option_row *const tables[]);

/* ---- Python's arrays, seen in place ---- */

/* Call once, on import. */
bool arrays_start(void);

enum { LOANS_MAX = 8 }; /* attention: q, k, v, its output and the four description_arrays */

/* The arrays that one call borrows. Start with count = 0. */
typedef struct {
    int count;
    array arrays[LOANS_MAX];
    Py_buffer buffers[LOANS_MAX];
} loans;

typedef enum { TO_READ, TO_WRITE } access_kind;

/* Views a buffer or a DLPack capsule, which the caller keeps alive. None gives *a = NULL. */
bool borrow(loans *held, PyObject *source, const char *name, access_kind access, const array **a);

/* The same for a tuple of positions, cos, sin and frequencies. */
bool borrow_description_arrays(loans *held, PyObject *sources, description_arrays *arrays);

void give_back(loans *held);

PyObject *tuple_of(const int64_t *values, int count);

/* ---- Answers ---- */

typedef void answer_printer(const json_t *answer, FILE *out);

/* (JSON, text) for a room's answer, which it frees; or the reason, raised, if that is NULL. */
PyObject *answer_to_python(json_t *answer, answer_printer *print, const reason *why);

/* ---- The module's functions; ropelab/_core.pyi has their signatures ---- */

typedef PyObject *core_function(PyObject *module, PyObject *arguments);
core_function core_describe, core_save_tensors, core_save_result;
core_function core_apply, core_attention, core_prepare, core_angles, core_rotate;
core_function core_judge, core_verify_dump, core_check;

#endif
