/* The source documents' ways of computing an angle. Each float32 function is evaluated in double
 * and rounded, so that the bits do not depend on the machine's float32 libm. */
#ifndef ROPELAB_ANGLES_RECIPES_H
#define ROPELAB_ANGLES_RECIPES_H

#include "ropelab.h"

typedef struct {
    double (*rung)(double theta, int64_t pair, int64_t pairs); /* theta^(-pair/pairs) */
    double (*angle)(double position, double frequency);
} angle_recipe;

extern const angle_recipe ropelab_f64_power, ropelab_f32_exp, ropelab_f32_power;

/* Any recipe but the exact one. */
static inline const angle_recipe *recipe_of(int recipe) {
    return recipe == ROPELAB_F64_POWER ? &ropelab_f64_power
           : recipe == ROPELAB_F32_EXP ? &ropelab_f32_exp
                                       : &ropelab_f32_power;
}

/* Positions beyond 2^24 collide here. */
static inline double float32_angle(double position, double frequency) {
    return (float)position * (float)frequency;
}

#endif
