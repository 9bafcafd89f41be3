/* The blas form: each token's heads, as the rows of X, times that position's rotation matrix.
 *
 * With a row's channels gathered pair by pair, the matrix is block-diagonal, and pair i's block is
 *
 *     [  cos  sin ]
 *     [ -sin  cos ]
 *
 * A head wider than GEMM_TILE is multiplied by one diagonal tile at a time. The zeros add no error,
 * but they spread an infinity or a NaN across its tile.
 */
#include "angles/angles.h"
#include "call/validate.h"
#include "element.h"
#include "gemm.h"
#include "spec/plan.h"

#include <omp.h>
#include <stdlib.h>

/* One thread's memory, in the arithmetic's type. */
typedef struct {
    ropelab_dtype dtype;
    int64_t width, rows; /* of `before` and `after` */
    char *cosines, *sines, *matrix, *before, *after;
} workspace;

/* Pair i is channels first + i·step and first + i·step + gap. */
typedef struct {
    int64_t first, step, gap;
} pair_places;

static pair_places places(const ropelab_call *call, bool output) {
    const ropelab_plan *plan = call->plan;
    const bool half = plan->pairing == ROPELAB_HALF ||
                      (plan->pairing == ROPELAB_ADJACENT_TO_HALF && output != call->backward);
    return (pair_places){plan->rotary_start, half ? 1 : 2, half ? plan->pairs : 1};
}

static void gather(const workspace *w, int64_t row, const ropelab_tensor *x, int64_t start,
                   pair_places p) {
    for (int64_t c = 0; c < w->width; c++) {
        const int64_t channel = p.first + c / 2 * p.step + c % 2 * p.gap;
        element_set(w->before, w->dtype, row * w->width + c,
                    element_get(x->data, x->dtype, start + channel * x->stride[ROPELAB_CHANNEL]));
    }
}

static void scatter(const workspace *w, int64_t row, const ropelab_tensor *y, int64_t start,
                    pair_places p) {
    for (int64_t c = 0; c < w->width; c++) {
        const int64_t channel = p.first + c / 2 * p.step + c % 2 * p.gap;
        element_set(y->data, y->dtype, start + channel * y->stride[ROPELAB_CHANNEL],
                    element_get(w->after, w->dtype, row * w->width + c));
    }
}

/* Channels outside the slice keep their bits. */
static void pass_through(const ropelab_plan *plan, const ropelab_tensor *x, int64_t x_start,
                         const ropelab_tensor *y, int64_t y_start) {
    const int64_t size = dtype_size(x->dtype), slice = 2 * plan->pairs;
    for (int64_t i = 0; i < plan->head_dim - slice; i++) {
        const int64_t c = i < plan->rotary_start ? i : i + slice;
        memmove((char *)y->data + (y_start + c * y->stride[ROPELAB_CHANNEL]) * size,
                (const char *)x->data + (x_start + c * x->stride[ROPELAB_CHANNEL]) * size, size);
    }
}

/* after = before·R. The matrix's other entries have been zero since it was allocated. */
static void multiply(const workspace *w, int64_t rows) {
    const int64_t size = dtype_size(w->dtype);
    for (int64_t first = 0; first < w->width; first += GEMM_TILE) {
        const int64_t side = lesser(GEMM_TILE, w->width - first);
        for (int64_t c = 0; c < side; c += 2) {
            const double cosine = element_get(w->cosines, w->dtype, (first + c) / 2);
            const double sine = element_get(w->sines, w->dtype, (first + c) / 2);
            const int64_t corner = c * GEMM_TILE + c;
            element_set(w->matrix, w->dtype, corner, cosine);
            element_set(w->matrix, w->dtype, corner + 1, sine);
            element_set(w->matrix, w->dtype, corner + GEMM_TILE, -sine);
            element_set(w->matrix, w->dtype, corner + GEMM_TILE + 1, cosine);
        }
        ropelab_gemm(&(gemm_product){w->dtype, .m = rows, .n = side, .k = side,
                                     .a = w->before + first * size, .b = w->matrix,
                                     .c = w->after + first * size, .a_stride = w->width,
                                     .b_stride = GEMM_TILE, .c_stride = w->width});
    }
}

static void rotate_heads(const ropelab_call *call, const workspace *w, const ropelab_tensor *x,
                         const ropelab_tensor *y, int64_t batch, int64_t token) {
    const int64_t heads = tensor_is_empty(x) ? 0 : x->shape[ROPELAB_HEAD];
    for (int64_t first = 0; first < heads; first += w->rows) {
        const int64_t rows = lesser(w->rows, heads - first);
        for (int64_t row = 0; row < rows; row++)
            gather(w, row, x, row_start(x, batch, first + row, token), places(call, false));
        multiply(w, rows);
        for (int64_t row = 0; row < rows; row++) {
            const int64_t to = row_start(y, batch, first + row, token);
            scatter(w, row, y, to, places(call, true));
            pass_through(call->plan, x, row_start(x, batch, first + row, token), y, to);
        }
    }
}

static size_t workspace_bytes(const workspace *w) {
    return (2 * padded_pairs(w->width / 2) + GEMM_TILE * GEMM_TILE + 2 * w->rows * w->width) *
           dtype_size(w->dtype);
}

static workspace placed_at(workspace w, char *memory) {
    const int64_t size = dtype_size(w.dtype), angles = padded_pairs(w.width / 2) * size;
    w.cosines = memory;
    w.sines = w.cosines + angles;
    w.matrix = w.sines + angles;
    w.before = w.matrix + size * GEMM_TILE * GEMM_TILE;
    w.after = w.before + size * w.rows * w.width;
    return w;
}

static ropelab_status rotate(const ropelab_call *call) {
    const int64_t tokens = call->q.shape[ROPELAB_TOKEN];
    const int64_t count = call->q.shape[ROPELAB_BATCH] * tokens;
    const int64_t heads = call->q.shape[ROPELAB_HEAD] + call->k.shape[ROPELAB_HEAD];
    const int threads = ropelab_gemm_threads(call->threads, count);
    const workspace shape = {gemm_dtype(call->q.dtype), .width = 2 * call->plan->pairs,
                             .rows = lesser(GEMM_TILE, heads)};
    const size_t bytes = workspace_bytes(&shape);
    char *memory = calloc(threads, bytes);
    if (!memory)
        return status_of(ROPELAB_NO_MEMORY, "no memory for the rotation matrix");
#pragma omp parallel for num_threads(threads) schedule(static)
    for (int64_t i = 0; i < count; i++) {
        const workspace w = placed_at(shape, memory + omp_get_thread_num() * bytes);
        angles_of_token(call, i / tokens, i % tokens, w.cosines, w.sines);
        rotate_heads(call, &w, &call->q, &call->q_out, i / tokens, i % tokens);
        rotate_heads(call, &w, &call->k, &call->k_out, i / tokens, i % tokens);
    }
    free(memory);
    return status_ok();
}

ropelab_status ropelab_blas_apply(const ropelab_call *call) {
    if (!call || call->form != ROPELAB_BLAS)
        return ropelab_apply(call);
    ropelab_status status = ropelab_call_validate(call);
    if (status.code != ROPELAB_OK || call_is_empty(call))
        return status;
    status = ropelab_gemm_load();
    return status.code == ROPELAB_OK ? rotate(call) : status;
}
