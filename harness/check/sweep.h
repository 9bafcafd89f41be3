/* The sweep of somebody else's kernel, with inputs that break symmetries. */
#ifndef ROPELAB_CHECK_SWEEP_H
#define ROPELAB_CHECK_SWEEP_H

#include "io/options.h"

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
 * The kernel is told nothing but tensors and positions, so every case has the one description in
 * `options`: SPEC and sweep_options. There, `backward` says that it has a backward pass. */
extern const option_row sweep_options[];
json_t *sweep_callable(sweep_callback *kernel, void *context, const json_t *options, reason *why);

#endif
