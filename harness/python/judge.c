/* verify, identify and compare. */
#include "python/binding.h"

#include "verify/verify.h"

typedef enum { VERIFY, IDENTIFY, COMPARE, JOBS } job;

static const struct {
    const char *name, *operands[2];
    const option_row *tables[4];
    answer_printer *print;
} jobs[JOBS] = {
    {"verify",
     {"before", "after"},
     {verify_options, placement_options, rope_options},
     verify_print},
    {"identify", {"before", "after"}, {placement_options}, identify_print},
    {"compare", {"a", "b"}, {compare_options, placement_options, rope_options}, compare_print}};

static PyObject *judge(job j, const char *text, const description_arrays *arrays, const array *a,
                       const array *b, const array *input) {
    json_t *options = options_from_text(text, jobs[j].tables);
    if (!options)
        return NULL;
    reason why;
    PyThreadState *state = PyEval_SaveThread();
    json_t *answer = j == VERIFY     ? verify_arrays(a, b, options, arrays, &why)
                     : j == IDENTIFY ? identify_arrays(a, b, options, arrays, &why)
                                     : compare_arrays(a, b, input, options, arrays, &why);
    PyEval_RestoreThread(state);
    json_decref(options);
    return answer_to_python(answer, jobs[j].print, &why);
}

PyObject *core_judge(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name, *text;
    PyObject *sources, *a_source, *b_source, *input_source, *result = NULL;
    if (!PyArg_ParseTuple(arguments, "ssOOOO", &name, &text, &sources, &a_source, &b_source,
                          &input_source))
        return NULL;
    job j = VERIFY;
    while (j < COMPARE && strcmp(name, jobs[j].name) != 0)
        j++;
    loans held = {0};
    description_arrays arrays;
    const array *a, *b, *input;
    if (borrow_description_arrays(&held, sources, &arrays) &&
        borrow(&held, a_source, jobs[j].operands[0], TO_READ, &a) &&
        borrow(&held, b_source, jobs[j].operands[1], TO_READ, &b) &&
        borrow(&held, input_source, "input", TO_READ, &input))
        result = judge(j, text, &arrays, a, b, input);
    give_back(&held);
    return result;
}

PyObject *core_verify_dump(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *path, *text;
    if (!PyArg_ParseTuple(arguments, "ys", &path, &text))
        return NULL;
    json_t *options = options_from_text(text, jobs[VERIFY].tables);
    if (!options)
        return NULL;
    reason why;
    PyThreadState *state = PyEval_SaveThread();
    json_t *answer = verify_dump(path, options, &why);
    PyEval_RestoreThread(state);
    json_decref(options);
    return answer_to_python(answer, verify_print, &why);
}
