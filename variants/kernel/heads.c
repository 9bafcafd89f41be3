/* Reduces any heads to the contiguous rows that the forms take. */
#include "kernel/heads.h"

#include "kernel/channels.h"
#include "spec/plan.h"

/*@ requires \valid_read(run) && usable_rows(*run);
    requires apart: rows_apart(*run);
    assigns { *p | element *p; in_rows(p, *run) }; */
static void rotate_rows(const rows *run, ropelab_form form) {
    if (form == ROPELAB_FUSED)
        fused_rows(run);
    else
        document_rows(run, form);
}

/*@ requires \valid_read(run);
    assigns \nothing;
    ensures \result != 0 <==> run->in != run->out; */
static bool is_apart(const heads *run) {
    return run->in != (const element *)run->out;
}

/* Slices that are rows as they stand. */
/*@ requires usable_job(call, at, run) && at->pairs == call->plan->pairs;
    requires run->in_step == 1 && run->out_step == 1;
    assigns { *p | element *p; in_heads(p, run, call->plan) }; */
static void rotate_slices(const ropelab_call *call, const tile *at, const heads *run) {
    const ropelab_plan *plan = call->plan;
    const bool apart = is_apart(run);
    const rows slices = {
        .out = run->out + plan->rotary_start,
        .in = run->in + plan->rotary_start,
        .cos = run->cos,
        .sin = run->sin,
        .count = run->count,
        .out_stride = run->out_stride,
        .in_stride = run->in_stride,
        .angle_stride = run->angle_stride,
        .pairs = at->pairs,
        .half = plan->pairing == ROPELAB_HALF,
        .before = apart ? plan->rotary_start : 0,
        .after = apart ? plan->head_dim - plan->rotary_start - 2 * plan->pairs : 0,
        .hints = run->hints,
    };
    rotate_rows(&slices, call->form);
}

/* The tile's pairs of head r, through a contiguous copy made in two parts. */
/*@ requires usable_job(call, at, run) && 0 <= r < run->count;
    assigns { *p | element *p; in_slices(p, run, call->plan) }; */
static void rotate_piece(const ropelab_call *call, const tile *at, const heads *run, int64_t r) {
    const bool half = call->plan->pairing == ROPELAB_HALF;
    const int64_t n = at->pairs;
    const int64_t first = call->plan->rotary_start + (half ? at->pair : 2 * at->pair);
    const int64_t second = first + (half ? call->plan->pairs : n);
    const element *in = run->in + reach(r, run->in_stride);
    element *out = run->out + reach(r, run->out_stride);
    element piece[2 * ROW_PAIRS];
    const rows row = {.out = piece,
                      .in = piece,
                      .cos = run->cos + reach(r, run->angle_stride),
                      .sin = run->sin + reach(r, run->angle_stride),
                      .count = 1,
                      .pairs = n,
                      .half = half};
    copy_channels(piece, 1, in + reach(first, run->in_step), run->in_step, n);
    copy_channels(piece + n, 1, in + reach(second, run->in_step), run->in_step, n);
    rotate_rows(&row, call->form);
    copy_channels(out + reach(first, run->out_step), run->out_step, piece, 1, n);
    copy_channels(out + reach(second, run->out_step), run->out_step, piece + n, 1, n);
}

/*@ requires usable_job(call, at, run);
    assigns \nothing;
    ensures \result ==> at->pairs == call->plan->pairs && run->in_step == 1 && run->out_step == 1; */
static bool slices_are_rows(const ropelab_call *call, const tile *at, const heads *run) {
    return at->pairs == call->plan->pairs && run->in_step == 1 && run->out_step == 1;
}

/* Adjacent pairs unless the plan says half. */
/*@ requires usable_job(call, at, run);
    assigns { *p | element *p; in_heads(p, run, call->plan) }; */
static void rotate_pairs(const ropelab_call *call, const tile *at, const heads *run) {
    if (slices_are_rows(call, at, run)) {
        rotate_slices(call, at, run);
        return;
    }
    /*@ loop invariant 0 <= r <= run->count;
        loop assigns r, { *p | element *p; in_slices(p, run, call->plan) };
        loop variant run->count - r; */
    for (int64_t r = 0; r < run->count; r++)
        rotate_piece(call, at, run, r);
}

/*@ requires usable_heads(run, width);
    assigns { *p | element *p; in_channels(p, run, 0, width) }; */
static void copy_heads(const heads *run, int64_t width) {
    if (run->out_step == 1 && run->in_step == 1 && run->out_stride == width &&
        run->in_stride == width) {
        //@ ghost rows_without_gaps(run->count, width);
        copy_elements(run->out, run->in, reach(run->count - 1, width) + width);
        return;
    }
    /*@ loop invariant 0 <= r <= run->count;
        loop assigns r, { *p | element *p; in_channels(p, run, 0, width) };
        loop variant run->count - r; */
    for (int64_t r = 0; r < run->count; r++)
        copy_channels(run->out + reach(r, run->out_stride), run->out_step,
                      run->in + reach(r, run->in_stride), run->in_step, width);
}

/*@ requires has_plan(call) && usable_heads(run, call->plan->head_dim);
    assigns { *p | element *p; in_slices(p, run, call->plan) }; */
static void reorder_output(const ropelab_call *call, const heads *run) {
    const int64_t start = reach(call->plan->rotary_start, run->out_step);
    /*@ loop invariant 0 <= r <= run->count;
        loop assigns r, { *p | element *p; in_slices(p, run, call->plan) };
        loop variant run->count - r; */
    for (int64_t r = 0; r < run->count; r++) {
        element *slice = run->out + reach(r, run->out_stride) + start;
        if (call->backward)
            half_to_adjacent(slice, run->out_step, call->plan->pairs);
        else
            adjacent_to_half(slice, run->out_step, call->plan->pairs);
    }
}

/* adjacent-to-half is the adjacent rotation and then a reordering; its transpose reorders first. */
/*@ requires usable_job(call, at, run) && run->in == run->out;
    assigns { *p | element *p; in_slices(p, run, call->plan) }; */
static void rotate_in_place(const ropelab_call *call, const tile *at, const heads *run) {
    const bool reordered = call->plan->pairing == ROPELAB_ADJACENT_TO_HALF;
    const bool before = call->backward && at->pair == 0;
    const bool after = !call->backward && at->pair + at->pairs == call->plan->pairs;
    if (reordered && before)
        reorder_output(call, run);
    rotate_pairs(call, at, run);
    if (reordered && after)
        reorder_output(call, run);
}

/*@ requires usable_job(call, at, run);
    assigns { *p | element *p; in_slices(p, run, call->plan) }; */
static void rotate_output(const ropelab_call *call, const tile *at, const heads *run) {
    heads in_place = *run;
    in_place.in = run->out;
    in_place.in_stride = run->out_stride;
    in_place.in_step = run->out_step;
    in_place.hints.stream = false;
    rotate_in_place(call, at, &in_place);
}

/* Channels outside the slice pass through by copying each head and rotating the copy in place. */
void rotate_heads(const ropelab_call *call, const tile *at, const heads *run) {
    const ropelab_plan *plan = call->plan;
    const bool reordered = plan->pairing == ROPELAB_ADJACENT_TO_HALF;
    const bool form_copies = call->form == ROPELAB_FUSED && slices_are_rows(call, at, run);
    if (!reordered && (form_copies || 2 * plan->pairs == plan->head_dim)) {
        rotate_pairs(call, at, run);
        return;
    }
    if (at->pair == 0 && is_apart(run))
        copy_heads(run, plan->head_dim);
    rotate_output(call, at, run);
}
