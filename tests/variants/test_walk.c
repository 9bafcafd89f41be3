/* However a tensor lies in memory, and whichever path the walk takes, each head gets the bits that
 * it gets alone on the scalar ISA, and nothing else is written. */
#include "spec/plan.h"
#include "variants/fixture.h"

#include <sys/mman.h>
#include <unistd.h>

typedef struct {
    void *base;
    int64_t count;
    ropelab_tensor view;
} buffer;

/* Dense half of the time, so that the streaming paths run; otherwise with gaps and reversals. */
static buffer draw_buffer(uint64_t *seed, ropelab_dtype dtype, const int64_t *shape) {
    static const int orders[][4] = {{3, 2, 1, 0}, {3, 1, 2, 0}, {3, 1, 0, 2}, {0, 1, 2, 3}};
    const int *order = orders[draw_below(seed, 7) / 2];
    const bool dense = draw_below(seed, 2);
    buffer b = {.view.dtype = dtype};
    int64_t origin = draw_below(seed, dense ? 4 : 32) * (dense ? 8 : 1), stride = 1;
    b.count = origin + 32;
    for (int i = 0; i < ROPELAB_RANK; i++) {
        const int axis = order[i];
        stride += !dense && draw_below(seed, 4) == 0;
        const bool reversed = !dense && draw_below(seed, 6) == 0;
        b.view.shape[axis] = shape[axis];
        b.view.stride[axis] = reversed ? -stride : stride;
        origin += reversed ? stride * (shape[axis] - 1) : 0;
        stride *= shape[axis];
    }
    b.count += stride;
    b.base = random_elements(seed, dtype, b.count);
    b.view.data = (char *)b.base + origin * ropelab_dtype_size(dtype);
    return b;
}

static ropelab_plan *draw_plan(uint64_t *seed) {
    static const int64_t widths[] = {16, 32, 40, 48, 64, 128, 8, 24, 256, 257, 777};
    const int64_t pairs = draw_below(seed, 3) ? widths[draw_below(seed, 11)] : 1 + draw(seed) % 70;
    const int64_t unit = draw_below(seed, 2) ? 0 : draw_below(seed, 2) ? 16 : 7;
    ropelab_spec spec = {.rotary_dim = 2 * pairs, .rotary_start = unit * draw_below(seed, 4)};
    spec.head_dim = spec.rotary_start + spec.rotary_dim + unit * draw_below(seed, 4);
    spec.pairing = (ropelab_pairing)(1 + draw_below(seed, 3));
    spec.theta = 5e5;
    spec.gain = draw_below(seed, 2) ? 1 : 1.25;
    ropelab_plan *plan = plan_of(spec);
    if (draw_below(seed, 2)) /* as on a machine whose caches every tensor overflows */
        plan->l2_bytes = 8, plan->l3_bytes = 0;
    return plan;
}

/* The output's buffer as it should be after the call. */
static char *expected_buffer(const ropelab_call *call, const buffer *out) {
    const ropelab_tensor *in = &call->q;
    const int64_t size = ropelab_dtype_size(in->dtype), width = in->shape[ROPELAB_CHANNEL];
    const int64_t tokens = in->shape[ROPELAB_TOKEN];
    char *expected = malloc(out->count * size), *head = malloc(width * size);
    char *origin = expected + ((char *)out->view.data - (char *)out->base);
    memcpy(expected, out->base, out->count * size);
    ropelab_call alone = {
        .plan = call->plan, .backward = call->backward, .form = call->form, .isa = ROPELAB_SCALAR};
    alone.q = alone.q_out = ropelab_dense(head, in->dtype, "bhtd", 1, 1, 1, width);
    for (int64_t row = 0; row < element_count(in) / width; row++) {
        const int64_t batch = row / tokens / in->shape[ROPELAB_HEAD];
        for (int64_t j = 0; j < width; j++)
            memcpy(head + j * size, (char *)in->data + offset_of(in, row * width + j) * size, size);
        alone.positions.offset = call->positions.row_offsets[batch] + (double)(row % tokens);
        assert_ok(ropelab_apply(&alone));
        for (int64_t j = 0; j < width; j++)
            memcpy(origin + offset_of(&out->view, row * width + j) * size, head + j * size, size);
    }
    free(head);
    return expected;
}

static void use_prepared_angles(ropelab_call *call) {
    const int64_t batches = call->q.shape[ROPELAB_BATCH], tokens = call->q.shape[ROPELAB_TOKEN];
    const size_t bytes = batches * tokens * call->plan->pairs * sizeof(double);
    call->tables = (ropelab_tables){.cos = malloc(bytes), .sin = malloc(bytes)};
    call->tables.dtype = call->q.dtype == ROPELAB_F64 ? ROPELAB_F64 : ROPELAB_F32;
    assert_ok(ropelab_prepare(call->plan, &call->positions, batches, tokens, ROPELAB_EXACT,
                              &call->tables));
    call->positions = (ropelab_positions){0};
}

