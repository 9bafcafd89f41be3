#include "io/rotate_stream.h"

#include "positions.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    BLOCK_BYTES = 256 << 10,  /* a block stays in L2 between the kernel and the write */
    RELEASE_BYTES = 32 << 20, /* how much of the input is mapped in before it is given back */
    ROW_AXES = ROPELAB_CHANNEL
};

/* The output is cut into blocks of whole rows, each of them contiguous in the file. */
typedef struct {
    const ropelab_call *whole;
    ropelab_tensor input, output; /* the output's data is one block's buffer */
    int position_axes;
    int order[ROW_AXES];    /* batch, head and token, outermost first */
    int64_t step[ROW_AXES]; /* a block's length along each */
    double *positions;
} blocks;

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* Returns the rows in a block. */
static int64_t choose_blocks(blocks *b, int64_t row_bytes) {
    const int64_t *stride = b->output.stride;
    for (int axis = 0; axis < ROW_AXES; axis++) {
        int place = 0;
        for (int other = 0; other < ROW_AXES; other++)
            place +=
                stride[other] > stride[axis] || (stride[other] == stride[axis] && other < axis);
        b->order[place] = axis;
    }
    int64_t room = (BLOCK_BYTES + row_bytes - 1) / row_bytes, rows = 1;
    for (int place = ROW_AXES - 1; place >= 0; place--) {
        const int axis = b->order[place];
        b->step[axis] = smaller(room, b->output.shape[axis]);
        room /= b->step[axis];
        rows *= b->step[axis];
    }
    return rows;
}

/* Positions are listed, as a shifted offset could round differently. */
static ropelab_positions block_positions(const blocks *b, const int64_t *first,
                                         const int64_t *shape) {
    const int64_t batches = shape[ROPELAB_BATCH], tokens = shape[ROPELAB_TOKEN];
    double *next = b->positions;
    for (int axis = 0; axis < b->position_axes; axis++)
        for (int64_t row = 0; row < batches; row++)
            for (int64_t t = 0; t < tokens; t++)
                *next++ = position_at(&b->whole->positions, axis, first[ROPELAB_BATCH] + row,
                                      first[ROPELAB_TOKEN] + t);
    return (ropelab_positions){.values = b->positions,
                               .batch_stride = tokens,
                               .axis_stride = b->position_axes > 1 ? batches * tokens : 0};
}

static void *advanced(void *data, ropelab_dtype dtype, int64_t elements) {
    return (char *)data + elements * ropelab_dtype_size(dtype);
}

static ropelab_call block_call(const blocks *b, const int64_t first[ROW_AXES]) {
    ropelab_call call = *b->whole;
    call.q = b->input;
    call.q_out = b->output;
    for (int axis = 0; axis < ROW_AXES; axis++) {
        call.q.data = advanced(call.q.data, call.q.dtype, first[axis] * call.q.stride[axis]);
        call.q.shape[axis] = call.q_out.shape[axis] =
            smaller(b->step[axis], call.q.shape[axis] - first[axis]);
    }
    call.positions = block_positions(b, first, call.q.shape);
    if (call.tables.cos) {
        const int64_t skipped = first[ROPELAB_BATCH] * call.tables.batch_stride;
        call.tables.cos = advanced(call.tables.cos, call.tables.dtype, skipped);
        call.tables.sin = advanced(call.tables.sin, call.tables.dtype, skipped);
    }
    return call;
}

static bool next_block(const blocks *b, int64_t first[ROW_AXES]) {
    for (int place = ROW_AXES - 1; place >= 0; place--) {
        const int axis = b->order[place];
        first[axis] += b->step[axis];
        if (first[axis] < b->output.shape[axis])
            return true;
        first[axis] = 0;
    }
    return false;
}

static bool write_blocks(FILE *out, const blocks *b, const array *input, int64_t row_bytes,
                         rotate_function *rotate, reason *why) {
    const bool read_in_order = input->owned.mapping && array_is_dense(input);
    int64_t first[ROW_AXES] = {0}, mapped_in = 0;
    do {
        const ropelab_call call = block_call(b, first);
        if (!succeeded(rotate(&call), why))
            return false;
        const int64_t *shape = call.q.shape;
        const int64_t rows = shape[ROPELAB_BATCH] * shape[ROPELAB_HEAD] * shape[ROPELAB_TOKEN];
        fwrite(call.q_out.data, row_bytes, rows, out);
        mapped_in += rows * row_bytes;
        if (read_in_order && mapped_in >= RELEASE_BYTES) {
            madvise(input->owned.mapping, input->owned.size, MADV_DONTNEED);
            mapped_in = 0;
        }
    } while (!ferror(out) && next_block(b, first));
    return true;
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
    const int64_t row_bytes = d->spec.head_dim * array_type_size(input->type);
    const int64_t rows = choose_blocks(&b, row_bytes);
    b.output.data = aligned_alloc(64, (rows * row_bytes + 63) / 64 * 64);
    b.positions = malloc(b.position_axes * rows * sizeof *b.positions);
    const bool done = b.output.data && b.positions
                          ? write_blocks(out, &b, input, row_bytes, rotate, why)
                          : refuse(why, "out of memory");
    free(b.output.data);
    free(b.positions);
    return done;
}
