#include "oracle/standard_bound.h"

#include "io/implied.h"
#include "oracle/bound.h"

#define U 0x1p-24

/* In units of the roundoff of the type concerned. */
#define SINCOS_ERROR 4.0             /* two ulps */
#define GAIN_ERROR 3.0               /* computing the gain, and multiplying the table by it */
#define ROTATION_ERROR (M_SQRT2 + 1) /* four products, then two sums */
#define NARROW_STEP 2.0              /* a 16-bit rounding may go either way: bias is tested apart */
#define ANGLE_ERROR 10.0             /* theta, a power, a reciprocal, a factor, position, product */
#define EXPONENT_ERROR 4.0           /* a logarithm, a quotient and a product; times |ln w| */
#define RECURRENCE_ERROR 2.0         /* the rounded ratio and the product, for each pair passed */
#define BLEND_ERROR 4.0              /* the weights of a ramp, their products and the sum */

standard_radius standard_radius_of(ropelab_dtype input, ropelab_dtype work, ropelab_dtype output,
                                   double gain) {
    const number_format in = format_of(input), out = format_of(output);
    const number_format used = format_of(work == ROPELAB_F64 ? ROPELAB_F32 : work);

    double relative = (SINCOS_ERROR + (gain == 1 ? 0 : GAIN_ERROR) + ROTATION_ERROR) * U;
    if (used.roundoff > U) /* the table, then the rotation; table entries may be flushed */
        relative +=
            NARROW_STEP * (1 + ROTATION_ERROR) * used.roundoff + M_SQRT2 * used.least_normal / gain;
    if (in.roundoff < used.roundoff)
        relative += used.roundoff;
    if (out.roundoff > used.roundoff)
        relative += NARROW_STEP * out.roundoff;

    /* Each channel may lose its input, two products and its sum to flushing. */
    const double flushed = fmax(in.least_normal, fmax(used.least_normal, out.least_normal));
    /* 1 + r/2 covers the products of errors: (1 + e1)...(1 + ek) - 1 <= r + r²/2 for k <= 8. */
    return (standard_radius){relative * (1 + relative / 2), M_SQRT2 * (gain + 3) * flushed};
}

/* The error of a ramp's weight, in units of u. A step has no weight to get wrong. */
static double ramp_error(const ropelab_schedule *s, double log_frequency) {
    if (s->kind == ROPELAB_LLAMA3) {
        const double width = s->high_freq_factor - s->low_freq_factor;
        return width > 0 ? (ANGLE_ERROR + log_frequency) * s->high_freq_factor / width : 0;
    }
    const double fast = s->beta_fast != 0 ? s->beta_fast : 32,
                 slow = s->beta_slow != 0 ? s->beta_slow : 1;
    if (!s->untruncated || fast == slow)
        return 0;
    return EXPONENT_ERROR * fabs(log(s->original_length / (2 * M_PI * slow)) / log(fast / slow));
}

double standard_drift(const ropelab_spec *spec, int64_t pair, double frequency) {
    const double w = fabs(frequency);
    if (w == 0)
        return 0;
    const ropelab_schedule *s = &spec->schedule;
    const int64_t width = spec_rotary_width(spec);
    const double exponent = 2 * (double)pair / (double)width, log_w = fabs(log(w));

    /* The worse of a direct power and a recurrence down the ladder. */
    double units =
        ANGLE_ERROR + fmax(EXPONENT_ERROR * log_w, RECURRENCE_ERROR * (double)pair + log_w);
    if (s->kind == ROPELAB_DYNAMIC) /* the new theta, whose base cancels by up to the factor */
        units += exponent * (4 * s->factor + ANGLE_ERROR);
    if (s->kind != ROPELAB_YARN && s->kind != ROPELAB_LLAMA3)
        return units * U * w;

    const double unscaled = pow(spec->theta, -exponent);
    const bool scaled = fabs(w - unscaled) > U * unscaled;
    const double blend = scaled ? BLEND_ERROR + ramp_error(s, fabs(log(unscaled))) : 0;
    return (units * w + blend * fmax(w, unscaled)) * U;
}

double standard_relative_error(standard_radius radius, double drift, double position) {
    return radius.relative + fmin(2, drift * fabs(position));
}
