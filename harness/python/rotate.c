/* apply and attention, described afresh in each call. */
#include "python/rotate.h"

#include "io/implementation.h"

/* Below this many elements, a rotation costs less than giving up the GIL can. */
enum { GIL_ELEMENTS = 1 << 15 };

const option_row *const rotation_tables[] = {implementation_options, placement_options,
                                             rope_options, NULL};

/* Packed heads are counted for q. k has as many as fit, and v has k's. */
static bool view_with_heads(const layout *l, const array *a, int64_t heads, ropelab_tensor *view,
                            reason *why) {
    layout own = *l;
    own.heads = l->heads ? heads : 0;
    return layout_view(&own, a, view, why);
}

bool view_like_q(const layout *l, const array *a, const ropelab_tensor *q, ropelab_tensor *view,
                 reason *why) {
    const int64_t width = q->shape[ROPELAB_CHANNEL];
    return !a ||
           view_with_heads(l, a, width && a->rank ? a->shape[a->rank - 1] / width : 1, view, why);
}

bool view_output(const layout *l, const array *in, const array *out, const ropelab_tensor *q,
                 ropelab_tensor *view, reason *why) {
    if (in && !(out && array_same_shape(in, out) && in->type == out->type))
        return refuse(why, "the output must be %s %s, as its input is", array_type_name(in->type),
                      array_shape_text(in).text);
    return view_like_q(l, out, q, view, why);
}

PyThreadState *release_gil_for(const ropelab_tensor *t) {
    const int64_t *n = t->shape;
    return n[0] * n[1] * n[2] * n[3] >= GIL_ELEMENTS ? PyEval_SaveThread() : NULL;
}

void restore_gil(PyThreadState *state) {
    if (state)
        PyEval_RestoreThread(state);
}

typedef struct {
    loans held;
    description described;
    ropelab_call call;
    const array *q;
} described_call;

/* Whether or not it succeeds, end with described_call_free. */
static bool describe_call(described_call *c, const char *text, PyObject *sources, PyObject *q) {
    description_arrays arrays;
    reason why;
    if (!borrow_description_arrays(&c->held, sources, &arrays) ||
        !borrow(&c->held, q, "the input", TO_READ, &c->q))
        return false;
    json_t *options = options_from_text(text, rotation_tables);
    if (!options)
        return false;
    bool ok = description_resolve(&c->described, options, &arrays, c->q, &why);
    if (ok) {
        c->call = description_call(&c->described);
        c->call.q = c->described.view;
        ok = implementation_read(&c->call, options, &why);
    }
    json_decref(options);
    return ok || raise_reason(&why);
}

static PyObject *described_call_free(described_call *c, PyObject *result) {
    if (c->described.plan)
        description_free(&c->described);
    give_back(&c->held);
    return result;
}

PyObject *core_apply(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *text;
    PyObject *sources, *x_source, *out_source;
    described_call c = {0};
    const array *out;
    reason why;
    if (!PyArg_ParseTuple(arguments, "sOOO", &text, &sources, &x_source, &out_source) ||
        !describe_call(&c, text, sources, x_source) ||
        !borrow(&c.held, out_source, "out", TO_WRITE, &out))
        return described_call_free(&c, NULL);
    if (!view_output(&c.described.layout, c.q, out, &c.call.q, &c.call.q_out, &why))
        return described_call_free(&c, raise_reason(&why));
    PyThreadState *state = release_gil_for(&c.call.q);
    const bool ok = succeeded(ropelab_blas_apply(&c.call), &why);
    restore_gil(state);
    return described_call_free(&c, ok ? Py_NewRef(Py_None) : raise_reason(&why));
}

/* Returns what `allocate(shape)` made: a pair of the result and a dense view of it. */
PyObject *core_attention(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *text;
    PyObject *sources, *q_source, *k_source, *v_source, *allocate;
    int causal;
    described_call c = {0};
    const array *k, *v, *out;
    reason why;
    if (!PyArg_ParseTuple(arguments, "sOOOOpO", &text, &sources, &q_source, &k_source, &v_source,
                          &causal, &allocate) ||
        !describe_call(&c, text, sources, q_source) ||
        !borrow(&c.held, k_source, "k", TO_READ, &k) ||
        !borrow(&c.held, v_source, "v", TO_READ, &v))
        return described_call_free(&c, NULL);
    ropelab_attention_call call = {.rope = c.call, .causal = causal};
    const layout *l = &c.described.layout;
    if (!view_like_q(l, k, &call.rope.q, &call.rope.k, &why) ||
        !view_with_heads(l, v, call.rope.k.shape[ROPELAB_HEAD], &call.v, &why))
        return described_call_free(&c, raise_reason(&why));

    const int64_t *n = call.rope.q.shape;
    const int64_t shape[] = {n[ROPELAB_BATCH], n[ROPELAB_TOKEN],
                             n[ROPELAB_HEAD] * call.v.shape[ROPELAB_CHANNEL]};
    PyObject *made = PyObject_CallFunction(allocate, "(N)", tuple_of(shape, 3));
    PyObject *view = made ? PyTuple_GetItem(made, 1) : NULL;
    bool ok = view && borrow(&c.held, view, "out", TO_WRITE, &out);
    if (ok) {
        call.out = out->data;
        PyThreadState *state = PyEval_SaveThread();
        const ropelab_status status = ropelab_attention(&call);
        restore_gil(state);
        ok = succeeded(status, &why) || raise_reason(&why);
    }
    if (!ok)
        Py_CLEAR(made);
    return described_call_free(&c, made);
}
