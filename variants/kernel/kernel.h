/* What each instance of the kernels offers. Calls here have passed validation. */
#ifndef ROPELAB_KERNEL_KERNEL_H
#define ROPELAB_KERNEL_KERNEL_H

#include "ropelab.h"

/* Rotates tokens first to last - 1, counted across the batch rows, in every head of q and k.
 * `large` says that the tensors will not stay in the caches, and changes no result. */
typedef void walk_function(const ropelab_call *call, int64_t first, int64_t last, bool large);

/* See angles_of_token. */
typedef void token_angles_function(const ropelab_call *call, int64_t batch, int64_t token,
                                   void *cosines, void *sines);

typedef struct {
    walk_function *walk;
    token_angles_function *token_angles;
} kernel;

#endif
