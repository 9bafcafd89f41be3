/* Faults in which position each token gets. */
#include "verify/faults/faults.h"

#include "positions.h"

static bool positions_untouched(const hypothesis *h) {
    return h->index == INDEX_OF_TOKEN && h->shift == 0;
}

void transposed_output(branch *b) {
    hypothesis h = b->model->is;
    const int64_t *shape = h.after.shape;
    int64_t *stride = h.after.stride;
    const bool heads_first = stride[ROPELAB_HEAD] > stride[ROPELAB_TOKEN];
    const int outer = heads_first ? ROPELAB_HEAD : ROPELAB_TOKEN,
              inner = heads_first ? ROPELAB_TOKEN : ROPELAB_HEAD;
    if (shape[outer] < 2 || shape[inner] < 2 || stride[outer] != shape[inner] * stride[inner])
        return;
    stride[outer] = stride[inner];
    stride[inner] *= shape[outer];
    propose(b, &h,
            (claim){"layout", FIXED,
                    "a reshape where a transpose is needed, or AFTER was dumped in another layout"},
            "Its output has the head and token axes in the other order");
}

void other_token_axis(branch *b) {
    static const char swapped[] =
        "the kernel expects another layout, such as bthd for bhtd, or --layout is wrong";
    static const struct {
        token_index index;
        bool of_heads, of_tokens; /* the axes that need more than one entry; else the batch */
        const char *what;
    } list[] = {
        {INDEX_OF_HEAD, true, false, "It takes the head's index for the token's"},
        {INDEX_OF_BATCH, false, false, "It takes the batch row's index for the token's"},
        {INDEX_HT_READ_AS_TH, true, true, "It reads memory that is [head, token] as [token, head]"},
        {INDEX_TH_READ_AS_HT, true, true, "It reads memory that is [token, head] as [head, token]"},
        {INDEX_BT_READ_AS_TB, false, true,
         "It reads memory that is [batch, token] as [token, batch]"},
        {INDEX_TB_READ_AS_BT, false, true,
         "It reads memory that is [token, batch] as [batch, token]"},
    };
    const subject *s = b->subject;
    hypothesis h = b->model->is;
    for (int k = 0; k < COUNT(list); k++) {
        h.index = list[k].index;
        if ((list[k].of_heads ? s->heads : s->batches) > 1 && (!list[k].of_tokens || s->tokens > 1))
            propose(b, &h, (claim){"layout", FIXED, swapped}, "%s", list[k].what);
    }
}

static void propose_shift(branch *b, double shift, int freedom) {
    hypothesis h = b->model->is;
    const double first = position_at(&h.positions, 0, 0, 0);
    h.shift = shift;
    const char *cause = first + shift == 0 && fabs(shift) > 1
                            ? "the length of the cache is not added to the positions"
                        : fabs(shift) == (double)b->subject->tokens && fabs(shift) > 1
                            ? "the cache's length is read on the wrong side of its update"
                        : fabs(shift) == 1
                            ? "counting from 1, or a start token counted on one side only"
                            : "a wrong cache length, or padding that is counted on one side only";
    if (shift != 0)
        propose(b, &h, (claim){"offset", freedom, cause},
                "Every position is out by %+.10g: the first is %.10g, not %.10g", shift,
                first + shift, first);
}

void usual_offsets(branch *b) {
    const double first = position_at(&b->model->is.positions, 0, 0, 0);
    propose_shift(b, 1, FIXED);
    propose_shift(b, -1, FIXED);
    if (fabs(first) != 1)
        propose_shift(b, -first, FIXED);
}

void usual_positions(branch *b) {
    const subject *s = b->subject;
    const ropelab_positions given = b->model->is.positions;
    hypothesis h = b->model->is;
    if (!positions_untouched(&h))
        return;
    if (s->batches > 1 && (given.row_offsets || (given.values && given.batch_stride))) {
        h.positions.offset += given.row_offsets ? given.row_offsets[0] : 0;
        h.positions.row_offsets = NULL;
        h.positions.batch_stride = 0;
        propose(b, &h,
                (claim){"positions", FIXED,
                        "the positions are indexed by token alone, which shows once rows are "
                        "padded or cached differently"},
                "Every batch row gets the positions of row 0");
    }
    h.positions = (ropelab_positions){0};
    if (given.values || given.row_offsets)
        propose(
            b, &h,
            (claim){"positions", FIXED,
                    "the given positions are ignored, and with them any padding, packing or cache"},
            "It counts 0, 1, 2, ... along every row");
    h.positions = given;
    h.index = INDEX_OF_FIRST_TOKEN;
    if (s->tokens > 1)
        propose(b, &h,
                (claim){"positions", FIXED, "code for one-token decode was given several tokens"},
                "Every token gets the position of its row's first");
}

