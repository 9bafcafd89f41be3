/* Steps that are rounded to too few digits. Each is modelled exactly, so that it cannot stand in
 * for another small fault. */
#include "verify/faults/faults.h"

const narrow_type narrow_bf16 = {"bf16", ROPELAB_BF16, ROPELAB_BF16, rint};
const narrow_type narrow_f16 = {"f16", ROPELAB_F16, ROPELAB_F16, rint};

typedef struct {
    unsigned steps;
    const char *what, *cause;
} narrowing;

enum { OPERANDS = NARROW_POSITION | NARROW_FREQUENCY, PRODUCT = OPERANDS | NARROW_ANGLE };

static const char cast_module[] = "the rotary module was cast with the model, and its inv_freq "
                                  "buffer with it; keep that in float32";
static const char all_narrow[] =
    "the tables are computed in the model's dtype, or under autocast; compute them in float32";

static void propose_narrowing(branch *b, narrowing n, const narrow_type *type) {
    hypothesis h = b->model->is;
    const bool one_plain_ladder =
        h.spec.schedule.kind == ROPELAB_PLAIN && h.spec.axes.kind != ROPELAB_AXIS_LADDERS;
    if (h.narrow_steps || (n.steps & NARROW_POWER && !one_plain_ladder) ||
        (n.steps != NARROW_TABLE && model_has_tables(b->model)))
        return;
    h.narrow_steps = n.steps;
    h.narrow = type;
    h.far_fetched |= type->to_whole != rint && n.steps != OPERANDS;
    propose(b, &h, (claim){"precision", FIXED, n.cause}, "It rounds %s to %s", n.what, type->name);
}

static bool is_coarser(const narrow_type *type, ropelab_dtype dtype) {
    return format_of(type->digits).roundoff > format_of(dtype).roundoff;
}

void narrow_results(branch *b) {
    hypothesis h = b->model->is;
    for (int k = 0; k < HALF_TYPES && branch_wants(b, FIXED); k++) {
        if (!is_coarser(half_type(k), h.output) || !tensor_fits(&h.after, half_type(k)->digits))
            continue;
        h.work = h.output = half_type(k)->digits;
        propose(b, &h,
                (claim){"precision", FIXED,
                        "the work is done in a narrower type. If that is intended, declare it with "
                        "--precision"},
                "It rounds its results to %s", half_type(k)->name);
        return;
    }
}

void narrow_tables(branch *b) {
    static const narrowing list[] = {
        {NARROW_TABLE, "its cosines and sines",
         "the tables are cached in a narrower type than the tensors'"},
        {NARROW_TABLE | NARROW_FREQUENCY, "its frequencies, cosines and sines", cast_module},
        {NARROW_TABLE | PRODUCT, "positions, frequencies, angles, cosines and sines", all_narrow},
        {NARROW_TABLE | PRODUCT | NARROW_POWER, "every step of its tables", all_narrow},
        {NARROW_TABLE | NARROW_ANGLE, "its angles, cosines and sines", all_narrow},
    };
    for (int k = 0; k < (branch_ends_with(b, FIXED) ? COUNT(list) : 1); k++)
        for (int j = 0; j < HALF_TYPES; j++)
            if (is_coarser(half_type(j), b->model->is.work))
                propose_narrowing(b, list[k], half_type(j));
}

void narrow_angles(branch *b) {
    static const char cast_positions[] = "the positions are made in, or cast to, the model's "
                                         "dtype; keep them in float32 or as integers";
    static const char tensor_cores[] = "the outer product of positions and frequencies runs as a "
                                       "reduced-precision matmul; multiply elementwise";
    static const narrowing list[] = {
        {NARROW_POSITION, "its positions", cast_positions},
        {NARROW_FREQUENCY, "its frequencies", cast_module},
        {NARROW_ANGLE, "its angles", "the angles are cast before the cosine and sine; cast after"},
        {OPERANDS, "positions and frequencies", tensor_cores},
        {PRODUCT, "positions, frequencies and angles", all_narrow},
        /* The rest are rare, and nothing is fitted on top of them. */
        {NARROW_FREQUENCY | NARROW_ANGLE, "frequencies and angles", all_narrow},
        {NARROW_POSITION | NARROW_ANGLE, "positions and angles", cast_positions},
        {NARROW_POWER | NARROW_FREQUENCY, "each step of its frequencies", all_narrow},
        {NARROW_POWER | PRODUCT, "each step of its frequencies and angles", all_narrow},
    };
    static const narrow_type others[] = {
        {"TF32", ROPELAB_F16, ROPELAB_F32, rint},
        {"TF32, with ties away from zero", ROPELAB_F16, ROPELAB_F32, round},
        {"TF32 by truncation", ROPELAB_F16, ROPELAB_F32, trunc},
        {"bf16 by truncation", ROPELAB_BF16, ROPELAB_BF16, trunc}};
    enum { USUAL = 5, OPERANDS_ROW = 3 };
    const bool last = branch_ends_with(b, FIXED);
    for (int k = 0; k < (last ? COUNT(list) : USUAL); k++) {
        const bool matmul =
            k == OPERANDS_ROW; /* where TF32 is likelier than f16, which it resembles */
        propose_narrowing(b, list[k], &narrow_bf16);
        if (!matmul)
            propose_narrowing(b, list[k], &narrow_f16);
        for (int j = 0; j < COUNT(others) && (matmul || (last && k < USUAL)); j++)
            propose_narrowing(b, list[k], &others[j]);
        if (matmul)
            propose_narrowing(b, list[k], &narrow_f16);
    }
}
