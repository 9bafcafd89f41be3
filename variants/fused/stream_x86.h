/* Stores that bypass the caches, for both x86 ISAs. The address and the size are multiples of 16
 * bytes. Whole vectors are quicker, where the alignment allows them. */
#include <immintrin.h>

#define stream_fence _mm_sfence

SPECIALISED void stream_256(void *p, __m256i x, int64_t bytes) {
    if (bytes >= 32 && (uintptr_t)p % 32 == 0) {
        _mm256_stream_si256(p, x);
        return;
    }
    _mm_stream_si128(p, _mm256_castsi256_si128(x));
    if (bytes > 16)
        _mm_stream_si128((__m128i *)p + 1, _mm256_extracti128_si256(x, 1));
}

#ifdef __AVX512F__
SPECIALISED void stream_512(void *p, __m512i x, int64_t bytes) {
    if (bytes == 64 && (uintptr_t)p % 64 == 0) {
        _mm512_stream_si512(p, x);
        return;
    }
    stream_256(p, _mm512_castsi512_si256(x), bytes);
    if (bytes > 32)
        stream_256((__m256i *)p + 1, _mm512_extracti64x4_epi64(x, 1), bytes - 32);
}
#endif
