/* softmax(q·kᵀ/√D)·v, one tile of keys at a time, with a running peak and sum per query.
 *
 * Scores and outputs are held transposed, with a query in each lane. Softmax then needs no
 * reduction across a vector, and both products take shapes that OpenBLAS need not repack.
 */
#include "attend.h"
#include "element.h"
#include "real.h"

enum { LANES = GEMM_TILE };
typedef real lanes[LANES];

typedef struct {
    int64_t first, count;
    lanes *queries; /* [channel], times log2(e)/√D */
    lanes *outputs; /* [channel]: Σ 2^(score - peak)·v over the keys so far */
    real *peak;     /* the largest score so far */
    real *sum;      /* Σ 2^(score - peak) */
} query_tile;

typedef struct {
    int64_t first, count, key_width, value_width;
    real *keys, *values; /* [token][channel] */
    lanes *scores;       /* [token] */
} key_tile;

/* Widens `count` tokens, from element `row` on, into dense rows. */
static void fetch(const ropelab_tensor *x, int64_t row, int64_t count, real *restrict to) {
    const int64_t width = x->shape[ROPELAB_CHANNEL], step = x->stride[ROPELAB_CHANNEL];
    for (int64_t t = 0; t < count; t++, row += x->stride[ROPELAB_TOKEN], to += width) {
        if (x->dtype == REAL_DTYPE && step == 1)
            memcpy(to, (const real *)x->data + row, width * sizeof *to);
        else if (x->dtype == ROPELAB_BF16)
            for (int64_t c = 0; c < width; c++)
                to[c] = bf16_widen(((const uint16_t *)x->data)[row + c * step]);
        else
            for (int64_t c = 0; c < width; c++)
                to[c] = (real)element_get(x->data, x->dtype, row + c * step);
    }
}

/* `staged` holds the tile's queries as dense rows. */
static void begin(const query_tile *q, const key_tile *k, const real *staged) {
    const real scale = (real)(M_LOG2E / sqrt((double)k->key_width));
    for (int64_t c = 0; c < k->key_width; c++)
        for (int64_t i = 0; i < q->count; i++)
            q->queries[c][i] = staged[i * k->key_width + c] * scale;
    memset(q->outputs, 0, k->value_width * sizeof(lanes));
    for (int i = 0; i < LANES; i++) {
        q->peak[i] = -REAL_MAX;
        q->sum[i] = 0;
    }
}

/* The size of equal pieces, of at most GEMM_TILE channels each, in whole groups of 16. */
static int64_t piece_of(int64_t width) {
    const int64_t pieces = (width + GEMM_TILE - 1) / GEMM_TILE;
    return (width + 16 * pieces - 1) / (16 * pieces) * 16;
}

/* scores = keys·queries */
static void score(const query_tile *q, const key_tile *k) {
    const int64_t piece = piece_of(k->key_width);
    for (int64_t c = 0; c < k->key_width; c += piece)
        ropelab_gemm(&(gemm_product){REAL_DTYPE, .m = k->count, .n = q->count,
                                     .k = lesser(piece, k->key_width - c), .a = k->keys + c,
                                     .b = q->queries + c, .c = k->scores, .a_stride = k->key_width,
                                     .b_stride = LANES, .c_stride = LANES, .beta = c > 0});
}

/* On the diagonal, query i does not see the keys after it. */
static void hide_the_future(const key_tile *k) {
    for (int64_t j = 1; j < k->count; j++)
        for (int64_t i = 0; i < j; i++)
            k->scores[j][i] = -INFINITY;
}

/* Turns scores into 2^(score - peak), and rescales what was summed under the old peak. */
static void soften(const query_tile *q, const key_tile *k) {
    lanes peak, decay, sum = {0};
    memcpy(peak, q->peak, sizeof peak);
    for (int64_t j = 0; j < k->count; j++)
        for (int i = 0; i < LANES; i++)
            peak[i] = k->scores[j][i] > peak[i] ? k->scores[j][i] : peak[i];
    for (int64_t j = 0; j < k->count; j++)
        for (int i = 0; i < LANES; i++)
            sum[i] += k->scores[j][i] = power_of_two(k->scores[j][i] - peak[i]);
    for (int i = 0; i < LANES; i++) {
        decay[i] = power_of_two(q->peak[i] - peak[i]);
        q->sum[i] = q->sum[i] * decay[i] + sum[i];
    }
    memcpy(q->peak, peak, sizeof peak);
    for (int64_t c = 0; c < k->value_width; c++)
        for (int i = 0; i < LANES; i++)
            q->outputs[c][i] *= decay[i];
}