static void run_trial(uint64_t *seed, ropelab_isa isa) {
    static const double offsets[] = {-7.5, 2e9};
    ropelab_plan *plan = draw_plan(seed);
    const ropelab_dtype dtype = (ropelab_dtype)draw_below(seed, ROPELAB_DTYPES);
    int64_t shape[ROPELAB_RANK] = {[ROPELAB_CHANNEL] = plan->head_dim};
    for (int axis = 0; axis < ROPELAB_CHANNEL; axis++)
        shape[axis] = 1 + draw_below(seed, axis == ROPELAB_TOKEN && draw(seed) % 3 == 0 ? 40 : 2);
    const buffer in = draw_buffer(seed, dtype, shape);
    const buffer out = draw_below(seed, 3) ? draw_buffer(seed, dtype, shape) : in;
    ropelab_call call = {plan, in.view, out.view, .positions.row_offsets = offsets, .isa = isa};
    call.form = draw_below(seed, 2) ? ROPELAB_FUSED : (ropelab_form)draw_below(seed, ROPELAB_BLAS);
    call.backward = draw_below(seed, 2);
    call.threads = draw_below(seed, 40) ? 1 : 3;
    char *expected = expected_buffer(&call, &out);
    if (draw_below(seed, 3) == 0)
        use_prepared_angles(&call);
    assert_ok(ropelab_apply(&call));
    assert_true(memcmp(out.base, expected, out.count * ropelab_dtype_size(dtype)) == 0);
    free(expected);
    free(call.tables.cos);
    free(call.tables.sin);
    if (out.base != in.base)
        free(out.base);
    free(in.base);
    ropelab_plan_destroy(plan);
}

static void any_view_gives_the_same_bits(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (ropelab_isa isa = ROPELAB_SCALAR; isa < ROPELAB_ISAS; isa++)
        for (int trial = 0; trial < 3000 && ropelab_isa_runs_here(isa); trial++)
            run_trial(&seed, isa);
}

static void empty_tensors_need_no_memory(void **state) {
    (void)state;
    ropelab_plan *plan = plain_plan(2, ROPELAB_HALF);
    ropelab_call call = {.plan = plan, .positions.offset = 1};
    for (int axis = 0; axis < ROPELAB_CHANNEL; axis++) {
        call.q = call.q_out =
            ropelab_dense(NULL, ROPELAB_F32, "bhtd", axis != 0, axis != 1, axis != 2, 2);
        assert_ok(ropelab_apply(&call));
    }
    float k[2] = {1, 0};
    call.q = call.q_out = ropelab_dense(NULL, ROPELAB_F32, "bhtd", 1, 0, 1, 2);
    call.k = call.k_out = ropelab_dense(k, ROPELAB_F32, "bhtd", 1, 1, 1, 2);
    assert_ok(ropelab_apply(&call));
    assert_float_equal(k[1], sinf(1), 1e-7);
    ropelab_plan_destroy(plan);
}

static void calls_may_share_a_plan_across_threads(void **state) {
    (void)state;
    enum { CALLS = 64, COUNT = 50 * 64 };
    static float in[COUNT], out[CALLS][COUNT];
    ropelab_plan *plan = plain_plan(64, ROPELAB_ADJACENT);
    for (int i = 0; i < COUNT; i++)
        in[i] = (float)i;
    for (int threads = 1; threads <= 4; threads += 3) {
        int wrong = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : wrong)
        for (int i = 0; i < CALLS; i++) {
            float mine[COUNT];
            ropelab_call call = {.plan = plan, .positions.offset = i};
            call.q = call.q_out = ropelab_dense(in, ROPELAB_F32, "bhtd", 1, 1, 50, 64);
            call.q_out.data = threads == 1 ? out[i] : mine;
            wrong += ropelab_apply(&call).code != ROPELAB_OK;
            for (int j = 0; j < COUNT && threads > 1; j++)
                wrong += mine[j] != out[i][j];
        }
        assert_int_equal(wrong, 0);
    }
    ropelab_plan_destroy(plan);
}

/* Heads of 4 MiB each, all but the last backed by the same pages, so that the test stays small. */
static void more_than_2_to_the_31_elements(void **state) {
    (void)state;
    enum { HEADS = 1025, TOKENS = 1 << 14, WIDTH = 128, HEAD_BYTES = TOKENS * WIDTH * 2 };
    const size_t bytes = (size_t)HEADS * HEAD_BYTES;
    const int protection = PROT_READ | PROT_WRITE, shared = memfd_create("heads", 0);
    assert_int_equal(ftruncate(shared, HEAD_BYTES), 0);
    char *out = mmap(NULL, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_ptr_not_equal(out, MAP_FAILED);
    for (char *head = out; head < out + bytes - HEAD_BYTES; head += HEAD_BYTES)
        assert_ptr_equal(
            mmap(head, HEAD_BYTES, protection, MAP_SHARED | MAP_FIXED | MAP_POPULATE, shared, 0),
            head);
    uint64_t seed = 1;
    void *in = random_elements(&seed, ROPELAB_BF16, TOKENS * WIDTH);
    ropelab_plan *plan = plain_plan(WIDTH, ROPELAB_HALF);
    ropelab_call call = {.plan = plan};
    call.q = call.q_out = ropelab_dense(out, ROPELAB_BF16, "bhtd", 1, HEADS, TOKENS, WIDTH);
    call.q.data = in;
    call.q.stride[ROPELAB_HEAD] = 0;
    assert_true(element_count(&call.q) > INT32_MAX);
    assert_ok(ropelab_apply(&call));
    call.q = call.q_out = ropelab_dense(in, ROPELAB_BF16, "bhtd", 1, 1, TOKENS, WIDTH);
    assert_ok(ropelab_apply(&call));
    assert_true(memcmp(out + bytes - HEAD_BYTES, in, HEAD_BYTES) == 0);
    munmap(out, bytes);
    close(shared);
    free(in);
    ropelab_plan_destroy(plan);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_gives_the_same_bits),
        cmocka_unit_test(empty_tensors_need_no_memory),
        cmocka_unit_test(calls_may_share_a_plan_across_threads),
        cmocka_unit_test(more_than_2_to_the_31_elements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
