/* Whether a spec describes a RoPE. */
#ifndef ROPELAB_SPEC_PROBLEMS_H
#define ROPELAB_SPEC_PROBLEMS_H

#include "ropelab.h"

/* The first thing wrong with the spec, or NULL. */
const char *ropelab_spec_problem(const ropelab_spec *spec);

static inline int64_t spec_rotary_dim(const ropelab_spec *spec) {
    return spec->rotary_dim ? spec->rotary_dim : spec->head_dim - spec->rotary_start;
}

#endif
