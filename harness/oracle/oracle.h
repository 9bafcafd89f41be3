/* The exact reference. It shares no arithmetic with the library that it judges. */
#ifndef ROPELAB_ORACLE_ORACLE_H
#define ROPELAB_ORACLE_ORACLE_H

#include "io/reason.h"
#include "oracle/twofold.h"

/* What a spec says about each pair. The arrays are the caller's to change. */
typedef struct {
    int64_t pairs;
    twofold *frequency; /* radians per position, negative if clockwise; good to 2^-106 */
    double *unscaled;   /* theta^(-2i/R), before any schedule; |frequency| for a custom one */
    uint8_t *axis;
    int axes; /* at least 1 */
    double gain;
} ladder;

/* Evaluates the spec's schedule with MPFR. On failure there is nothing to free. */
bool ladder_create(const ropelab_spec *spec, ladder *out, reason *why);
void ladder_destroy(ladder *rungs); /* takes a zeroed ladder too */

/* Cosine and sine, without the gain, of every pair of a token whose position on axis j is
 * position[j]. For angles up to 2^41 the absolute error is below 2^-52, or 2^-62 in the fine
 * version, which judges f64. */
void oracle_angles(const ladder *rungs, const double *position, double *cos, double *sin);
void oracle_fine_angles(const ladder *rungs, const double *position, twofold *cos, twofold *sin);

/* a·cos - b·sin. The pair's other component is oracle_rotated(b, -a, cos, sin). */
static inline twofold oracle_rotated(double a, double b, twofold cos, twofold sin) {
    return twofold_add(twofold_scale(cos, a), twofold_scale(sin, -b));
}

/* Where a pair is read and written, counted from the start of the rotated slice. */
typedef struct {
    int64_t in[2], out[2];
} pair_channels;

static inline pair_channels oracle_channels(ropelab_pairing pairing, bool backward, int64_t pairs,
                                            int64_t i) {
    const bool moves = pairing == ROPELAB_ADJACENT_TO_HALF;
    const bool half_in = moves ? backward : pairing == ROPELAB_HALF, half_out = half_in != moves;
    return (pair_channels){{half_in ? i : 2 * i, half_in ? i + pairs : 2 * i + 1},
                           {half_out ? i : 2 * i, half_out ? i + pairs : 2 * i + 1}};
}

#endif
