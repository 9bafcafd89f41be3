/* What one-off and prepared rotations share. */
#ifndef ROPELAB_PYTHON_ROTATE_H
#define ROPELAB_PYTHON_ROTATE_H

#include "python/binding.h"

extern const option_row *const rotation_tables[];

/* Views `a`, if it is not NULL, with heads as wide as q's. */
bool view_like_q(const layout *l, const array *a, const ropelab_tensor *q, ropelab_tensor *view,
                 reason *why);

/* The same for `out`, which must have the shape and type of `in`. */
bool view_output(const layout *l, const array *in, const array *out, const ropelab_tensor *q,
                 ropelab_tensor *view, reason *why);

/* Releases the GIL if the tensor is large. */
PyThreadState *release_gil_for(const ropelab_tensor *t);
void restore_gil(PyThreadState *state);

#endif
