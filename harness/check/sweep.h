/* The sweep of somebody else's kernel, with inputs that break symmetries. */
#ifndef ROPELAB_CHECK_SWEEP_H
#define ROPELAB_CHECK_SWEEP_H

#include "io/reason.h"

#include <jansson.h>

typedef struct {
    const ropelab_spec *spec;
    /* q, q_out, k and k_out are views of `buffer` with positive strides and a last stride of 1;
     * one starts (data - buffer) bytes in. k.data is NULL if there is no k. In place, q_out.data
     * equals q.data. positions.values is dense [axes][batch][token]. */
    ropelab_call call;
    int axes;
    /* Holds q's dtype. It has guard elements too: to run on a device, copy all of it both ways. */
    void *buffer;
    int64_t elements;
} sweep_case;

typedef enum {
    KERNEL_DONE,
    KERNEL_SKIPPED,
    KERNEL_FAILED, /* it raised or returned an error, which `why` gives: a finding */
    KERNEL_CRASHED,
    KERNEL_HUNG,
    KERNEL_ABORTED /* end the sweep at once and return NULL with `why`, as on Ctrl-C */
} kernel_outcome;

typedef kernel_outcome sweep_callback(void *context, const sweep_case *next, reason *why);

/* Sweeps a kernel in this process, and returns a result for check_print, or NULL on bad options.
 * The kernel is told nothing but tensors and positions, so every case has one description:
 *
 *   SPEC options     the description, as for `verify`; `layout` is the order of dense tensors
 *   label            names the result's rows
 *   dtypes           array of names; default ["f32"]
 *   widths           array of head sizes; default the description's, else a spread
 *   max_position     default 131071, or the config's context length
 *   in_place         bool: it writes over its input, always; default false
 *   qk               bool: it takes q and k together, always; default false
 *   backward         bool: it has a backward pass, so some cases set call.backward; default false
 *   strided          bool: it takes views; default true
 *   row_positions    bool: each batch row may have other positions, in any order; default true
 *   real_positions   bool: negative and fractional positions; default false
 *   seed, require    as for `check`
 */
json_t *sweep_callable(sweep_callback *kernel, void *context, const json_t *options, reason *why);

#endif
