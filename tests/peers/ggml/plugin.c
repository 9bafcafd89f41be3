/* ggml's CPU RoPE as a plug-in. The graph, its plan and its thread pool are made once and kept
 * until a call differs, so that a repeated call costs what it would in a running model. */
#include "ropelab_plugin.h"

#include <ggml-cpu.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH, HEAD, TOKEN, CHANNEL };
enum { GRAPH_NODES = 1024, MAX_BATCH = GRAPH_NODES / 8 };

static struct {
    ropelab_plugin_call call;
    int sections[GGML_MROPE_SECTIONS];
    struct ggml_context *context;
    struct ggml_cgraph *graph;
    struct ggml_cplan plan;
    int64_t groups; /* of tokens; each has a node for q and one for k */
    int32_t *positions;
} kept;

static bool rows_run_on(const ropelab_plugin_tensor *t) {
    return !t->data || t->shape[TOKEN] == 1 ||
           t->stride[BATCH] == t->shape[TOKEN] * t->stride[TOKEN];
}

/* ggml has one list of positions a node, so batch rows share a node only as one run of tokens. */
static int64_t count_groups(const ropelab_plugin_call *c) {
    const bool one = rows_run_on(&c->q) && rows_run_on(&c->q_out) && rows_run_on(&c->k) &&
                     rows_run_on(&c->k_out);
    return one ? 1 : c->q.shape[BATCH];
}

static int64_t group_tokens(const ropelab_plugin_call *c) {
    return c->q.shape[BATCH] * c->q.shape[TOKEN] / kept.groups;
}

static int position_axes(const ropelab_plugin_call *c) {
    return c->axes > 1 ? GGML_MROPE_SECTIONS : 1;
}

static void point_at(struct ggml_tensor *tensor, const ropelab_plugin_tensor *t, int64_t group) {
    const size_t size = tensor->nb[0];
    tensor->data = (char *)t->data + group * t->stride[BATCH] * size;
    tensor->nb[1] = t->stride[HEAD] * size;
    tensor->nb[2] = t->stride[t->shape[TOKEN] == 1 ? BATCH : TOKEN] * size;
}

static void add_node(const ropelab_plugin_call *c, const ropelab_plugin_tensor *in,
                     const ropelab_plugin_tensor *out, int64_t group) {
    const int64_t tokens = group_tokens(c), count = tokens * position_axes(c);
    struct ggml_tensor *x = ggml_new_tensor_3d(
        kept.context, c->dtype == ROPELAB_PLUGIN_F16 ? GGML_TYPE_F16 : GGML_TYPE_F32,
        in->shape[CHANNEL], in->shape[HEAD], tokens);
    struct ggml_tensor *positions = ggml_new_tensor_1d(kept.context, GGML_TYPE_I32, count);
    positions->data = kept.positions + group * count;
    const int width = (int)c->rotary_dim;
    const int mode =
        c->pairing == ROPELAB_PLUGIN_HALF ? GGML_ROPE_TYPE_NEOX : GGML_ROPE_TYPE_NORMAL;
    struct ggml_tensor *y =
        c->axes > 1 ? ggml_rope_multi(kept.context, x, positions, NULL, width, kept.sections,
                                      GGML_ROPE_TYPE_MROPE, 0, (float)c->theta, 1, 0, 1, 32, 1)
                    : ggml_rope_ext(kept.context, x, positions, NULL, width, mode, 0,
                                    (float)c->theta, 1, 0, 1, 32, 1);
    point_at(x, in, group);
    point_at(y, out, group);
    ggml_build_forward_expand(kept.graph, y);
}

__attribute__((destructor)) static void release_graph(void) {
    ggml_threadpool_free(kept.plan.threadpool);
    ggml_free(kept.context);
    free(kept.plan.work_data);
    free(kept.positions);
    memset(&kept, 0, sizeof kept);
}

