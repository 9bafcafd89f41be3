/* A call's angles, for code outside the kernels. */
#ifndef ROPELAB_ANGLES_ANGLES_H
#define ROPELAB_ANGLES_ANGLES_H

#include "call/dispatch.h"

/* Writes the cosine and sine of every pair of one token of a valid call, with its gain and
 * direction: as doubles if q is f64, and otherwise as floats. */
static inline void angles_of_token(const ropelab_call *call, int64_t batch, int64_t token,
                                   void *cosines, void *sines) {
    ropelab_kernel_of(call)->token_angles(call, batch, token, cosines, sines);
}

#endif
