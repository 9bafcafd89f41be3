/* How two outputs differ, without their input. */
#ifndef ROPELAB_VERIFY_DIFFERENCE_H
#define ROPELAB_VERIFY_DIFFERENCE_H

#include "verify/row.h"

/* The subject's `before` is A and its `after` is B, and its spec pairs the channels of both. Sets
 * "verdict" and the figures. Unless `placed`, the true positions may be larger than its own. */
json_t *difference_measure(const subject *s, bool placed, reason *why);

#endif
