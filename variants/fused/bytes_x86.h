/* Loads and stores of a register's first bytes, for both x86 ISAs. The count is a power of two, and
 * a load zeroes the rest. Nothing is masked: a masked access stalls on recent stores anywhere in its
 * 64 bytes, which in place is every time. A streaming store is split until it is aligned. */
#include <immintrin.h>
#include <string.h>

#define stream_fence _mm_sfence

SPECIALISED __m128i load_128(const void *p, int64_t bytes) {
    if (bytes >= 16)
        return _mm_loadu_si128(p);
    int64_t low = 0;
    memcpy(&low, p, bytes);
    return _mm_cvtsi64_si128(low);
}

SPECIALISED void store_128(void *p, __m128i x, int64_t bytes, bool stream) {
    const int64_t low = _mm_cvtsi128_si64(x);
    if (bytes < 16)
        memcpy(p, &low, bytes);
    else if (stream)
        _mm_stream_si128(p, x);
    else
        _mm_storeu_si128(p, x);
}

SPECIALISED __m256i load_256(const void *p, int64_t bytes) {
    return bytes == 32 ? _mm256_loadu_si256(p) : _mm256_zextsi128_si256(load_128(p, bytes));
}

SPECIALISED void store_256(void *p, __m256i x, int64_t bytes, bool stream) {
    if (bytes == 32 && !stream) {
        _mm256_storeu_si256(p, x);
    } else if (bytes == 32 && (uintptr_t)p % 32 == 0) {
        _mm256_stream_si256(p, x);
    } else {
        store_128(p, _mm256_castsi256_si128(x), min_index(bytes, 16), stream);
        if (bytes == 32)
            store_128((char *)p + 16, _mm256_extracti128_si256(x, 1), 16, stream);
    }
}

#ifdef __AVX512F__
SPECIALISED __m512i load_512(const void *p, int64_t bytes) {
    return bytes == 64 ? _mm512_loadu_si512(p) : _mm512_zextsi256_si512(load_256(p, bytes));
}

SPECIALISED void store_512(void *p, __m512i x, int64_t bytes, bool stream) {
    if (bytes == 64 && !stream) {
        _mm512_storeu_si512(p, x);
    } else if (bytes == 64 && (uintptr_t)p % 64 == 0) {
        _mm512_stream_si512(p, x);
    } else {
        store_256(p, _mm512_castsi512_si256(x), min_index(bytes, 32), stream);
        if (bytes == 64)
            store_256((char *)p + 32, _mm512_extracti64x4_epi64(x, 1), 32, stream);
    }
}
#endif
