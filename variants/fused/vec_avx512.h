/* AVX-512 F, BW, DQ and VL. The contract is in vec.h. */
#include "fused/bytes_x86.h"

/* The constant register whose lane l is f(l). */
#ifdef DTYPE_F64
#define EACH_LANE(f) _mm512_setr_epi64(f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7))
#else
#define EACH_LANE(f)                                                                               \
    _mm512_set_epi32(f(15), f(14), f(13), f(12), f(11), f(10), f(9), f(8), f(7), f(6), f(5), f(4), \
                     f(3), f(2), f(1), f(0))
#endif

/* For permutations of 16-bit words: lane l holds the indices of words 2l and 2l + 1. */
#define WORDS(first, second) ((first) | (second) << 16)

#ifdef DTYPE_BF16
#include "fused/vec_avx512_bf16.h"
#else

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

/* Without the empty assembly, gcc loads a vector again for each product that it enters. */
SPECIALISED vec vec_load(const real *p, int64_t m) {
    vec x = (vec)load_512(p, m * (int64_t)sizeof(real));
    __asm__("" : "+v"(x));
    return x;
}

SPECIALISED void vec_store(real *p, vec x, int64_t m, bool stream) {
    store_512(p, (__m512i)x, m * (int64_t)sizeof(real), stream);
}

/* Indices into two vectors laid end to end. */
#define EVEN(l) (2 * (l))
#define ODD(l) (2 * (l) + 1)

SPECIALISED vec_pair unzip(vec low, vec high) {
    return (vec_pair){OP(permutex2var)(low, EACH_LANE(EVEN), high),
                      OP(permutex2var)(low, EACH_LANE(ODD), high)};
}

#ifdef DTYPE_F16
#define narrow(x) _mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT)
#define load_elements(p, m) _mm512_cvtph_ps(load_256(p, 2 * (m)))
#define store_elements(p, x, m, stream) store_256(p, narrow(x), 2 * (m), stream)
#define ZIP_WORDS(l) WORDS(l, (l) + 32)

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m, bool stream) {
    const __m512i a = _mm512_castsi256_si512(narrow(x.a)), b = _mm512_castsi256_si512(narrow(x.b));
    store_512(p, _mm512_permutex2var_epi16(a, EACH_LANE(ZIP_WORDS), b), 4 * m, stream);
}
#else
#define load_elements vec_load
#define store_elements vec_store
#define ZIP_LOW(l) ((l) / 2 + (l) % 2 * LANES)
#define ZIP_HIGH(l) (ZIP_LOW(l) + LANES / 2)

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m, bool stream) {
    vec_store(p, OP(permutex2var)(x.a, EACH_LANE(ZIP_LOW), x.b), min_index(2 * m, LANES), stream);
    if (m == LANES)
        vec_store(p + LANES, OP(permutex2var)(x.a, EACH_LANE(ZIP_HIGH), x.b), LANES, stream);
}
#endif

#include "fused/vec_elements.h"
#endif
