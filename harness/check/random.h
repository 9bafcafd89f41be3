/* SplitMix64. It uses integers and exact scalings, so a seed gives the same bits everywhere. */
#ifndef ROPELAB_CHECK_RANDOM_H
#define ROPELAB_CHECK_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} generator;

static inline uint64_t random_bits(generator *g) {
    uint64_t z = g->state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

/* In [0, limit). */
static inline int64_t random_below(generator *g, int64_t limit) {
    return (int64_t)(random_bits(g) % (uint64_t)limit);
}

/* In [0, 1). */
static inline double random_fraction(generator *g) {
    return (double)(random_bits(g) >> 11) * 0x1p-53;
}

/* In [-1, 1). */
static inline double random_signed(generator *g) {
    return 2 * random_fraction(g) - 1;
}

#endif
