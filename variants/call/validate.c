#include "call/validate.h"

#include "call/overlap.h"
#include "spec/plan.h"
#include "status.h"

#include <stddef.h>

/* q or k with its output. The spans are empty if the tensors are. */
typedef struct {
    const ropelab_tensor *in, *out;
    span read, written;
} operand;

/*@ requires is_argument(call);
    assigns \nothing;
    ensures \result == \null ==> has_plan(call); */
static const char *choice_problem(const ropelab_call *call) {
    if (!call || !call->plan)
        return "the call or its plan is NULL";
    if ((unsigned)call->form >= ROPELAB_FORMS || (unsigned)call->isa >= ROPELAB_ISAS ||
        (unsigned)call->recipe >= ROPELAB_RECIPES || (unsigned)call->q.dtype >= ROPELAB_DTYPES)
        return "unknown form, ISA, recipe or dtype";
    return call->threads < 0 ? "the number of threads is negative" : NULL;
}

/*@ requires \valid_read(a) && \valid_read(b);
    assigns \nothing;
    ensures \result ==> same_shape(a, b); */
static inline bool shapes_agree(const ropelab_tensor *a, const ropelab_tensor *b) {
    return a->shape[0] == b->shape[0] && a->shape[1] == b->shape[1] && a->shape[2] == b->shape[2] &&
           a->shape[3] == b->shape[3];
}

/*@ requires has_plan(call) && IS_OPERAND(x);
    assigns x->read, x->written;
    ensures \result == \null ==> fits_call(call, x->out, x->in); */
static inline const char *operand_problem(const ropelab_call *call, operand *x) {
    const int64_t *shape = x->in->shape;
    if (shape[ROPELAB_BATCH] < 0 || shape[ROPELAB_HEAD] < 0 || shape[ROPELAB_TOKEN] < 0)
        return "a tensor has a negative size, or came from an unknown layout";
    if (shape[ROPELAB_CHANNEL] != call->plan->head_dim)
        return "a tensor's channels differ from the plan's head size";
    if (shape[ROPELAB_BATCH] != call->q.shape[ROPELAB_BATCH] ||
        shape[ROPELAB_TOKEN] != call->q.shape[ROPELAB_TOKEN])
        return "q and k differ in batch rows or tokens";
    if (!shapes_agree(x->out, x->in))
        return "an output's shape differs from its input's";
    if (x->in->dtype != call->q.dtype || x->out->dtype != call->q.dtype)
        return "the tensors differ in dtype";
    if (tensor_is_empty(x->in))
        return NULL;
    if (!x->in->data || !x->out->data)
        return "a tensor's data is NULL";
    if (((uintptr_t)x->in->data | (uintptr_t)x->out->data) & (dtype_size(x->in->dtype) - 1))
        return "a tensor is not aligned to its dtype";
    if (!tensor_span(x->in, &x->read) || !tensor_span(x->out, &x->written))
        return "a tensor is too large to address";
    return NULL;
}

/*@ requires IS_OPERAND(x);
    assigns \nothing; */
static inline bool is_in_place(const operand *x) {
    /*@ loop invariant 0 <= axis <= ROPELAB_RANK;
        loop assigns axis;
        loop variant ROPELAB_RANK - axis; */
    for (int axis = 0; axis < ROPELAB_RANK; axis++)
        if (x->in->stride[axis] != x->out->stride[axis] && x->in->shape[axis] > 1)
            return false;
    return x->in->data == x->out->data;
}

/*@ requires IS_OPERAND(x);
    assigns \nothing; */
static inline bool writes_into(const operand *x, const ropelab_tensor *y, span y_span) {
    return spans_meet(x->written, y_span) &&
           ropelab_share_an_element(x->out, x->written, y, y_span);
}

/*@ requires IS_OPERAND(x) && IS_OPERAND(other);
    assigns \nothing; */
static inline const char *overlap_problem(const ropelab_call *call, const operand *x,
                                          const operand *other) {
    if (tensor_is_empty(x->out))
        return NULL;
    if (ropelab_overlaps_itself(x->out))
        return "an output's strides make its elements overlap or interleave";
    if (!is_in_place(x) && writes_into(x, x->in, x->read))
        return "an output partly overlaps its input";
    if (writes_into(x, other->in, other->read) || writes_into(x, other->out, other->written))
        return "the output of q or k overlaps the other";
    if (ropelab_angles_meet(call, x->in->shape[ROPELAB_BATCH], x->in->shape[ROPELAB_TOKEN],
                            x->written))
        return "an output overlaps the positions or the tables";
    return NULL;
}

/*@ requires \valid_read(x);
    assigns \nothing;
    ensures !\result ==> HEADS(x) == 0; */
static bool is_given(const ropelab_tensor *x) {
    return x->data || x->shape[0] || x->shape[1] || x->shape[2] || x->shape[3];
}

/*@ requires has_plan(call) && \valid(q) && \valid(k);
    requires q->in == &call->q && q->out == &call->q_out;
    requires k->in == &call->k && k->out == &call->k_out;
    assigns q->read, q->written, k->read, k->written;
    ensures \result == \null ==> nothing_to_do(call) || walkable(call); */
static const char *argument_problem(const ropelab_call *call, operand *q, operand *k) {
    const char *problem = operand_problem(call, q);
    if (!problem && (is_given(k->in) || is_given(k->out)))
        problem = operand_problem(call, k);
    if (problem || call_is_empty(call))
        return problem;
    const int64_t batches = call->q.shape[ROPELAB_BATCH], tokens = call->q.shape[ROPELAB_TOKEN];
    int64_t all_tokens = 0;
    if (__builtin_mul_overflow(batches, tokens, &all_tokens) || all_tokens > MAX_REACH)
        return "a tensor is too large to address";
    return ropelab_angles_problem(call, batches, tokens);
}

ropelab_status ropelab_call_validate(const ropelab_call *call) {
    const char *problem = choice_problem(call);
    if (problem)
        return status_of(ROPELAB_BAD_ARGUMENT, problem);
    if (!ropelab_isa_runs_here(call->isa))
        return status_of(ROPELAB_UNSUPPORTED, "that ISA does not run on this CPU");
    operand q = {.in = &call->q, .out = &call->q_out}, k = {.in = &call->k, .out = &call->k_out};
    problem = argument_problem(call, &q, &k);
    if (problem)
        return status_of(ROPELAB_BAD_ARGUMENT, problem);
    problem = overlap_problem(call, &q, &k);
    return status_of(ROPELAB_OVERLAP, problem ? problem : overlap_problem(call, &k, &q));
}
