/* matrix's recipe: w = 1 / theta^(2i/R) and the angle p·w, both in float64. */
#include "angles/recipes.h"

#include <math.h>

static double rung(double theta, int64_t pair, int64_t pairs) {
    return 1 / pow(theta, (double)pair / (double)pairs);
}

static double angle(double position, double frequency) {
    return position * frequency;
}

const angle_recipe ropelab_f64_power = {rung, angle};
