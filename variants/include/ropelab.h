/* ropelab: rotary position embeddings.
 *
 * Pair i of a token at position p turns through the angle p·w_i and is scaled by the gain m:
 *
 *     (a, b) -> m·(a·cos - b·sin, a·sin + b·cos)
 *
 * Describe the RoPE in a ropelab_spec, turn it into a plan once, then call ropelab_apply.
 * A field left at zero takes its default. Every function is thread-safe, and one that fails has
 * written nothing. Results assume the default floating-point environment.
 */
#ifndef ROPELAB_H
#define ROPELAB_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define ROPELAB_API __attribute__((visibility("default")))
#else
#define ROPELAB_API
#endif

#define ROPELAB_MAX_POSITION 2147483648.0 /* |position| <= 2^31 */
#define ROPELAB_MAX_FREQUENCY 1024.0      /* |radians per position| */
#define ROPELAB_MAX_GAIN 1024.0           /* 1/1024 <= gain <= 1024 */
#define ROPELAB_MAX_HEAD_DIM (1 << 24)
#define ROPELAB_MAX_AXES 8

/* ---- Status ---- */

typedef enum {
    ROPELAB_OK,
    ROPELAB_BAD_ARGUMENT,
    ROPELAB_OVERLAP,     /* an output shares memory with something other than its own input */
    ROPELAB_UNSUPPORTED, /* this build or this CPU lacks the implementation */
    ROPELAB_NO_MEMORY
} ropelab_code;

typedef struct {
    ropelab_code code;
    const char *message; /* static text, never NULL */
} ropelab_status;

/* ---- Implementations ---- */

typedef enum { ROPELAB_F32, ROPELAB_F64, ROPELAB_F16, ROPELAB_BF16, ROPELAB_DTYPES } ropelab_dtype;

typedef enum {
    ROPELAB_FUSED,
    ROPELAB_MATRIX,
    ROPELAB_SPLIT,
    ROPELAB_STACKED,
    ROPELAB_BROADCAST,
    ROPELAB_BLAS, /* through ropelab_blas_apply only */
    ROPELAB_FORMS
} ropelab_form;

typedef enum {
    ROPELAB_BEST_ISA,
    ROPELAB_SCALAR,
    ROPELAB_AVX2,
    ROPELAB_AVX512,
    ROPELAB_NEON,
    ROPELAB_ISAS
} ropelab_isa;

/* How positions become cosines and sines. All but the first lose accuracy as positions grow. */
typedef enum {
    ROPELAB_EXACT,     /* two-double frequencies, reduced with FMA */
    ROPELAB_F64_POWER, /* float64 power and product, rounded to float32 */
    ROPELAB_F32_EXP,   /* float32 exp and product */
    ROPELAB_F32_POWER, /* float32 power and product */
    ROPELAB_RECIPES
} ropelab_recipe;

/* ---- The description ---- */

typedef enum {
    ROPELAB_ADJACENT = 1,     /* channels (2i, 2i+1) */
    ROPELAB_HALF,             /* channels (i, i+n), for n pairs */
    ROPELAB_ADJACENT_TO_HALF, /* reads adjacent, writes half; backward does the reverse */
    ROPELAB_PAIRINGS
} ropelab_pairing;

/* With R the rotary width, the plain ladder is W_i = theta^(-2i/R). */
typedef enum {
    ROPELAB_PLAIN,        /* W_i */
    ROPELAB_LINEAR,       /* W_i / factor */
    ROPELAB_DYNAMIC,      /* theta grows once sequence_length passes original_length */
    ROPELAB_YARN,         /* a ramp over i from W_i to W_i / factor, and a gain */
    ROPELAB_LLAMA3,       /* a ramp over the turns made within original_length */
    ROPELAB_LONGROPE,     /* W_i / factors[i], from one of two lists, and a gain */
    ROPELAB_PROPORTIONAL, /* W_i / factor for the first moving_pairs, then 0 */
    ROPELAB_CUSTOM,       /* frequencies[i] */
    ROPELAB_SCHEDULES
} ropelab_schedule_kind;

