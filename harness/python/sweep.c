/* The sweep of a Python callable. */
#include "python/binding.h"

#include "check/check.h"
#include "check/sweep.h"

/* None, or (first element, shape, strides) within the case's buffer. */
static PyObject *place_of(const sweep_case *next, const ropelab_tensor *t) {
    if (!t->data)
        Py_RETURN_NONE;
    const long long first = ((char *)t->data - (char *)next->buffer) / ropelab_dtype_size(t->dtype);
    return Py_BuildValue("LNN", first, tuple_of(t->shape, ROPELAB_RANK),
                         tuple_of(t->stride, ROPELAB_RANK));
}

/* The runner answers True, False for a skipped case, or the text of an exception. One that it lets
 * through, such as KeyboardInterrupt, stays raised and ends the sweep. */
static kernel_outcome outcome_of(PyObject *answer, reason *why) {
    if (answer == Py_True || answer == Py_False)
        return answer == Py_True ? KERNEL_DONE : KERNEL_SKIPPED;
    const char *text = answer ? PyUnicode_AsUTF8(answer) : NULL;
    reason_format(why, "%s", text ? text : "interrupted");
    return text ? KERNEL_FAILED : KERNEL_ABORTED;
}

/* Python gets copies, since the callable may keep references to what it is handed. */
static kernel_outcome run_case(void *runner, const sweep_case *next, reason *why) {
    const ropelab_call *call = &next->call;
    const Py_ssize_t bytes = next->elements * ropelab_dtype_size(call->q.dtype);
    const Py_ssize_t positions =
        next->axes * call->q.shape[ROPELAB_BATCH] * call->q.shape[ROPELAB_TOKEN];
    PyObject *memory = PyByteArray_FromStringAndSize(next->buffer, bytes);
    PyObject *answer = PyObject_CallFunction(
        runner, "Os(NN)(NN)y#iN", memory, ropelab_dtype_name(call->q.dtype),
        place_of(next, &call->q), place_of(next, &call->k), place_of(next, &call->q_out),
        place_of(next, &call->k_out), (const char *)call->positions.values,
        positions * (Py_ssize_t)sizeof(double), next->axes, PyBool_FromLong(call->backward));
    if (answer && PyByteArray_Size(memory) == bytes)
        memcpy(next->buffer, PyByteArray_AsString(memory), bytes);
    const kernel_outcome outcome = outcome_of(answer, why);
    Py_XDECREF(answer);
    Py_XDECREF(memory);
    return outcome;
}

PyObject *core_check(PyObject *Py_UNUSED(module), PyObject *arguments) {
    static const option_row *const tables[] = {sweep_options, placement_options, rope_options,
                                               NULL};
    const char *text;
    PyObject *runner;
    if (!PyArg_ParseTuple(arguments, "sO", &text, &runner))
        return NULL;
    json_t *options = options_from_text(text, tables);
    if (!options)
        return NULL;
    reason why;
    json_t *answer = sweep_callable(run_case, runner, options, &why);
    json_decref(options);
    return !answer && PyErr_Occurred() ? NULL : answer_to_python(answer, check_print, &why);
}
