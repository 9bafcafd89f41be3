/* AVX2's loads and stores of 16-bit elements, or words. Part of vec_avx2.h. */

SPECIALISED __m128i load_words(const element *p) {
    return _mm_loadu_si128((const void *)p);
}

SPECIALISED void store_words(element *p, __m128i words, bool stream) {
    if (stream)
        _mm_stream_si128((void *)p, words);
    else
        _mm_storeu_si128((void *)p, words);
}

/* The even words, then the odd ones. */
SPECIALISED __m256i unzip_words(__m256i pairs) {
    const __m128i order = _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15);
    return _mm256_permute4x64_epi64(_mm256_shuffle_epi8(pairs, _mm256_set_m128i(order, order)),
                                    0xd8);
}

#ifdef DTYPE_F16

#define narrow(x) _mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT)

SPECIALISED vec_pair load_whole_half(const element *p, const element *q) {
    return (vec_pair){_mm256_cvtph_ps(load_words(p)), _mm256_cvtph_ps(load_words(q))};
}

SPECIALISED void store_whole_half(element *p, element *q, vec_pair x, bool stream) {
    store_words(p, narrow(x.a), stream);
    store_words(q, narrow(x.b), stream);
}

SPECIALISED vec_pair load_whole_adjacent(const element *p) {
    const __m256i halves = unzip_words(_mm256_loadu_si256((const void *)p));
    return (vec_pair){_mm256_cvtph_ps(_mm256_castsi256_si128(halves)),
                      _mm256_cvtph_ps(_mm256_extracti128_si256(halves, 1))};
}

SPECIALISED void store_whole_adjacent(element *p, vec_pair x, bool stream) {
    const __m128i a = narrow(x.a), b = narrow(x.b);
    store_words(p, _mm_unpacklo_epi16(a, b), stream);
    store_words(p + LANES, _mm_unpackhi_epi16(a, b), stream);
}

#else

/* Rounds 16 floats at once, to words of .a and .b in turn. A top word goes up if bottom + 0x7fff +
 * (top & 1) carries, which the average shows in its highest bit. The saturation and the maximum
 * stop the NaNs 0x7fff and 0xffff from wrapping round. */
SPECIALISED __m256i narrow(vec_pair x) {
    const __m256i a = _mm256_castps_si256(x.a), b = _mm256_castps_si256(x.b);
    const __m256i top = _mm256_blend_epi16(_mm256_srli_epi32(a, 16), b, 0xaa);
    const __m256i bottom = _mm256_blend_epi16(a, _mm256_slli_epi32(b, 16), 0xaa);
    const __m256i bias =
        _mm256_or_si256(_mm256_and_si256(top, _mm256_set1_epi16(1)), _mm256_set1_epi16(0x7ffe));
    const __m256i carry = _mm256_srli_epi16(_mm256_avg_epu16(bottom, bias), 15);
    return _mm256_max_epu16(top, _mm256_adds_epi16(top, carry));
}

/* Both halves of the vector get all eight words, and each moves four of them to the top. */
SPECIALISED vec widen(__m128i words) {
    const __m256i to_top = _mm256_setr_epi32(0x01008080, 0x03028080, 0x05048080, 0x07068080,
                                             0x09088080, 0x0b0a8080, 0x0d0c8080, 0x0f0e8080);
    return _mm256_castsi256_ps(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(words), to_top));
}

SPECIALISED vec_pair load_whole_half(const element *p, const element *q) {
    return (vec_pair){widen(load_words(p)), widen(load_words(q))};
}

SPECIALISED void store_whole_half(element *p, element *q, vec_pair x, bool stream) {
    const __m256i halves = unzip_words(narrow(x));
    store_words(p, _mm256_castsi256_si128(halves), stream);
    store_words(q, _mm256_extracti128_si256(halves, 1), stream);
}

SPECIALISED vec_pair load_whole_adjacent(const element *p) {
    const __m256i pairs = _mm256_loadu_si256((const void *)p);
    return (vec_pair){_mm256_castsi256_ps(_mm256_slli_epi32(pairs, 16)),
                      _mm256_castsi256_ps(_mm256_and_si256(pairs, _mm256_set1_epi32(-0x10000)))};
}

SPECIALISED void store_whole_adjacent(element *p, vec_pair x, bool stream) {
    store_whole(p, _mm256_castsi256_ps(narrow(x)), stream);
}

#endif
