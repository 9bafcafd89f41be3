/* Reduces any heads to the contiguous rows that the forms take. */
#include "kernel/heads.h"

#include "kernel/channels.h"
#include "spec/plan.h"

static void rotate_rows(const rows *run, ropelab_form form) {
    if (form == ROPELAB_FUSED)
        fused_rows(run);
    else
        document_rows(run, form);
}

/* Slices that are rows as they stand. */
static void rotate_slices(const ropelab_call *call, const heads *run) {
    const ropelab_plan *plan = call->plan;
    const bool apart = run->out != run->in;
    const rows slices = {
        .out = run->out + plan->rotary_start,
        .in = run->in + plan->rotary_start,
        .cos = run->cos,
        .sin = run->sin,
        .count = run->count,
        .out_stride = run->out_stride,
        .in_stride = run->in_stride,
        .angle_stride = run->angle_stride,
        .pairs = plan->pairs,
        .half = plan->pairing == ROPELAB_HALF,
        .before = apart ? plan->rotary_start : 0,
        .after = apart ? plan->head_dim - plan->rotary_start - 2 * plan->pairs : 0,
        .hints = run->hints,
    };
    rotate_rows(&slices, call->form);
}

/* The tile's pairs of head r, through a contiguous copy made in two parts. */
static void rotate_piece(const ropelab_call *call, const tile *at, const heads *run, int64_t r) {
    const bool half = call->plan->pairing == ROPELAB_HALF;
    const int64_t n = at->pairs;
    const int64_t first = call->plan->rotary_start + (half ? at->pair : 2 * at->pair);
    const int64_t second = first + (half ? call->plan->pairs : n);
    const element *in = run->in + r * run->in_stride;
    element *out = run->out + r * run->out_stride;
    element piece[2 * ROW_PAIRS];
    const rows row = {.out = piece,
                      .in = piece,
                      .cos = run->cos + r * run->angle_stride,
                      .sin = run->sin + r * run->angle_stride,
                      .count = 1,
                      .pairs = n,
                      .half = half};
    copy_channels(piece, 1, in + first * run->in_step, run->in_step, n);
    copy_channels(piece + n, 1, in + second * run->in_step, run->in_step, n);
    rotate_rows(&row, call->form);
    copy_channels(out + first * run->out_step, run->out_step, piece, 1, n);
    copy_channels(out + second * run->out_step, run->out_step, piece + n, 1, n);
}

static bool slices_are_rows(const ropelab_call *call, const tile *at, const heads *run) {
    return at->pairs == call->plan->pairs && run->in_step == 1 && run->out_step == 1;
}

/* Adjacent pairs unless the plan says half. */
static void rotate_pairs(const ropelab_call *call, const tile *at, const heads *run) {
    if (slices_are_rows(call, at, run))
        rotate_slices(call, run);
    else
        for (int64_t r = 0; r < run->count; r++)
            rotate_piece(call, at, run, r);
}

static void copy_heads(const heads *run, int64_t width) {
    if (run->out_stride == width * run->out_step && run->in_stride == width * run->in_step)
        copy_channels(run->out, run->out_step, run->in, run->in_step, run->count * width);
    else
        for (int64_t r = 0; r < run->count; r++)
            copy_channels(run->out + r * run->out_stride, run->out_step,
                          run->in + r * run->in_stride, run->in_step, width);
}

static void reorder_output(const ropelab_call *call, const heads *run) {
    element *slice = run->out + call->plan->rotary_start * run->out_step;
    for (int64_t r = 0; r < run->count; r++)
        if (call->backward)
            half_to_adjacent(slice + r * run->out_stride, run->out_step, call->plan->pairs);
        else
            adjacent_to_half(slice + r * run->out_stride, run->out_step, call->plan->pairs);
}

/* Channels outside the slice pass through by copying each head and rotating the copy in place.
 * adjacent-to-half is the adjacent rotation and then a reordering; its transpose reorders first. */
void rotate_heads(const ropelab_call *call, const tile *at, const heads *run) {
    const ropelab_plan *plan = call->plan;
    const bool reordered = plan->pairing == ROPELAB_ADJACENT_TO_HALF;
    const bool form_copies = call->form == ROPELAB_FUSED && slices_are_rows(call, at, run);
    if (!reordered && (form_copies || 2 * plan->pairs == plan->head_dim)) {
        rotate_pairs(call, at, run);
        return;
    }
    heads in_place = *run;
    in_place.in = run->out;
    in_place.in_stride = run->out_stride;
    in_place.in_step = run->out_step;
    in_place.hints.stream = false;
    if (at->pair == 0 && run->in != run->out)
        copy_heads(run, plan->head_dim);
    if (reordered && call->backward && at->pair == 0)
        reorder_output(call, run);
    rotate_pairs(call, at, &in_place);
    if (reordered && !call->backward && at->pair + at->pairs == plan->pairs)
        reorder_output(call, run);
}
