/* Numbers held as the sum of two doubles, good to about 2^-104. Built on the exact sum of Knuth
 * and the exact product of Dekker, so they need no FMA and give the same bits on every CPU. */
#ifndef ROPELAB_ORACLE_TWOFOLD_H
#define ROPELAB_ORACLE_TWOFOLD_H

typedef struct {
    double hi, lo;
} twofold;

static inline twofold exact_sum(double a, double b) {
    const double sum = a + b, b_part = sum - a;
    return (twofold){sum, (a - (sum - b_part)) + (b - b_part)};
}

/* The leading 26 bits. Requires |a| < 2^996. */
static inline double leading_half(double a) {
    const double shifted = a * (0x1p27 + 1);
    return shifted - (shifted - a);
}

static inline twofold exact_product(double a, double b) {
    const double a1 = leading_half(a), a2 = a - a1, b1 = leading_half(b), b2 = b - b1;
    const double product = a * b;
    return (twofold){product, (((a1 * b1 - product) + a1 * b2) + a2 * b1) + a2 * b2};
}

static inline twofold twofold_add(twofold a, twofold b) {
    const twofold sum = exact_sum(a.hi, b.hi);
    return exact_sum(sum.hi, sum.lo + (a.lo + b.lo));
}

static inline twofold twofold_multiply(twofold a, twofold b) {
    const twofold product = exact_product(a.hi, b.hi);
    return exact_sum(product.hi, product.lo + (a.hi * b.lo + a.lo * b.hi));
}

static inline twofold twofold_scale(twofold a, double b) {
    const twofold product = exact_product(a.hi, b);
    return exact_sum(product.hi, product.lo + a.lo * b);
}

#endif
