#include "io/rotate_stream.h"

#include "io/implied.h"
#include "positions.h"

#include <errno.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    BLOCK_BYTES = 256 << 10, /* a block stays in L2 between the kernel and the write */
    BLOCKS_MAPPED = 128,     /* how much of the input is mapped in before it is given back */
    BLOCKS_PER_THREAD = 16,  /* fewer do not pay for a thread */
    ROW_AXES = ROPELAB_CHANNEL
};

/* The output is cut into blocks of whole rows, each of them contiguous in the file. */
typedef struct {
    const ropelab_call *whole;
    ropelab_tensor input, output;
    int position_axes;
    int order[ROW_AXES];                     /* batch, head and token, outermost first */
    int64_t step[ROW_AXES], count[ROW_AXES]; /* a block's length along each, and how many fit */
    int64_t total, row_bytes;
    size_t output_bytes, scratch_bytes; /* a thread's scratch holds a block, then its positions */
} blocks;

static size_t whole_lines(size_t bytes) {
    return (bytes + 63) / 64 * 64;
}

static void order_axes(int order[ROW_AXES], const int64_t *stride) {
    for (int axis = 0; axis < ROW_AXES; axis++) {
        int place = 0;
        for (int other = 0; other < ROW_AXES; other++)
            place +=
                stride[other] > stride[axis] || (stride[other] == stride[axis] && other < axis);
        order[place] = axis;
    }
}

static void choose_blocks(blocks *b) {
    order_axes(b->order, b->output.stride);
    b->row_bytes = b->output.shape[ROPELAB_CHANNEL] * ropelab_dtype_size(b->output.dtype);
    b->total = 1;
    int64_t room = (BLOCK_BYTES + b->row_bytes - 1) / b->row_bytes, rows = 1;
    for (int place = ROW_AXES - 1; place >= 0; place--) {
        const int axis = b->order[place];
        b->step[axis] = MIN(room, b->output.shape[axis]);
        b->count[axis] = (b->output.shape[axis] + b->step[axis] - 1) / b->step[axis];
        b->total *= b->count[axis];
        room /= b->step[axis];
        rows *= b->step[axis];
    }
    b->output_bytes = whole_lines(rows * b->row_bytes);
    b->scratch_bytes = b->output_bytes + whole_lines(b->position_axes * rows * sizeof(double));
}

/* Positions are listed, as a shifted offset could round differently. */
static ropelab_positions block_positions(const blocks *b, const int64_t *first,
                                         const int64_t *shape, double *values) {
    const int64_t batches = shape[ROPELAB_BATCH], tokens = shape[ROPELAB_TOKEN];
    double *next = values;
    for (int axis = 0; axis < b->position_axes; axis++)
        for (int64_t row = 0; row < batches; row++)
            for (int64_t t = 0; t < tokens; t++)
                *next++ = position_at(&b->whole->positions, axis, first[ROPELAB_BATCH] + row,
                                      first[ROPELAB_TOKEN] + t);
    return (ropelab_positions){.values = values,
                               .batch_stride = tokens,
                               .axis_stride = b->position_axes > 1 ? batches * tokens : 0};
}

/* *at is the block's place in the output, in bytes. */
static ropelab_call block_call(const blocks *b, int64_t index, char *scratch, int64_t *at) {
    ropelab_call call = *b->whole;
    call.threads = 1;
    call.q = b->input;
    call.q_out = b->output;
    call.q_out.data = scratch;
    const int size = ropelab_dtype_size(call.q.dtype);
    int64_t first[ROW_AXES] = {0};
    *at = 0;
    for (int place = ROW_AXES - 1; place >= 0; place--) {
        const int axis = b->order[place];
        first[axis] = index % b->count[axis] * b->step[axis];
        index /= b->count[axis];
        *at += first[axis] * b->output.stride[axis] * size;
        call.q.data = (char *)call.q.data + first[axis] * call.q.stride[axis] * size;
        call.q.shape[axis] = call.q_out.shape[axis] =
            MIN(b->step[axis], call.q.shape[axis] - first[axis]);
    }
    call.positions = block_positions(b, first, call.q.shape, (double *)(scratch + b->output_bytes));
    call.tables = tables_from_batch(call.tables, first[ROPELAB_BATCH]);
    return call;
}

static int64_t block_bytes(const blocks *b, const ropelab_tensor *block) {
    const int64_t *shape = block->shape;
    return shape[ROPELAB_BATCH] * shape[ROPELAB_HEAD] * shape[ROPELAB_TOKEN] * b->row_bytes;
}

/* Rotating a block takes about as long as writing one, so a second thread hides one behind the
 * other. Each seeks to its own block: threads that waited their turn would crawl on a busy CPU. */
static bool write_blocks(FILE *out, const blocks *b, const array *input, char *scratch, int threads,
                         rotate_function *rotate, reason *why) {
    const bool read_in_order = input->owned.mapping && array_is_dense(input);
    const off_t start = ftello(out);
    atomic_bool stopped = false;
    bool rotated = true;
    int write_error = 0; /* errno belongs to the thread */
#pragma omp parallel for schedule(monotonic : dynamic) num_threads(threads)
    for (int64_t i = 0; i < b->total; i++) {
        if (stopped)
            continue;
        int64_t at;
        const ropelab_call call =
            block_call(b, i, scratch + omp_get_thread_num() * b->scratch_bytes, &at);
        const ropelab_status status = rotate(&call);
        flockfile(out);
        if (!stopped) {
            rotated = succeeded(status, why) &&
                      (threads == 1 || !fseeko(out, start + at, SEEK_SET) || ferror(out) ||
                       refuse(why, "cannot seek in the output: %s", strerror(errno)));
            stopped = !rotated || ferror(out) ||
                      !fwrite(call.q_out.data, block_bytes(b, &call.q), 1, out);
            write_error = errno;
        }
        funlockfile(out);
        if (read_in_order && (i + 1) % BLOCKS_MAPPED == 0)
            madvise(input->owned.mapping, input->owned.size, MADV_DONTNEED);
    }
    errno = write_error;
    return rotated;
}

bool rotate_stream(FILE *out, const array *input, const description *d, const ropelab_call *call,
                   rotate_function *rotate, reason *why) {
    if (!array_count(input))
        return true;
    blocks b = {.whole = call, .input = d->view};
    b.position_axes = call->positions.axis_stride ? d->positions.axes : 1;
    array dense = *input;
    array_set_dense_strides(&dense);
    if (!layout_view(&d->layout, &dense, &b.output, why))
        return false;
    choose_blocks(&b);
    const int64_t useful = MIN(omp_get_max_threads(), 1 + b.total / BLOCKS_PER_THREAD);
    const int threads = call->threads > 1 && ftello(out) >= 0 ? (int)MIN(call->threads, useful) : 1;
    char *scratch = aligned_alloc(64, threads * b.scratch_bytes);
    const bool done = scratch ? write_blocks(out, &b, input, scratch, threads, rotate, why)
                              : refuse(why, "out of memory");
    free(scratch);
    return done;
}
