/* A description resolved once, and angles computed once, each held in a capsule. */
#include "python/rotate.h"

#include "io/implementation.h"
#include "io/implied.h"

#include <math.h>
#include <pthread.h>

static const char ROPE[] = "ropelab.Rope", ANGLES[] = "ropelab.Angles";

typedef struct {
    description described;
    ropelab_call implementation; /* form, isa, recipe and threads */
    pthread_mutex_t lock;        /* held in a call if the plan follows the sequence length */
} rope;

typedef struct {
    ropelab_tables tables;
    PyObject *maker; /* the capsule of the rope that they belong to */
    int64_t batches, tokens;
    _Alignas(64) char storage[]; /* the kernels copy tables that straddle cache lines */
} angles;

static void rope_destroy(PyObject *capsule) {
    rope *r = PyCapsule_GetPointer(capsule, ROPE);
    description_free(&r->described);
    free(r);
}

static void angles_destroy(PyObject *capsule) {
    angles *a = PyCapsule_GetPointer(capsule, ANGLES);
    Py_DECREF(a->maker);
    free(a);
}

static PyObject *rope_new(const json_t *options, const description_arrays *arrays,
                          int64_t head_dim) {
    reason why;
    rope *r = malloc(sizeof *r);
    if (!r)
        return PyErr_NoMemory();
    *r = (rope){.lock = PTHREAD_MUTEX_INITIALIZER};
    if (implementation_read(&r->implementation, options, &why) &&
        description_for_head(&r->described, options, arrays, head_dim, &why))
        return PyCapsule_New(r, ROPE, rope_destroy);
    free(r);
    return raise_reason(&why);
}

PyObject *core_prepare(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *text;
    PyObject *sources, *result = NULL;
    long long head_dim;
    loans held = {0};
    description_arrays arrays;
    if (PyArg_ParseTuple(arguments, "sOL", &text, &sources, &head_dim) &&
        borrow_description_arrays(&held, sources, &arrays)) {
        json_t *options = options_from_text(text, rotation_tables);
        result = options ? rope_new(options, &arrays, head_dim) : NULL;
        json_decref(options);
    }
    give_back(&held);
    return result;
}

/* Fills in the call's plan and positions, then rotates or, given `tables`, computes those. */
static bool run_at(rope *r, ropelab_call *call, const array *values, double offset,
                   ropelab_tables *tables, int64_t batches, reason *why) {
    position_set positions;
    if (values && offset != 0)
        return refuse(why, "give an offset or positions, not both");
    if (!positions_resolve(&positions, values, offset, &call->q, why))
        return false;
    PyThreadState *state = release_gil_for(&call->q);
    if (r->described.follows_length)
        pthread_mutex_lock(&r->lock);
    bool ok = call->tables.cos || description_follow(&r->described, &positions, why);
    call->plan = r->described.plan;
    call->positions = positions.at;
    ok =
        ok && succeeded(tables ? ropelab_prepare(call->plan, &positions.at, batches,
                                                 call->q.shape[ROPELAB_TOKEN], call->recipe, tables)
                               : ropelab_blas_apply(call),
                        why);
    if (r->described.follows_length)
        pthread_mutex_unlock(&r->lock);
    restore_gil(state);
    positions_free(&positions);
    return ok;
}

static PyObject *angles_new(PyObject *maker, rope *r, const array *x, const array *positions,
                            double offset) {
    reason why;
    ropelab_call call = r->implementation;
    if (!layout_view(&r->described.layout, x, &call.q, &why))
        return raise_reason(&why);
    const int64_t batches =
        positions && positions->rank > 1 ? positions->shape[positions->rank - 2] : 1;
    const int64_t tokens = call.q.shape[ROPELAB_TOKEN], pairs = r->described.spec.rotary_dim / 2;
    const ropelab_dtype dtype = working_dtype(call.q.dtype);
    const double lines =
        ceil((double)batches * (double)tokens * (double)pairs * ropelab_dtype_size(dtype) / 64);
    const size_t bytes = lines < 0x1p44 ? 64 * (size_t)lines : 0;
    angles *a = lines < 0x1p44 ? aligned_alloc(64, sizeof *a + 2 * bytes) : NULL;
    if (!a)
        return PyErr_NoMemory();
    *a = (angles){.batches = batches, .tokens = tokens};
    a->tables = (ropelab_tables){a->storage, a->storage + bytes, .dtype = dtype};
    if (run_at(r, &call, positions, offset, &a->tables, batches, &why)) {
        a->maker = Py_NewRef(maker);
        return PyCapsule_New(a, ANGLES, angles_destroy);
    }
    free(a);
    return raise_reason(&why);
}

