/* Widening is exact, and narrowing rounds to nearest even. The reference shares nothing with the
 * library: it lists the 16-bit values from their definition, and cuts the floats at the midpoints. */
#include "element.h"
#include "fused/vec.h"
#include "trusted.h"

#ifdef ELEMENT_IS_NARROW

#ifdef DTYPE_F16
enum { FRACTION_BITS = 10, BIAS = 15 };
#else
enum { FRACTION_BITS = 7, BIAS = 127 };
#endif

enum { SIGN = 0x8000, INFINITE = (2 * BIAS + 1) << FRACTION_BITS, CHUNK = 2048, SAMPLED = 251 };

/* Zeros in the other vector send AVX-512's bf16 store down its second path. */
typedef enum { HALF, ADJACENT, BESIDE_ZEROS, ROUTES } route;

/* Infinity's code gives the next power of two, which puts the last midpoint in its place. */
static double magnitude_of(int code) {
    const int exponent = code >> FRACTION_BITS, fraction = code % (1 << FRACTION_BITS);
    return exponent ? ldexp((1 << FRACTION_BITS) + fraction, exponent - BIAS - FRACTION_BITS)
                    : ldexp(fraction, 1 - BIAS - FRACTION_BITS);
}

static bool widens(element code, float x) {
    const int magnitude = code % SIGN;
    if (magnitude > INFINITE)
        return isnan(x);
    return fabsf(x) == (magnitude == INFINITE ? INFINITY : magnitude_of(magnitude)) &&
           !signbit(x) == (code < SIGN);
}

static bool widening_holds(int first) {
    element codes[2 * LANES];
    real half[2][LANES], adjacent[2][LANES];
    for (int j = 0; j < 2 * LANES; j++)
        codes[j] = (element)(first + j);
    const vec_pair x = load_half(codes, codes + LANES, LANES), y = load_adjacent(codes, LANES);
    memcpy(half, &x, sizeof half);
    memcpy(adjacent, &y, sizeof adjacent);
    for (int j = 0; j < 2 * LANES; j++)
        if (!widens(codes[j], half[j / LANES][j % LANES]) ||
            !widens(codes[j], adjacent[j % 2][j / 2]))
            return false;
    return true;
}

/* The bits of the largest float that rounds to a positive code. A tie goes to the even code. */
static uint32_t last_float_of(int code) {
    if (code == INFINITE)
        return float_bits(INFINITY);
    return float_bits((float)((magnitude_of(code) + magnitude_of(code + 1)) / 2)) - code % 2;
}

/* Stores take the results of arithmetic, so each float is first multiplied by 1. */
static void narrow_chunk(element *out, const real *in, route by) {
    static volatile real one = 1;
    real ones[LANES];
    element unused[LANES];
    for (int l = 0; l < LANES; l++)
        ones[l] = one;
    const vec unit = vec_load(ones, LANES);
    for (int j = 0; j < CHUNK; j += 2 * LANES) {
        const vec_pair x = {vec_mul(vec_load(in + j, LANES), unit),
                            vec_mul(vec_load(in + j + LANES, LANES), unit)};
        if (by == HALF) {
            store_half(out + j, out + j + LANES, x, LANES, false);
        } else if (by == ADJACENT) {
            store_adjacent(out + j, x, LANES, false);
        } else {
            store_half(out + j, unused, (vec_pair){.a = x.a}, LANES, false);
            store_half(unused, out + j + LANES, (vec_pair){.b = x.b}, LANES, false);
        }
    }
}

/* Which of a vector pair's outputs each of its lanes becomes. */
static uint32_t place_of(int lane, route by) {
    return by == ADJACENT ? lane % LANES * 2 + lane / LANES : lane;
}

static bool are_all(const element *out, int64_t count, int code) {
    element difference = 0;
    for (int64_t j = 0; j < count; j++)
        difference |= (element)(out[j] ^ code);
    return difference == 0;
}

static bool are_nans(const element *out, int64_t count) {
    for (int64_t j = 0; j < count; j++)
        if (out[j] % SIGN <= INFINITE)
            return false;
    return true;
}

/* Floats `first` to `first` + CHUNK - 1, of which the first rounds to `code` or is a NaN. */
static bool narrowing_holds(uint32_t first, int code, int sign, route by) {
    real in[CHUNK];
    element out[CHUNK];
    for (int j = 0; j < CHUNK; j += 2 * LANES)
        for (int l = 0; l < 2 * LANES; l++)
            in[j + l] = float_from_bits(((uint32_t)sign << 16) + first + j + place_of(l, by));
    narrow_chunk(out, in, by);
    int64_t done = 0;
    for (; code <= INFINITE && done < CHUNK; code++) {
        const int64_t end = min_index(CHUNK, (int64_t)last_float_of(code) + 1 - first);
        if (!are_all(out + done, end - done, sign | code))
            return false;
        done = end;
    }
    return are_nans(out + done, CHUNK - done);
}

/* A sample has every SAMPLED-th chunk, and those next to each power of two. */
static bool is_sampled(uint32_t first) {
    return first / CHUNK % SAMPLED == 0 || (first + 2 * CHUNK) % (1 << 23) < 4 * CHUNK;
}

const char *INSTANCE(conversions)(bool exhaustive) {
    for (int first = 0; first < 1 << 16; first += 2 * LANES)
        if (!widening_holds(first))
            return "widening";
    int code = 0;
    uint32_t last = last_float_of(code);
    for (uint32_t first = 0; first < 1u << 31; first += CHUNK) {
        while (code <= INFINITE && last < first)
            last = ++code <= INFINITE ? last_float_of(code) : 0;
        /* With one lane, the other routes are the same code. */
        const route routes = is_sampled(first) || (exhaustive && LANES > 1) ? ROUTES : exhaustive;
        for (route by = HALF; by < routes; by++)
            if (!narrowing_holds(first, code, 0, by) || !narrowing_holds(first, code, SIGN, by))
                return "narrowing";
    }
    return NULL;
}

#else

/* There is nothing to convert. */
const char *INSTANCE(conversions)(bool exhaustive) {
    (void)exhaustive;
    return NULL;
}

#endif
