/* AVX-512 F, BW, DQ and VL. The contract is in vec.h. Partial vectors are masked. */
#include "fused/stream_x86.h"

#ifdef DTYPE_F64
#define LANES 8
#define OP(name) _mm512_##name##_pd
typedef __m512d vec;
#else
#define LANES 16
#define OP(name) _mm512_##name##_ps
typedef __m512 vec;
#endif
typedef struct {
    vec a, b;
} vec_pair;

#define vec_mul OP(mul)
#define vec_fma OP(fmadd)
#define vec_fms OP(fmsub)

/* A mask of the first m lanes or bytes, for m < 64. */
#define FIRST(m) ((1ULL << (m)) - 1)

/* The first bytes of a vector. A masked access stalls on recent stores anywhere in its 64 bytes,
 * so the sizes that have an instruction of their own use it. */
SPECIALISED __m512i load_bytes(const void *p, int64_t bytes) {
    return bytes == 64   ? _mm512_loadu_si512(p)
           : bytes == 32 ? _mm512_zextsi256_si512(_mm256_loadu_si256(p))
           : bytes == 16 ? _mm512_zextsi128_si512(_mm_loadu_si128(p))
                         : _mm512_maskz_loadu_epi8(FIRST(bytes), p);
}

SPECIALISED void store_bytes(void *p, __m512i x, int64_t bytes, bool stream) {
    if (stream)
        stream_512(p, x, bytes);
    else if (bytes == 64)
        _mm512_storeu_si512(p, x);
    else if (bytes == 32)
        _mm256_storeu_si256(p, _mm512_castsi512_si256(x));
    else if (bytes == 16)
        _mm_storeu_si128(p, _mm512_castsi512_si128(x));
    else
        _mm512_mask_storeu_epi8(p, FIRST(bytes), x);
}

SPECIALISED vec vec_load(const real *p, int64_t m) {
    return (vec)load_bytes(p, m * (int64_t)sizeof(real));
}

SPECIALISED void vec_store(real *p, vec x, int64_t m, bool stream) {
    store_bytes(p, (__m512i)x, m * (int64_t)sizeof(real), stream);
}

/* The constant vector whose lane l is f(l). */
#ifdef DTYPE_F64
#define EACH_LANE(f) _mm512_setr_epi64(f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7))
#else
#define EACH_LANE(f)                                                                               \
    _mm512_set_epi32(f(15), f(14), f(13), f(12), f(11), f(10), f(9), f(8), f(7), f(6), f(5), f(4), \
                     f(3), f(2), f(1), f(0))
#endif

#ifdef ELEMENT_IS_NARROW
#include "fused/vec_avx512_narrow.h"
#else

/* Indices into two vectors laid end to end. */
#define EVEN(l) (2 * (l))
#define ODD(l) (2 * (l) + 1)
#define ZIP_LOW(l) ((l) / 2 + (l) % 2 * LANES)
#define ZIP_HIGH(l) (ZIP_LOW(l) + LANES / 2)

SPECIALISED vec_pair load_half(const element *p, const element *q, int64_t m) {
    return (vec_pair){vec_load(p, m), vec_load(q, m)};
}

SPECIALISED void store_half(element *p, element *q, vec_pair x, int64_t m, bool stream) {
    vec_store(p, x.a, m, stream);
    vec_store(q, x.b, m, stream);
}

SPECIALISED vec_pair load_adjacent(const element *p, int64_t m) {
    const vec low = vec_load(p, min_index(2 * m, LANES));
    const vec high = 2 * m > LANES ? vec_load(p + LANES, 2 * m - LANES) : low;
    return (vec_pair){OP(permutex2var)(low, EACH_LANE(EVEN), high),
                      OP(permutex2var)(low, EACH_LANE(ODD), high)};
}

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m, bool stream) {
    vec_store(p, OP(permutex2var)(x.a, EACH_LANE(ZIP_LOW), x.b), min_index(2 * m, LANES), stream);
    if (2 * m > LANES)
        vec_store(p + LANES, OP(permutex2var)(x.a, EACH_LANE(ZIP_HIGH), x.b), 2 * m - LANES,
                  stream);
}

#endif