typedef struct {
    ropelab_schedule_kind kind;
    double factor;          /* required, except that proportional defaults to 1 */
    double original_length; /* dynamic, yarn, llama3, longrope: the length before scaling */
    double sequence_length; /* dynamic, longrope: usually 1 + the largest position; required */

    double beta_fast, beta_slow;   /* yarn: 32 and 1 */
    double mscale, mscale_all_dim; /* yarn: used only when both are given */
    bool untruncated;              /* yarn: keep the ramp's ends fractional */

    double low_freq_factor, high_freq_factor; /* llama3: required */
    const double *short_factor, *long_factor; /* longrope: one per pair */
    int64_t moving_pairs;                     /* proportional: required */
    const double *frequencies;                /* custom: radians per position, one per pair */
} ropelab_schedule;

/* Which of a token's positions each pair follows. */
typedef enum {
    ROPELAB_ONE_AXIS,
    ROPELAB_AXIS_LADDERS, /* FLUX, 2-D vision: axis j owns the next pairs[j] pairs, and a ladder
                             of its own with R = 2·pairs[j]; plain, linear or custom schedule */
    ROPELAB_AXIS_BLOCKS,  /* M-RoPE: the same ownership, along one ladder */
    ROPELAB_AXIS_CYCLE,   /* M-RoPE in turn: axis j = i mod count if i < count·pairs[j], else 0 */
    ROPELAB_AXIS_CUSTOM,  /* of_pair[i] */
    ROPELAB_AXIS_KINDS
} ropelab_axes_kind;

typedef struct {
    ropelab_axes_kind kind;
    int count;
    int64_t pairs[ROPELAB_MAX_AXES]; /* ladders, blocks: they sum to the number of pairs */
    const uint8_t *of_pair;
} ropelab_axes;

typedef struct {
    int64_t head_dim;        /* required */
    int64_t rotary_start;    /* channels outside the slice pass through bit for bit */
    int64_t rotary_dim;      /* even; default: the rest of the head */
    ropelab_pairing pairing; /* required */
    double theta;            /* required, unless the schedule is custom */
    double gain;             /* default: the schedule's attention factor, or 1 */
    bool clockwise;          /* negates every angle */
    ropelab_schedule schedule;
    ropelab_axes axes;
} ropelab_spec;

/* A spec resolved to a frequency and an axis per pair. Immutable; it keeps none of the spec's
 * pointers, and its size does not depend on the context length. */
typedef struct ropelab_plan ropelab_plan;

ROPELAB_API ropelab_status ropelab_plan_create(const ropelab_spec *spec, ropelab_plan **plan);
ROPELAB_API void ropelab_plan_destroy(ropelab_plan *plan);

ROPELAB_API int64_t ropelab_plan_pairs(const ropelab_plan *plan);
ROPELAB_API double ropelab_plan_gain(const ropelab_plan *plan);
/* Radians per position, negative if clockwise. Requires 0 <= pair < ropelab_plan_pairs. */
ROPELAB_API double ropelab_plan_frequency(const ropelab_plan *plan, int64_t pair);

/* ---- A call ---- */

enum { ROPELAB_BATCH, ROPELAB_HEAD, ROPELAB_TOKEN, ROPELAB_CHANNEL, ROPELAB_RANK };

/* Axes are always listed as batch, head, token, channel; the strides give the layout. They count
 * elements and may be negative, or zero in an input. */
typedef struct {
    void *data;
    ropelab_dtype dtype;
    int64_t shape[ROPELAB_RANK], stride[ROPELAB_RANK];
} ropelab_tensor;

/* Token t of batch row b is at offset + t, plus row_offsets[b] if given, on every axis.
 * Alternatively it is at values[axis·axis_stride + b·batch_stride + t]. */
typedef struct {
    double offset;
    const double *row_offsets;
    const double *values;
    int64_t axis_stride, batch_stride;
} ropelab_positions;