static void build_graph(const ropelab_plugin_call *c, const int *sections) {
    release_graph();
    memcpy(&kept.call, c, sizeof *c);
    memcpy(kept.sections, sections, sizeof kept.sections);
    kept.groups = count_groups(c);
    kept.positions = calloc(kept.groups * group_tokens(c) * position_axes(c), sizeof(int32_t));
    kept.context = ggml_init((struct ggml_init_params){
        GRAPH_NODES * ggml_tensor_overhead() + ggml_graph_overhead_custom(GRAPH_NODES, false), NULL,
        true});
    kept.graph = ggml_new_graph_custom(kept.context, GRAPH_NODES, false);
    for (int64_t group = 0; group < kept.groups; group++) {
        add_node(c, &c->q, &c->q_out, group);
        if (c->k.data)
            add_node(c, &c->k, &c->k_out, group);
    }
    struct ggml_threadpool_params pool = ggml_threadpool_params_default(c->threads);
    kept.plan = ggml_graph_plan(kept.graph, c->threads, ggml_threadpool_new(&pool));
    kept.plan.work_data = malloc(kept.plan.work_size);
    GGML_ASSERT(kept.positions && kept.plan.work_data);
}

/* Of several axes, this plug-in takes M-RoPE in blocks, which ggml has for half pairing only. */
static bool find_sections(const ropelab_plugin_call *c, int *sections) {
    if (c->pairing != ROPELAB_PLUGIN_HALF || c->axes > GGML_MROPE_SECTIONS)
        return false;
    for (int64_t i = 0; i < c->rotary_dim / 2; i++) {
        if (i > 0 && (c->axis[i] < c->axis[i - 1] || c->frequencies[i] > c->frequencies[i - 1]))
            return false;
        sections[c->axis[i]]++;
    }
    return true;
}

/* From [axis][group][token] to [group][axis][token]. */
static void set_positions(const ropelab_plugin_call *c) {
    const int64_t tokens = group_tokens(c);
    const double *from = c->positions;
    for (int axis = 0; axis < c->axes; axis++)
        for (int64_t group = 0; group < kept.groups; group++)
            for (int64_t t = 0; t < tokens; t++)
                kept.positions[(group * position_axes(c) + axis) * tokens + t] = (int32_t)*from++;
}

static int rotate(const ropelab_plugin_call *c) {
    int sections[GGML_MROPE_SECTIONS] = {0};
    if (c->q.shape[CHANNEL] % 2 || count_groups(c) > MAX_BATCH ||
        (c->axes > 1 && !find_sections(c, sections)))
        return ROPELAB_PLUGIN_SKIPPED;
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): unequal padding only costs a rebuild */
    if (memcmp(c, &kept.call, sizeof *c) != 0 ||
        memcmp(sections, kept.sections, sizeof sections) != 0)
        build_graph(c, sections);
    set_positions(c);
    return ggml_graph_compute(kept.graph, &kept.plan) == GGML_STATUS_SUCCESS ? ROPELAB_PLUGIN_DONE
                                                                             : -1;
}

const ropelab_plugin_info ropelab_plugin = {
    .version = ROPELAB_PLUGIN_VERSION,
    .name = "ggml",
    .rotate = rotate,
    .dtypes = ROPELAB_PLUGIN_F32 | ROPELAB_PLUGIN_F16,
    .pairings = ROPELAB_PLUGIN_ADJACENT | ROPELAB_PLUGIN_HALF,
    .features = ROPELAB_PLUGIN_STRIDES | ROPELAB_PLUGIN_IN_PLACE | ROPELAB_PLUGIN_Q_AND_K |
                ROPELAB_PLUGIN_PARTIAL | ROPELAB_PLUGIN_ROW_POSITIONS | ROPELAB_PLUGIN_ANY_ORDER |
                ROPELAB_PLUGIN_AXES,
    .max_position = 1 << 22,
};

/* For the result file. */
__attribute__((visibility("default"))) const char *ggml_plugin_version(void) {
    return ggml_version();
}

__attribute__((visibility("default"))) const char *ggml_plugin_isa(void) {
    return ggml_cpu_has_avx512() ? "avx512"
           : ggml_cpu_has_avx2() ? "avx2"
           : ggml_cpu_has_neon() ? "neon"
                                 : "scalar";
}
