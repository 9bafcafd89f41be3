/* Moving a row's channels about, bit for bit, at any stride. */
#ifndef ROPELAB_KERNEL_CHANNELS_H
#define ROPELAB_KERNEL_CHANNELS_H

#include "kernel/reach.h"

#include <string.h>

/*@ requires 0 <= count && \valid(to + (0 .. count - 1)) && \valid_read(from + (0 .. count - 1));
    requires apart: \separated(to + (0 .. count - 1), from + (0 .. count - 1));
    assigns to[0 .. count - 1]; */
static inline void copy_elements(element *to, const element *from, int64_t count) {
    memcpy(to, from, count * sizeof(element));
}

/*@ requires writable_line(to, to_stride, count) && readable_line(from, from_stride, count);
    assigns { *p | element *p; in_line(p, to, to_stride, 0, count) }; */
static inline void copy_channels(element *to, int64_t to_stride, const element *from,
                                 int64_t from_stride, int64_t count) {
    if (to_stride == 1 && from_stride == 1) {
        copy_elements(to, from, count);
        return;
    }
    /*@ loop invariant 0 <= j <= count;
        loop assigns j, { *p | element *p; in_line(p, to, to_stride, 0, count) };
        loop variant count - j; */
    for (int64_t j = 0; j < count; j++)
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it takes 2n > 0 with n <= 0
        to[reach(j, to_stride)] = from[reach(j, from_stride)];
}

/* In place, for any number n of pairs: a0 b0 a1 b1 ... becomes a0 a1 ... b0 b1 ... */
#define adjacent_to_half INSTANCE(adjacent_to_half)
/*@ requires writable_line(row, stride, 2 * n);
    decreases n;
    assigns { *p | element *p; in_line(p, row, stride, 0, 2 * n) }; */
void adjacent_to_half(element *row, int64_t stride, int64_t n);

/* The reverse. */
#define half_to_adjacent INSTANCE(half_to_adjacent)
/*@ requires writable_line(row, stride, 2 * n);
    decreases n;
    assigns { *p | element *p; in_line(p, row, stride, 0, 2 * n) }; */
void half_to_adjacent(element *row, int64_t stride, int64_t n);

#endif
