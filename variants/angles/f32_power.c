/* broadcast's and stacked's recipe, and that of transformers: w = 1 / theta^(2i/R) and the angle
 * p·w, in float32. */
#include "angles/recipes.h"

#include <math.h>

static double rung(double theta, int64_t pair, int64_t pairs) {
    const float exponent = (float)pair / (float)pairs;
    return 1 / (float)pow((double)(float)theta, (double)exponent);
}

const angle_recipe ropelab_f32_power = {rung, float32_angle};
