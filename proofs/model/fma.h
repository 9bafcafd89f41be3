/* C11 7.12.13.1, for which Frama-C's libc has no contract. */
#ifndef ROPELAB_MODEL_FMA_H
#define ROPELAB_MODEL_FMA_H

#include "logic/arithmetic.h"

/*@ assigns \nothing;
    exits \false;
    ensures same(\result, fused(x, y, z)); */
double fma(double x, double y, double z);

/*@ assigns \nothing;
    exits \false;
    ensures same(\result, fused(x, y, z)); */
float fmaf(float x, float y, float z);

#endif
