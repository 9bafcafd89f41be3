/* AVX2's loads and stores of bf16. Part of vec_avx2.h. */

/* For a shuffle of 16 bytes: the even words, then the odd ones. */
#define UNZIP_WORDS _mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15)

/* Rounds 16 floats at once, given their top and bottom words. A top goes up if its bottom, less one
 * for an even top, is at least half way. The saturation and the maximum stop the NaNs 0x7fff and
 * 0xffff from wrapping round. */
SPECIALISED __m256i round_tops(__m256i top, __m256i bottom) {
    const __m256i even = _mm256_andnot_si256(top, _mm256_set1_epi16(1));
    const __m256i up = _mm256_srli_epi16(_mm256_subs_epu16(bottom, even), 15);
    return _mm256_max_epu16(top, _mm256_adds_epi16(top, up));
}

/* Both halves of the vector get all eight words, and each moves four of them to the top. */
SPECIALISED vec widen(__m128i words) {
    const __m256i to_top = _mm256_setr_epi32(0x01008080, 0x03028080, 0x05048080, 0x07068080,
                                             0x09088080, 0x0b0a8080, 0x0d0c8080, 0x0f0e8080);
    return _mm256_castsi256_ps(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(words), to_top));
}

SPECIALISED vec_pair load_half(const element *p, const element *q, int64_t m) {
    return (vec_pair){widen(load_128(p, 2 * m)), widen(load_128(q, 2 * m))};
}

SPECIALISED void store_half(element *p, element *q, vec_pair x, int64_t m, bool stream) {
    const __m256i order = _mm256_set_m128i(UNZIP_WORDS, UNZIP_WORDS);
    const __m256i a = _mm256_shuffle_epi8(_mm256_castps_si256(x.a), order);
    const __m256i b = _mm256_shuffle_epi8(_mm256_castps_si256(x.b), order);
    const __m256i fours = round_tops(_mm256_unpackhi_epi64(a, b), _mm256_unpacklo_epi64(a, b));
    const __m256i halves = _mm256_permute4x64_epi64(fours, 0xd8);
    store_128(p, _mm256_castsi256_si128(halves), 2 * m, stream);
    store_128(q, _mm256_extracti128_si256(halves, 1), 2 * m, stream);
}

SPECIALISED vec_pair load_adjacent(const element *p, int64_t m) {
    const __m256i pairs = load_256(p, 4 * m);
    return (vec_pair){_mm256_castsi256_ps(_mm256_slli_epi32(pairs, 16)),
                      _mm256_castsi256_ps(_mm256_and_si256(pairs, _mm256_set1_epi32(-0x10000)))};
}

SPECIALISED void store_adjacent(element *p, vec_pair x, int64_t m, bool stream) {
    const __m256i a = _mm256_castps_si256(x.a), b = _mm256_castps_si256(x.b);
    const __m256i top = _mm256_blend_epi16(_mm256_srli_epi32(a, 16), b, 0xaa);
    const __m256i bottom = _mm256_blend_epi16(a, _mm256_slli_epi32(b, 16), 0xaa);
    store_256(p, round_tops(top, bottom), 4 * m, stream);
}
