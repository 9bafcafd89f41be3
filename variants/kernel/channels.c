/* A row that fits the stack is permuted through it. A longer one is cut in two, since
 * A1 B1 A2 B2 and A1 A2 B1 B2 differ only by an exchange of the middle blocks. */
#include "kernel/channels.h"

/*@ requires writable_line(x, stride, count);
    assigns { *p | element *p; in_line(p, x, stride, 0, count) }; */
static void reverse(element *x, int64_t stride, int64_t count) {
    /*@ loop invariant 0 <= i <= count && i + j == count - 1;
        loop assigns i, j, { *p | element *p; in_line(p, x, stride, 0, count) };
        loop variant j; */
    for (int64_t i = 0, j = count - 1; i < j; i++, j--) {
        element *left = x + reach(i, stride), *right = x + reach(j, stride);
        const element kept = *left;
        *left = *right;
        *right = kept;
    }
}

/*@ requires 1 <= first && 1 <= second && writable_line(x, stride, first + second);
    assigns { *p | element *p; in_line(p, x, stride, 0, first + second) }; */
static void exchange_blocks(element *x, int64_t stride, int64_t first, int64_t second) {
    reverse(x, stride, first + second);
    reverse(x, stride, second);
    reverse(x + reach(second, stride), stride, first);
}

void adjacent_to_half(element *row, int64_t stride, int64_t n) {
    if (n > ROW_PAIRS) {
        const int64_t left = n / 2;
        adjacent_to_half(row, stride, left);
        adjacent_to_half(row + reach(2 * left, stride), stride, n - left);
        exchange_blocks(row + reach(left, stride), stride, left, n - left);
        return;
    }
    element before[2 * ROW_PAIRS], after[2 * ROW_PAIRS];
    copy_channels(before, 1, row, stride, 2 * n);
#pragma omp simd simdlen(16)
    /*@ loop invariant 0 <= i <= n;
        loop assigns i, after[0 .. 2 * n - 1];
        loop variant n - i; */
    for (int64_t i = 0; i < n; i++) {
        after[i] = before[2 * i];
        after[n + i] = before[2 * i + 1];
    }
    copy_channels(row, stride, after, 1, 2 * n);
}

void half_to_adjacent(element *row, int64_t stride, int64_t n) {
    if (n > ROW_PAIRS) {
        const int64_t left = n / 2;
        exchange_blocks(row + reach(left, stride), stride, n - left, left);
        half_to_adjacent(row, stride, left);
        half_to_adjacent(row + reach(2 * left, stride), stride, n - left);
        return;
    }
    element before[2 * ROW_PAIRS], after[2 * ROW_PAIRS];
    copy_channels(before, 1, row, stride, 2 * n);
#pragma omp simd simdlen(16)
    /*@ loop invariant 0 <= i <= n;
        loop assigns i, after[0 .. 2 * n - 1];
        loop variant n - i; */
    for (int64_t i = 0; i < n; i++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): all 2n were just copied
        after[2 * i] = before[i];
        after[2 * i + 1] = before[n + i];
    }
    copy_channels(row, stride, after, 1, 2 * n);
}
