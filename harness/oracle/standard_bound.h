/* The `standard` grade: what float32 angles and narrow arithmetic may cost. docs/bounds.md derives
 * each term.
 *
 * A sound output pair is the exact one, turned by at most drift·|position| radians and then moved
 * by at most relative·length + absolute, where length is the input pair's times the gain.
 */
#ifndef ROPELAB_ORACLE_STANDARD_BOUND_H
#define ROPELAB_ORACLE_STANDARD_BOUND_H

#include "ropelab.h"

typedef struct {
    double relative, absolute;
} standard_radius;

/* For an implementation that reads `input`, keeps tables and products in `work`, and stores
 * `output`. The three are usually the tensor's dtype. */
standard_radius standard_radius_of(ropelab_dtype input, ropelab_dtype work, ropelab_dtype output,
                                   double gain);

/* Radians per unit of position, for a pair whose exact frequency under `spec` is `frequency`. */
double standard_drift(const ropelab_spec *spec, int64_t pair, double frequency);

/* The two together, as a bound on one element's error relative to length, underflow apart. */
double standard_relative_error(standard_radius radius, double drift, double position);

#endif
