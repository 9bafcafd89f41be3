/* Rotating a tensor into a stream, a block at a time. For use within io/ only. */
#ifndef ROPELAB_IO_ROTATE_STREAM_H
#define ROPELAB_IO_ROTATE_STREAM_H

#include "io/description.h"
#include "io/rotate_file.h"

/* Writes the rotated elements of `input`, for which `d` was resolved, in C order. `call` is
 * description_call's with the implementation chosen. An error in writing is left in the stream. */
bool rotate_stream(FILE *out, const array *input, const description *d, const ropelab_call *call,
                   rotate_function *rotate, reason *why);

#endif
