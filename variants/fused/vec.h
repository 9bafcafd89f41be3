/* The vector layer. Each ISA defines these, for m a power of two up to LANES; a load or store
 * touches exactly the elements named, at any alignment, and lanes from m on hold anything.
 *
 *   vec, LANES                   a vector of reals, and how many
 *   vec_mul, vec_fma, vec_fms    x·y, x·y + z, x·y - z, each rounded once
 *   vec_load(p, m)               lane l is the real p[l]
 *   vec_store(p, x, m)           the reverse
 *   load_half(p, q, m)           lane l of .a and .b is the element p[l] and q[l], widened
 *   load_adjacent(p, m)          the same for p[2l] and p[2l + 1]
 *   store_half(p, q, x, m)       the reverse, rounded to nearest even, with subnormals kept.
 *   store_adjacent(p, x, m)      They take results of arithmetic, so never a signalling NaN.
 *   stream_fence()               orders streamed stores before any later ones
 *
 * Each store has a last argument, `stream`, which asks it to bypass the caches. Its address and
 * size must then be multiples of 16 bytes, unless LANES is 1.
 */
#ifndef ROPELAB_FUSED_VEC_H
#define ROPELAB_FUSED_VEC_H

#include "kernel/instance.h"

#include ROPELAB_VEC_HEADER

/* What whole vectors leave of a row is taken in a half, a quarter, and so on. Unrolling that loop
 * makes each m a constant. */
#define UNROLLED _Pragma("GCC unroll 5")

#ifdef ELEMENT_IS_NARROW
#define ELEMENTS_PER_REAL 2
#else
#define ELEMENTS_PER_REAL 1
#endif

/* Copies m reals' worth of elements, bit for bit. */
/*@ requires is_piece(m) && copyable(out, in, at, at + m * ELEMENTS_PER_REAL);
    assigns out[at .. at + m * ELEMENTS_PER_REAL - 1];
    ensures copied{Pre, Post}(out, in, at, at + m * ELEMENTS_PER_REAL); */
SPECIALISED void vec_copy(element *out, const element *in, int64_t at, int64_t m, bool stream) {
    vec_store((void *)(out + at), vec_load((const void *)(in + at), m), m, stream);
}

#endif
