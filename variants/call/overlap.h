/* Whether strided tensors share elements. They are not empty, and each has a span. */
#ifndef ROPELAB_CALL_OVERLAP_H
#define ROPELAB_CALL_OVERLAP_H

#include "call/tensor.h"

/* True unless each axis steps over all that the finer axes cover, as in any view of a dense array
 * made by slicing, reversing and transposing. */
bool ropelab_overlaps_itself(const ropelab_tensor *x);

/* For tensors of one dtype. Exact, except that a search of over a million steps answers true. */
bool ropelab_share_an_element(const ropelab_tensor *x, span x_span, const ropelab_tensor *y,
                              span y_span);

#endif