/* outputs += valuesᵀ·scores */
static void accumulate(const query_tile *q, const key_tile *k) {
    const int64_t piece = piece_of(k->value_width);
    for (int64_t c = 0; c < k->value_width; c += piece)
        ropelab_gemm(&(gemm_product){
            REAL_DTYPE, .transpose_a = true, .m = lesser(piece, k->value_width - c), .n = q->count,
            .k = k->count, .a = k->values + c, .b = k->scores, .c = q->outputs + c,
            .a_stride = k->value_width, .b_stride = LANES, .c_stride = LANES, .beta = 1});
}

static void finish(const query_tile *q, const ropelab_tensor *out, int64_t row) {
    const int64_t width = out->shape[ROPELAB_CHANNEL];
    for (int64_t c = 0; c < width; c++)
        for (int i = 0; i < LANES; i++)
            q->outputs[c][i] /= q->sum[i];
    for (int64_t i = 0; i < q->count; i++, row += out->stride[ROPELAB_TOKEN]) {
        if (out->dtype == REAL_DTYPE)
            for (int64_t c = 0; c < width; c++)
                ((real *)out->data)[row + c] = q->outputs[c][i];
        else
            for (int64_t c = 0; c < width; c++)
                ((uint16_t *)out->data)[row + c] = out->dtype == ROPELAB_BF16
                                                       ? bf16_narrow((float)q->outputs[c][i])
                                                       : f16_narrow((float)q->outputs[c][i]);
    }
}

static void *take(lanes **scratch, int64_t rows) {
    *scratch += rows;
    return *scratch - rows;
}

void ATTEND(const attend_tensors *t, int64_t batch, int64_t head, int64_t first_token,
            void *scratch) {
    const int64_t tokens = t->q.shape[ROPELAB_TOKEN],
                  end = lesser(first_token + BAND_TOKENS, tokens);
    const int64_t key_head = head / (t->q.shape[ROPELAB_HEAD] / t->k.shape[ROPELAB_HEAD]);
    lanes *free_rows = scratch;
    key_tile k = {.key_width = t->k.shape[ROPELAB_CHANNEL],
                  .value_width = t->v.shape[ROPELAB_CHANNEL]};
    k.keys = take(&free_rows, k.key_width);
    k.values = take(&free_rows, k.value_width);
    k.scores = take(&free_rows, GEMM_TILE);
    memset(k.scores, 0, GEMM_TILE * sizeof(lanes)); /* the lanes that no query fills */

    query_tile band[BAND_TILES], *band_end = band;
    for (int64_t first = first_token; first < end; first += LANES) {
        query_tile *q = band_end++;
        *q = (query_tile){.first = first, .count = lesser(LANES, end - first)};
        q->queries = take(&free_rows, k.key_width);
        q->outputs = take(&free_rows, k.value_width);
        q->peak = take(&free_rows, 1);
        q->sum = take(&free_rows, 1);
        fetch(&t->q, row_start(&t->q, batch, head, first), q->count, k.keys);
        begin(q, &k, k.keys);
    }
    for (k.first = 0; k.first < (t->causal ? end : tokens); k.first += GEMM_TILE) {
        k.count = lesser(GEMM_TILE, tokens - k.first);
        fetch(&t->k, row_start(&t->k, batch, key_head, k.first), k.count, k.keys);
        fetch(&t->v, row_start(&t->v, batch, key_head, k.first), k.count, k.values);
        for (const query_tile *q = band; q < band_end; q++) {
            if (t->causal && q->first < k.first)
                continue;
            score(q, &k);
            if (t->causal && q->first == k.first)
                hide_the_future(&k);
            soften(q, &k);
            accumulate(q, &k);
        }
    }
    for (const query_tile *q = band; q < band_end; q++)
        finish(q, &t->out, row_start(&t->out, batch, head, q->first));
}