/* Cosines and sines of any values, gain included. Positions select the row: pair i of a token at
 * position p in batch row b reads element b·batch_stride + p·row_stride + i·pair_stride. Tables
 * as wide as the slice are read through the strides: pair_stride is 1 if they repeat their first
 * half, and 2 if they repeat each entry. */
typedef struct {
    void *cos, *sin;
    ropelab_dtype dtype;
    int64_t rows; /* positions must be whole numbers in [0, rows) */
    int64_t batch_stride, row_stride, pair_stride;
} ropelab_tables;

typedef struct {
    const ropelab_plan *plan;
    /* k is optional, and may differ from q in heads and strides. An output is its input, exactly,
     * or shares no element with any other argument. */
    ropelab_tensor q, q_out, k, k_out;
    ropelab_positions positions;
    ropelab_tables tables; /* if given, they replace the plan's frequencies and gain */
    bool backward;         /* the transpose: the gradient, and the inverse when the gain is 1 */
    ropelab_form form;
    ropelab_isa isa;
    ropelab_recipe recipe;
    int threads; /* at most this many; default 1 */
} ropelab_call;

/* Rotates q and k. Allocates nothing. */
ROPELAB_API ropelab_status ropelab_apply(const ropelab_call *call);

/* Computes the angles of batches x tokens once, for reuse across layers. The caller sets `cos`,
 * `sin` and `dtype` (f64 for f64 tensors, else f32), with room for batches·tokens·pairs elements
 * each; the rest is filled in. A call with these tables and zeroed positions gives the same bits
 * as one with `positions` and `recipe`. Tables of one batch row serve any number of rows. */
ROPELAB_API ropelab_status ropelab_prepare(const ropelab_plan *plan,
                                           const ropelab_positions *positions, int64_t batches,
                                           int64_t tokens, ropelab_recipe recipe,
                                           ropelab_tables *tables);

/* Views dense memory whose axes run in the order of `layout`: "bhtd", "bthd" or any other order of
 * those four letters. Any other string gives a tensor that every call refuses. */
ROPELAB_API ropelab_tensor ropelab_dense(void *data, ropelab_dtype dtype, const char *layout,
                                         int64_t batches, int64_t heads, int64_t tokens,
                                         int64_t channels);

/* ---- What is available, and its names (NULL for a value out of range) ---- */

ROPELAB_API bool ropelab_isa_runs_here(ropelab_isa isa);
ROPELAB_API ropelab_isa ropelab_best_isa(void);
ROPELAB_API ropelab_recipe ropelab_own_recipe(ropelab_form form);
ROPELAB_API int ropelab_dtype_size(ropelab_dtype dtype);

ROPELAB_API const char *ropelab_version(void);
ROPELAB_API const char *ropelab_dtype_name(ropelab_dtype dtype);
ROPELAB_API const char *ropelab_form_name(ropelab_form form);
ROPELAB_API const char *ropelab_isa_name(ropelab_isa isa);
ROPELAB_API const char *ropelab_recipe_name(ropelab_recipe recipe);
ROPELAB_API const char *ropelab_pairing_name(ropelab_pairing pairing);
ROPELAB_API const char *ropelab_schedule_name(ropelab_schedule_kind kind);

/* ---- In libropelab_blas, which needs OpenBLAS; these two allocate ---- */

/* ropelab_apply, with the blas form as well. That form runs whichever kernels OpenBLAS picks. */
ROPELAB_API ropelab_status ropelab_blas_apply(const ropelab_call *call);

/* softmax(RoPE(q)·RoPE(k)ᵀ / sqrt(D))·v, in memory linear in the tokens. */
typedef struct {
    ropelab_call rope; /* q, k and how to rotate them; q_out and k_out are not used */
    ropelab_tensor v;  /* k's heads, which divide q's */
    void *out;         /* dense [batch, token, q's heads · v's channels], in q's dtype */
    bool causal;
} ropelab_attention_call;

ROPELAB_API ropelab_status ropelab_attention(const ropelab_attention_call *call);

#ifdef __cplusplus
}
#endif

#endif
