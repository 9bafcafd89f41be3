/* Moving a row's channels about, bit for bit, at any stride. */
#ifndef ROPELAB_KERNEL_CHANNELS_H
#define ROPELAB_KERNEL_CHANNELS_H

#include "kernel/instance.h"

#include <string.h>

static inline void copy_channels(element *to, int64_t to_stride, const element *from,
                                 int64_t from_stride, int64_t count) {
    if (to_stride == 1 && from_stride == 1)
        memcpy(to, from, count * sizeof(element));
    else
        for (int64_t j = 0; j < count; j++)
            to[j * to_stride] = from[j * from_stride];
}

/* In place, for any number n of pairs: a0 b0 a1 b1 ... becomes a0 a1 ... b0 b1 ... */
#define adjacent_to_half INSTANCE(adjacent_to_half)
void adjacent_to_half(element *row, int64_t stride, int64_t n);

/* The reverse. */
#define half_to_adjacent INSTANCE(half_to_adjacent)
void half_to_adjacent(element *row, int64_t stride, int64_t n);

#endif
