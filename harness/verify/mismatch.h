/* Whether BEFORE was the kernel's input at all. */
#ifndef ROPELAB_VERIFY_MISMATCH_H
#define ROPELAB_VERIFY_MISMATCH_H

#include "verify/search.h"

/* For rows that no fault accounts for. */
bool mismatch_is_evident(const model *m, row_set rows, finding *found);

#endif
