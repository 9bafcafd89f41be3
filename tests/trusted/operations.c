/* The arithmetic, and which element each lane of a load or store touches, at every length. */
#include "angles/quadrant.h"
#include "element.h"
#include "fused/vec.h"
#include "random.h"
#include "trusted.h"

#if defined DTYPE_F16
#define DTYPE ROPELAB_F16
#elif defined DTYPE_BF16
#define DTYPE ROPELAB_BF16
#else
#define DTYPE REAL_DTYPE
#endif

enum { CANARY = 0xa5, ROUNDS = 4000, WINDOW = 512 };

typedef enum { REALS, HALF, ADJACENT, COPY, ACCESSES } access;

typedef union {
    vec vector;
    real lane[LANES];
} lanes;

static bool same(double x, double y) {
    return isnan(x) ? isnan(y) : x == y && signbit(x) == signbit(y);
}

/* Any bits, a number near 1, or a special value. */
static real any_real(uint64_t *seed) {
    static const real specials[] = {0, -0.0f, 1, INFINITY, -INFINITY, NAN};
    const uint32_t bits[2] = {draw(seed), draw(seed)};
    real x;
    memcpy(&x, bits, sizeof x);
    const int64_t kind = draw_below(seed, 32);
    return kind < 6 ? specials[kind] : kind < 18 ? x : (real)draw_signed(seed);
}

/* In every other round z is the rounded product, so that a second rounding would leave nothing. */
static bool arithmetic_holds(uint64_t *seed, bool cancelling) {
    lanes x, y, z;
    for (int l = 0; l < LANES; l++) {
        x.lane[l] = any_real(seed);
        y.lane[l] = any_real(seed);
        z.lane[l] = cancelling ? (real)(l % 2 ? 1 : -1) * x.lane[l] * y.lane[l] : any_real(seed);
    }
    const lanes product = {vec_mul(x.vector, y.vector)};
    const lanes sum = {vec_fma(x.vector, y.vector, z.vector)};
    const lanes difference = {vec_fms(x.vector, y.vector, z.vector)};
    for (int l = 0; l < LANES; l++)
        if (!same(product.lane[l], x.lane[l] * y.lane[l]) ||
            !same(sum.lane[l], real_fma(x.lane[l], y.lane[l], z.lane[l])) ||
            !same(difference.lane[l], real_fma(x.lane[l], y.lane[l], -z.lane[l])))
            return false;
    return true;
}

static ropelab_dtype dtype_of(access kind) {
    static const ropelab_dtype dtypes[] = {REAL_DTYPE, DTYPE};
    return dtypes[kind != REALS];
}

static int64_t bytes_of(access kind, int64_t m) {
    return m * (int64_t)(kind == REALS || kind == COPY ? sizeof(real) : 2 * sizeof(element));
}

/* Memory holds 1, 2, 3, ...; the half pairing finds its second run right after its first. */
static void count_up(void *memory, access kind, int64_t m) {
    const ropelab_dtype dtype = dtype_of(kind);
    for (int64_t j = 0; j < bytes_of(kind, m) / ropelab_dtype_size(dtype); j++)
        element_set(memory, dtype, j, (double)j + 1);
}

static real lane_of(access kind, int64_t m, int64_t l, bool second) {
    return (real)(kind == ADJACENT ? 2 * l + second + 1 : l + second * m + 1);
}

static bool load_holds(void *at, access kind, int64_t m) {
    count_up(at, kind, m);
    const vec_pair x = kind == HALF       ? load_half(at, (element *)at + m, m)
                       : kind == ADJACENT ? load_adjacent(at, m)
                                          : (vec_pair){.a = vec_load(at, m)};
    const lanes a = {x.a}, b = {x.b};
    for (int64_t l = 0; l < m; l++)
        if (a.lane[l] != lane_of(kind, m, l, false) ||
            (kind != REALS && b.lane[l] != lane_of(kind, m, l, true)))
            return false;
    return true;
}

static void store(void *at, const void *source, access kind, int64_t m, bool stream) {
    lanes a, b;
    for (int l = 0; l < LANES; l++) {
        a.lane[l] = lane_of(kind, m, l, false);
        b.lane[l] = lane_of(kind, m, l, true);
    }
    if (kind == REALS)
        vec_store(at, a.vector, m, stream);
    else if (kind == HALF)
        store_half(at, (element *)at + m, (vec_pair){a.vector, b.vector}, m, stream);
    else if (kind == ADJACENT)
        store_adjacent(at, (vec_pair){a.vector, b.vector}, m, stream);
    else
        vec_copy(at, source, 0, m, stream);
    stream_fence();
}

/* Nothing else in the window may change. A copy must keep even a signalling NaN's bits. */
static bool store_holds(unsigned char *window, int64_t offset, access kind, int64_t m,
                        bool stream) {
    _Alignas(64) unsigned char expected[WINDOW];
    memset(expected, CANARY, WINDOW);
    memset(window, CANARY, WINDOW);
    count_up(expected + offset, kind, m);
    if (kind == COPY) {
        const uint64_t signalling = sizeof(real) == 8 ? 0x7ff0000000000001 : 0x7f800001;
        memcpy(expected + offset, &signalling, sizeof(real));
    }
    store(window + offset, expected + offset, kind, m, stream);
    return memcmp(window, expected, WINDOW) == 0;
}

static const char *access_problem(fenced memory, access kind, int64_t m) {
    const int64_t bytes = bytes_of(kind, m), step = ropelab_dtype_size(dtype_of(kind));
    const bool whole_pieces = bytes % (kind == HALF ? 32 : 16) == 0;
    if (kind != COPY &&
        !(load_holds(memory.begin, kind, m) && load_holds(memory.end - bytes, kind, m)))
        return "load at a fence";
    if (!store_holds(memory.begin, 0, kind, m, false) ||
        !store_holds(memory.end - WINDOW, WINDOW - bytes, kind, m, false))
        return "store at a fence";
    for (int64_t offset = 0; offset <= 64; offset += step) {
        const bool may_stream = (offset % 16 == 0 && whole_pieces) || LANES == 1;
        if (kind != COPY && !load_holds(memory.begin + offset, kind, m))
            return "load";
        if (!store_holds(memory.begin, offset, kind, m, false) ||
            !store_holds(memory.begin, offset, kind, m, may_stream))
            return "store";
    }
    return NULL;
}

static bool quadrant_holds(int64_t k) {
    return quadrant_of((double)k + INTEGER_SHIFT) == (quadrant)((k % 4 + 4) % 4);
}

const char *INSTANCE(operations)(fenced memory) {
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        if (!arithmetic_holds(&seed, round % 2))
            return "arithmetic";
        if (!quadrant_holds(round - ROUNDS / 2) ||
            !quadrant_holds((int64_t)(draw_signed(&seed) * 0x1p42)))
            return "quadrant";
    }
    const char *problem = NULL;
    for (access kind = REALS; kind < ACCESSES; kind++)
        for (int64_t m = 1; m <= LANES && !problem; m *= 2)
            problem = access_problem(memory, kind, m);
    return problem;
}
