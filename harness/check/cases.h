/* The cases that every implementation of ours must pass. */
#ifndef ROPELAB_CHECK_CASES_H
#define ROPELAB_CHECK_CASES_H

#include "check/scenario.h"

/* Case n, or false if there are no more. */
bool library_case(int n, uint64_t seed, ropelab_dtype dtype, scenario *s);

#endif