PyObject *core_angles(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule, *x_source, *positions_source, *result = NULL;
    double offset;
    if (!PyArg_ParseTuple(arguments, "OOOd", &capsule, &x_source, &positions_source, &offset))
        return NULL;
    rope *r = PyCapsule_GetPointer(capsule, ROPE);
    loans held = {0};
    const array *x, *positions;
    if (r && borrow(&held, x_source, "the input", TO_READ, &x) &&
        borrow(&held, positions_source, "positions", TO_READ, &positions))
        result = angles_new(capsule, r, x, positions, offset);
    give_back(&held);
    return result;
}

static bool use_angles(const rope *r, const angles *a, ropelab_call *call, reason *why) {
    const int64_t *n = call->q.shape;
    if (PyCapsule_GetPointer(a->maker, ROPE) != r)
        return refuse(why, "the angles belong to another Rope");
    if (a->tokens != n[ROPELAB_TOKEN] || (a->batches != 1 && a->batches != n[ROPELAB_BATCH]))
        return refuse(why, "the angles are for %lld batch rows of %lld tokens",
                      (long long)a->batches, (long long)a->tokens);
    if (call->q.dtype == ROPELAB_F64 && a->tables.dtype != ROPELAB_F64)
        return refuse(why, "an f64 tensor needs angles that were prepared for one");
    call->tables = a->tables;
    return true;
}

enum { Q, Q_OUT, K, K_OUT, POSITIONS, OPERANDS };

static bool rotate(rope *r, const array *const x[OPERANDS], double offset, const angles *a,
                   bool backward, reason *why) {
    const layout *l = &r->described.layout;
    ropelab_call call = r->implementation;
    call.backward = backward != r->described.backward;
    if (a && (x[POSITIONS] || offset != 0))
        return refuse(why, "angles already hold their positions: give no offset or positions");
    return layout_view(l, x[Q], &call.q, why) && view_like_q(l, x[K], &call.q, &call.k, why) &&
           view_output(l, x[Q], x[Q_OUT], &call.q, &call.q_out, why) &&
           view_output(l, x[K], x[K_OUT], &call.q, &call.k_out, why) &&
           (!a || use_angles(r, a, &call, why)) &&
           run_at(r, &call, x[POSITIONS], offset, NULL, 0, why);
}

PyObject *core_rotate(PyObject *Py_UNUSED(module), PyObject *arguments) {
    static const char *const names[OPERANDS] = {"the input", "out", "k", "k's out", "positions"};
    PyObject *capsule, *sources[OPERANDS], *angles_capsule;
    double offset;
    int backward;
    if (!PyArg_ParseTuple(arguments, "OOOOOOdOp", &capsule, &sources[Q], &sources[Q_OUT],
                          &sources[K], &sources[K_OUT], &sources[POSITIONS], &offset,
                          &angles_capsule, &backward))
        return NULL;
    rope *r = PyCapsule_GetPointer(capsule, ROPE);
    const angles *a =
        angles_capsule == Py_None ? NULL : PyCapsule_GetPointer(angles_capsule, ANGLES);
    loans held;
    held.count = 0;
    const array *x[OPERANDS];
    reason why;
    bool ok = !PyErr_Occurred();
    for (int i = 0; ok && i < OPERANDS; i++)
        ok = borrow(&held, sources[i], names[i], i == Q_OUT || i == K_OUT ? TO_WRITE : TO_READ,
                    &x[i]);
    ok = ok && (rotate(r, x, offset, a, backward, &why) || raise_reason(&why));
    give_back(&held);
    return ok ? Py_NewRef(Py_None) : NULL;
}
