/* The four document forms. A row is 2n contiguous reals, and `out` is `in` or apart from it. Every
 * product and sum is rounded, so all four meet one specification, in proofs/logic/forms.h, bit for
 * bit. A ghost parameter exists only in the proof.
 *
 * They are headers so that, like fused, each is compiled for a constant width and pairing. */
#ifndef ROPELAB_FORMS_FORMS_H
#define ROPELAB_FORMS_FORMS_H

#include "forms/broadcast.h"
#include "forms/matrix.h"
#include "forms/split.h"
#include "forms/stacked.h"

#endif
