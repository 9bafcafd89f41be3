/* The module, and what crosses its edge as text: options in, answers and reasons out. */
#include "python/binding.h"

#include "io/json.h"
#include "io/result.h"

static PyObject *string_from(const char *bytes) {
    return PyUnicode_DecodeUTF8(bytes, (Py_ssize_t)strlen(bytes), "replace");
}

PyObject *raise_reason(const reason *why) {
    return PyErr_Format(PyExc_ValueError, "%s", why->text);
}

json_t *options_from_text(const char *text, const option_row *const tables[]) {
    reason why;
    json_t *options = json_read_text(text, strlen(text), "the keywords", &why);
    if (options && options_check(options, tables, &why))
        return options;
    json_decref(options);
    raise_reason(&why);
    return NULL;
}

PyObject *answer_to_python(json_t *answer, answer_printer *print, const reason *why) {
    if (!answer)
        return raise_reason(why);
    char *json = json_dumps(answer, 0), *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (out)
        print(answer, out);
    PyObject *result = out && fclose(out) == 0 && json
                           ? Py_BuildValue("sN", json, string_from(text))
                           : PyErr_NoMemory();
    free(text);
    free(json);
    json_decref(answer);
    return result;
}

static PyObject *saved(bool ok, const reason *why) {
    return ok ? Py_NewRef(Py_None) : PyErr_Format(PyExc_OSError, "%s", why->text);
}

PyObject *core_save_result(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *path, *text;
    if (!PyArg_ParseTuple(arguments, "ys", &path, &text))
        return NULL;
    reason why;
    json_t *result = json_loads(text, 0, NULL);
    const bool ok = result_validate(result, &why) && result_save(path, result, &why);
    json_decref(result);
    return saved(ok, &why);
}

/* The dictionary's values are capsules, which need no buffer to be held. */
static bool view_all(PyObject *tensors, array *arrays) {
    PyObject *key, *source;
    for (Py_ssize_t at = 0; PyDict_Next(tensors, &at, &key, &source); arrays++) {
        loans held = {0};
        const array *a;
        const char *name = PyUnicode_AsUTF8(key);
        const bool ok = name && borrow(&held, source, name, TO_READ, &a);
        if (ok)
            *arrays = *a;
        give_back(&held);
        if (!ok)
            return false;
    }
    return true;
}

PyObject *core_save_tensors(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *path, *key, *value;
    PyObject *tensors, *result = NULL;
    if (!PyArg_ParseTuple(arguments, "yO!ss", &path, &PyDict_Type, &tensors, &key, &value))
        return NULL;
    const size_t count = PyDict_Size(tensors);
    array *arrays = calloc(count + 1, sizeof *arrays);
    json_t *metadata = json_pack("{ss}", key, value);
    reason why;
    if (!arrays || !metadata)
        PyErr_NoMemory();
    else if (view_all(tensors, arrays))
        result = saved(safetensors_save(path, arrays, count, metadata, &why), &why);
    json_decref(metadata);
    free(arrays);
    return result;
}

#define FUNCTION(name) \
    { #name, core_##name, METH_VARARGS, NULL }

PyMODINIT_FUNC PyInit__core(void) {
    static PyMethodDef functions[] = {
        FUNCTION(describe),  FUNCTION(save_tensors), FUNCTION(save_result), FUNCTION(apply),
        FUNCTION(attention), FUNCTION(prepare),      FUNCTION(angles),      FUNCTION(rotate),
        FUNCTION(judge),     FUNCTION(verify_dump),  FUNCTION(check),       {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "ropelab._core",
                                     .m_methods = functions};
    PyObject *module = arrays_start() ? PyModule_Create(&definition) : NULL;
    if (module && PyModule_AddStringConstant(module, "version", ropelab_version()) != 0)
        Py_CLEAR(module);
    return module;
}
