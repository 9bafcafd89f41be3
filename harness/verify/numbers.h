/* Small pieces of arithmetic, written so that loops over them vectorise. */
#ifndef ROPELAB_VERIFY_NUMBERS_H
#define ROPELAB_VERIFY_NUMBERS_H

#include "io/count.h"
#include "oracle/bound.h"
#include "oracle/vectorised.h"

#include <string.h>

static inline int64_t double_bits(double value) {
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double double_from_bits(int64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double larger(double a, double b) {
    return a > b ? a : b;
}

static inline double smaller(double a, double b) {
    return a < b ? a : b;
}

/* The bits of the larger magnitude. As integers, they keep their order and NaN comes last. */
static inline int64_t worse(int64_t worst, double value) {
    const int64_t bits = double_bits(value) & INT64_MAX;
    return bits > worst ? bits : worst;
}

static inline int64_t fewer(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* In four lanes, whatever the CPU, so that the result is the same on all. */
static inline double sum_of(const double *values, int64_t count) {
    double lanes[4] = {0};
    for (int64_t k = 0; k + 4 <= count; k += 4)
        for (int lane = 0; lane < 4; lane++)
            lanes[lane] += values[k + lane];
    for (int64_t k = count & -4; k < count; k++)
        lanes[0] += values[k];
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

/* The gap between the format's numbers around `value`. */
static inline double spacing_at(double value, number_format format) {
    const double binade = double_from_bits(double_bits(value) & double_bits(INFINITY));
    return larger(binade, format.least_normal) * 2 * format.roundoff;
}

/* Rounds a finite value to a format narrower than double, ignoring overflow. */
static inline double nearest_in(double value, number_format format) {
    const double shift = spacing_at(value, format) * 0x1.8p52;
    return (value + shift) - shift;
}

/* The angle's equal in [-π, π]. Requires |angle| < 2^51. */
static inline double wrapped(double angle) {
    const double turns = (angle * (0.5 / M_PI) + 0x1.8p52) - 0x1.8p52;
    return angle - turns * (2 * M_PI);
}

static inline double to_digits(double value, int digits) {
    if (value == 0 || !isfinite(value))
        return value;
    const double place = floor(log10(fabs(value))) + 1 - digits, unit = pow(10, fabs(place));
    return place < 0 ? round(value * unit) / unit : round(value / unit) * unit;
}

/* How many significant digits the value has, up to 10. */
static inline int digits_of(double value) {
    int digits = 1;
    while (digits < 10 && to_digits(value, digits) != value)
        digits++;
    return digits;
}

#endif
