/* Making a failing case as small and plain as it can be while it still fails. */
#ifndef ROPELAB_CHECK_SHRINK_H
#define ROPELAB_CHECK_SHRINK_H

#include "check/guest.h"

/* Shrinks *s, which fails with `outcome`. Appends to `passes` each single change that makes the
 * small case pass, in words, and to `faults` any fault that such a change proves. */
bool shrink(const guest *g, scenario *s, kernel_outcome outcome, json_t *passes, json_t *faults,
            reason *why);

#endif