/* How far from zero a wrong position is looked for. */
static double search_radius(const branch *b) {
    return 0x1p18 + 4 * ((double)(b->subject->batches * b->subject->tokens) + b->search->farthest);
}

void fitted_offset(branch *b) {
    if (b->model->is.shift != 0 || !branch_ends_with(b, ONE_NUMBER))
        return;
    if (model_has_tables(b->model)) {
        for (int shift = -64; shift <= 64; shift++)
            propose_shift(b, shift, ONE_NUMBER);
        return;
    }
    const double radius = search_radius(b);
    const parameter shift = {.field = FIELD(shift), .range = {0, -radius, radius, 4, true}};
    estimate found;
    /* One or two angles fit some shift whatever they are. */
    if (b->model->rungs.pairs >= 3 && branch_fit(b, &b->model->is, shift, &found))
        propose_shift(b, found.tidy, ONE_NUMBER);
}

/* Fills used[axis][batch][token]. */
static bool fit_every_position(branch *b, double *used) {
    const subject *s = b->subject;
    const int64_t tokens = s->batches * s->tokens;
    const double radius = search_radius(b);
    double drift = 0, position[ROPELAB_MAX_AXES];
    for (int64_t k = 0; k < tokens; k++) {
        if (!fit_position(b->model, (row_index){k / s->tokens, 0, k % s->tokens}, radius, &drift,
                          position))
            return false;
        for (int axis = 0; axis < b->model->rungs.axes; axis++)
            used[axis * tokens + k] = position[axis];
    }
    return true;
}

/* Tried first, so that a wrong idea fails early. */
static bool sample_has_positions(branch *b) {
    const double radius = search_radius(b);
    double drift = 0, position[ROPELAB_MAX_AXES];
    const turns *t = branch_turns(b);
    for (int k = 0; k < t->tokens; k++)
        if (!fit_position(b->model, t->at[k], radius, &drift, position))
            return false;
    return true;
}

typedef struct {
    int64_t count;
    char examples[256];
    bool narrow[2]; /* each is a bf16 number, or an f16 one, next to the described position */
} moved_tokens;

static moved_tokens compare_positions(const model *m, const ropelab_positions *used) {
    const subject *s = m->subject;
    const narrow_type *types[] = {&narrow_bf16, &narrow_f16};
    moved_tokens moved = {.narrow = {true, true}};
    for (int64_t k = 0; k < s->batches * s->tokens * m->rungs.axes; k++) {
        const int axis = (int)(k % m->rungs.axes);
        const int64_t batch = k / m->rungs.axes / s->tokens, token = k / m->rungs.axes % s->tokens;
        const double is = position_at(used, axis, batch, token),
                     was = position_at(&m->is.positions, axis, batch, token);
        for (int j = 0; j < 2; j++) {
            const double spacing = spacing_at(was, format_of(types[j]->digits));
            moved.narrow[j] &= narrowed(is, types[j]) == is && fabs(is - was) <= 2 * spacing;
        }
        const size_t length = strlen(moved.examples);
        if (is != was && moved.count++ < 3)
            snprintf(moved.examples + length, sizeof moved.examples - length,
                     "%s%.10g for %.10g at row %lld, token %lld", length ? "; " : "", is, was,
                     (long long)batch, (long long)token);
    }
    return moved;
}

void fitted_positions(branch *b) {
    const subject *s = b->subject;
    hypothesis h = b->model->is;
    const int freedom = s->batches * s->tokens <= 4 ? A_REGION : A_LIST;
    if (!branch_ends_with(b, freedom) || b->search->best.count || !positions_untouched(&h) ||
        h.narrow_steps || h.wiring != WIRED_SOUNDLY || !b->lengths.own_gain ||
        !sample_has_positions(b))
        return;
    const int64_t tokens = s->batches * s->tokens;
    double *used = branch_keep(b, b->model->rungs.axes * tokens * sizeof *used);
    if (!used || !fit_every_position(b, used))
        return;
    h.positions =
        (ropelab_positions){.values = used, .axis_stride = tokens, .batch_stride = s->tokens};
    const moved_tokens moved = compare_positions(b->model, &h.positions);
    if (moved.narrow[0] || moved.narrow[1])
        propose(b, &h,
                (claim){"precision", freedom,
                        "the positions are counted in the model's dtype; keep them as integers"},
                "Its positions are %s numbers: %s", moved.narrow[0] ? "bf16" : "f16",
                moved.examples);
    else
        propose(b, &h,
                (claim){"positions", freedom,
                        "padding, packing or each row's cache length is handled differently, or a "
                        "table is too short"},
                "It uses other positions for %lld of %lld: %s", (long long)moved.count,
                (long long)tokens * b->model->rungs.axes, moved.examples);
}
