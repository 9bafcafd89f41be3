/* AVX2 with FMA and F16C. The contract is in vec.h. */
#include "fused/stream_x86.h"

#ifdef DTYPE_F64
#define LANES 4
#define OP(name) _mm256_##name##_pd
typedef __m256d vec;
#else
#define LANES 8
#define OP(name) _mm256_##name##_ps
typedef __m256 vec;
#endif
typedef struct {
    vec a, b;
} vec_pair;

#define vec_mul OP(mul)
#define vec_fma OP(fmadd)
#define vec_fms OP(fmsub)

SPECIALISED void store_whole(void *p, vec x, bool stream) {
    if (stream)
        stream_256(p, (__m256i)x, sizeof x);
    else
        _mm256_storeu_si256(p, (__m256i)x);
}

#ifdef ELEMENT_IS_NARROW
#include "fused/vec_avx2_narrow.h"
#else

SPECIALISED vec_pair load_whole_half(const element *p, const element *q) {
    return (vec_pair){OP(loadu)(p), OP(loadu)(q)};
}

SPECIALISED void store_whole_half(element *p, element *q, vec_pair x, bool stream) {
    store_whole(p, x.a, stream);
    store_whole(q, x.b, stream);
}

/* Shuffles act within 128-bit halves, so the halves are exchanged first, or last. */
SPECIALISED vec_pair exchange_halves(vec x, vec y) {
    return (vec_pair){OP(permute2f128)(x, y, 0x20), OP(permute2f128)(x, y, 0x31)};
}

SPECIALISED vec_pair load_whole_adjacent(const element *p) {
    const vec_pair x = exchange_halves(OP(loadu)(p), OP(loadu)(p + LANES));
#ifdef DTYPE_F64
    return (vec_pair){_mm256_unpacklo_pd(x.a, x.b), _mm256_unpackhi_pd(x.a, x.b)};
#else
    return (vec_pair){_mm256_shuffle_ps(x.a, x.b, 0x88), _mm256_shuffle_ps(x.a, x.b, 0xdd)};
#endif
}

SPECIALISED void store_whole_adjacent(element *p, vec_pair x, bool stream) {
    store_whole_half(p, p + LANES, exchange_halves(OP(unpacklo)(x.a, x.b), OP(unpackhi)(x.a, x.b)),
                     stream);
}

#endif

#include "fused/vec_unmasked.h"
