/* The vector layer of fused/vec.h, as contracts alone. tests/trusted/ holds each ISA to them.
 *
 * LANES is any power of two up to 32, so that one proof covers every ISA. */
#ifndef ROPELAB_MODEL_VEC_H
#define ROPELAB_MODEL_VEC_H

#include "logic/row.h"

extern const unsigned char any_number;
#define IS_POWER(m) ((m) == 1 || (m) == 2 || (m) == 4 || (m) == 8 || (m) == 16 || (m) == 32)
#define LANES (IS_POWER(any_number) ? any_number : 1)

/*@ predicate is_piece(integer m) = IS_POWER(m) && m <= LANES;

    // Pieces of m, m / 2, ..., 1, each taken at most once, can make up the rest.
    predicate pieces_cover(integer m, integer rest) =
        m == 0 && rest == 0 || is_piece(m) && 0 <= rest < 2 * m;
*/

typedef struct {
    real lane[32];
} vec;
typedef struct {
    vec a, b;
} vec_pair;

#define __builtin_prefetch(address, for_writing, locality) ((void)(address))
#define stream_fence() ((void)0)

/*@ assigns \nothing; exits \false;
    ensures \forall integer l; 0 <= l < LANES ==>
        same(\result.lane[l], times(x.lane[l], y.lane[l])); */
vec vec_mul(vec x, vec y);

/*@ assigns \nothing; exits \false;
    ensures \forall integer l; 0 <= l < LANES ==>
        same(\result.lane[l], fused(x.lane[l], y.lane[l], z.lane[l])); */
vec vec_fma(vec x, vec y, vec z);

/*@ assigns \nothing; exits \false;
    ensures \forall integer l; 0 <= l < LANES ==>
        same(\result.lane[l], fused(x.lane[l], y.lane[l], negated(z.lane[l]))); */
vec vec_fms(vec x, vec y, vec z);

/*@ requires is_piece(m) && \valid_read(p + (0 .. m - 1));
    assigns \nothing; exits \false;
    ensures \forall integer l; 0 <= l < m ==> same(\result.lane[l], p[l]); */
vec vec_load(const real *p, int64_t m);

/*@ requires is_piece(m) && \valid(p + (0 .. m - 1));
    assigns p[0 .. m - 1]; exits \false;
    ensures \forall integer l; 0 <= l < m ==> same(p[l], x.lane[l]); */
void vec_store(real *p, vec x, int64_t m, bool stream);

/*@ requires is_piece(m) && \valid_read(p + (0 .. m - 1)) && \valid_read(q + (0 .. m - 1));
    assigns \nothing; exits \false;
    ensures \forall integer l; 0 <= l < m ==>
        same(\result.a.lane[l], widened(p[l])) && same(\result.b.lane[l], widened(q[l])); */
vec_pair load_half(const element *p, const element *q, int64_t m);

/*@ requires is_piece(m) && \valid_read(p + (0 .. 2 * m - 1));
    assigns \nothing; exits \false;
    ensures \forall integer l; 0 <= l < m ==>
        same(\result.a.lane[l], widened(p[2 * l])) &&
        same(\result.b.lane[l], widened(p[2 * l + 1])); */
vec_pair load_adjacent(const element *p, int64_t m);

/*@ requires is_piece(m) && \valid(p + (0 .. m - 1)) && \valid(q + (0 .. m - 1));
    requires \separated(p + (0 .. m - 1), q + (0 .. m - 1));
    assigns p[0 .. m - 1], q[0 .. m - 1]; exits \false;
    ensures \forall integer l; 0 <= l < m ==>
        identical(p[l], narrowed(x.a.lane[l])) && identical(q[l], narrowed(x.b.lane[l])); */
void store_half(element *p, element *q, vec_pair x, int64_t m, bool stream);

/*@ requires is_piece(m) && \valid(p + (0 .. 2 * m - 1));
    assigns p[0 .. 2 * m - 1]; exits \false;
    ensures \forall integer l; 0 <= l < m ==>
        identical(p[2 * l], narrowed(x.a.lane[l])) &&
        identical(p[2 * l + 1], narrowed(x.b.lane[l])); */
void store_adjacent(element *p, vec_pair x, int64_t m, bool stream);

#endif
