/* split's recipe: w = exp(i·(-2·ln theta / R)) and the angle p·w, in float32. The exponent's
 * roundings are relative, so the error in w grows with |ln w|. */
#include "angles/recipes.h"

#include <math.h>

static double rung(double theta, int64_t pair, int64_t pairs) {
    const float exponent = (float)pair * (float)(-log(theta) / (double)pairs);
    return (float)exp((double)exponent);
}

const angle_recipe ropelab_f32_exp = {rung, float32_angle};
