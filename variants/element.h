/* One element of any dtype, to and from double. Exact, or rounded once to nearest even. */
#ifndef ROPELAB_ELEMENT_H
#define ROPELAB_ELEMENT_H

#include "ropelab.h"

#include <math.h>
#include <string.h>

static inline uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_from_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float bf16_widen(uint16_t value) {
    return float_from_bits((uint32_t)value << 16);
}

static inline uint16_t bf16_narrow(float value) {
    const uint32_t bits = float_bits(value);
    const uint32_t rounded = bits + 0x7fff + ((bits >> 16) & 1);
    return (uint16_t)((isnan(value) ? bits | 0x400000 : rounded) >> 16);
}

static inline float f16_widen(uint16_t value) {
    const uint32_t sign = (uint32_t)(value & 0x8000) << 16, magnitude = value & 0x7fff;
    if (magnitude < 0x400)
        return float_from_bits(sign | float_bits((float)magnitude * 0x1p-24f));
    const uint32_t bias = magnitude < 0x7c00 ? 127 - 15 : 255 - 31;
    return float_from_bits(sign | ((magnitude << 13) + (bias << 23)));
}

static inline uint16_t f16_narrow(float value) {
    const uint32_t sign = (float_bits(value) >> 16) & 0x8000, bits = float_bits(fabsf(value));
    if (!(fabsf(value) < 65520.0f))
        return (uint16_t)(sign | (isnan(value) ? 0x7e00 : 0x7c00));
    if (fabsf(value) < 0x1p-14f) /* floats near 0.5 are 2^-24 apart, as f16's subnormals are */
        return (uint16_t)(sign | (float_bits(fabsf(value) + 0.5f) - float_bits(0.5f)));
    return (uint16_t)(sign | ((bits - ((127 - 15) << 23) + 0xfff + ((bits >> 13) & 1)) >> 13));
}

/* Rounding to odd keeps enough of a double for a second rounding, to 16 bits, to be correct. */
static inline float float_rounded_to_odd(double value) {
    const float nearest = (float)value;
    if (nearest == value || isnan(value))
        return nearest;
    return float_from_bits((float_bits(nearest) - (fabsf(nearest) > fabs(value))) | 1);
}

static inline double element_get(const void *data, ropelab_dtype dtype, int64_t index) {
    switch (dtype) {
    case ROPELAB_F64:
        return ((const double *)data)[index];
    case ROPELAB_F16:
        return f16_widen(((const uint16_t *)data)[index]);
    case ROPELAB_BF16:
        return bf16_widen(((const uint16_t *)data)[index]);
    default:
        return ((const float *)data)[index];
    }
}

static inline void element_set(void *data, ropelab_dtype dtype, int64_t index, double value) {
    switch (dtype) {
    case ROPELAB_F64:
        ((double *)data)[index] = value;
        break;
    case ROPELAB_F16:
        ((uint16_t *)data)[index] = f16_narrow(float_rounded_to_odd(value));
        break;
    case ROPELAB_BF16:
        ((uint16_t *)data)[index] = bf16_narrow(float_rounded_to_odd(value));
        break;
    default:
        ((float *)data)[index] = (float)value;
    }
}

#endif
