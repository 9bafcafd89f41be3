/* Faults in which values are read and written. */
#include "verify/faults/faults.h"

changes changes_seen(const model *m, row_set rows) {
    changes seen = {.first = m->subject->channels};
    row r;
    if (!row_open(&r, m))
        return seen;
    for (int64_t k = 0; k < rows.count; k++) {
        row_passes(&r, row_at(rows, k));
        for (int64_t c = 0; c < m->subject->channels; c++) {
            const bool blank = r.y[c] == 0 || isnan(r.y[c]);
            seen.blanks |= blank && r.strays && fabs(r.x[c]) > 0;
            if (blank || !isfinite(r.x[c]) || !isfinite(r.y[c]) ||
                fabs(r.y[c] - r.x[c]) < spacing_at(r.x[c], format_of(m->is.output)))
                continue;
            seen.first = fewer(seen.first, c);
            seen.end = c < seen.end ? seen.end : c + 1;
        }
        for (int64_t i = 0; i < 2 * r.pairs; i++) {
            const int64_t c = model_output_channel(m, i / 2, (int)(i % 2));
            seen.copies |= r.y[c] == r.x[c] && r.x[c] != 0;
            seen.blanks |= r.excess[i / 2] > 1 && (r.y[c] == 0 || isnan(r.y[c]));
        }
    }
    row_close(&r);
    return seen;
}

void nothing_done(branch *b) {
    if (!branch_ends_with(b, FIXED))
        return;
    hypothesis h = b->model->is;
    const changes seen = changes_seen(b->model, b->rows);
    h.leaves_copies = !seen.blanks;
    h.leaves_blanks = seen.blanks;
    if (seen.end > 0)
        return;
    if (!seen.blanks)
        propose(b, &h,
                (claim){"unrotated", FIXED,
                        "the frequencies or the positions are all zero, as when a one-token step "
                        "ignores the cache's length; or the result was dropped"},
                "It leaves the input as it was");
    else
        propose(b, &h,
                (claim){"unwritten", FIXED,
                        "the kernel did not run, wrote elsewhere, or was not waited for"},
                "It leaves zeros or NaNs");
}

static const char *pairing_phrase(ropelab_pairing pairing) {
    if (pairing == ROPELAB_HALF)
        return "pairs each channel with one half the slice away (half)";
    return pairing == ROPELAB_ADJACENT
               ? "pairs neighbouring channels (adjacent)"
               : "reads neighbouring channels and writes them as two halves (adjacent-to-half)";
}

void other_pairing(branch *b) {
    const ropelab_pairing described = b->model->is.spec.pairing;
    hypothesis h = b->model->is;
    for (h.spec.pairing = ROPELAB_ADJACENT; h.spec.pairing < ROPELAB_PAIRINGS; h.spec.pairing++) {
        const bool reorders =
            h.spec.pairing == ROPELAB_ADJACENT_TO_HALF || described == ROPELAB_ADJACENT_TO_HALF;
        const char *cause = reorders ? "the rotated parts were concatenated where they should be "
                                       "interleaved, or the reverse"
                                     : "code from the other convention. It is right only if the q "
                                       "and k weights were permuted to match";
        if (h.spec.pairing != described)
            propose(b, &h, (claim){"pairing", FIXED, cause}, "It %s; the description says %s",
                    pairing_phrase(h.spec.pairing), ropelab_pairing_name(described));
    }
    h.spec.pairing = ROPELAB_ADJACENT_TO_HALF;
    h.half_to_adjacent = true;
    propose(b, &h,
            (claim){"pairing", FIXED,
                    "the rotated parts were interleaved where they should be concatenated"},
            "It reads two halves and writes them as neighbours; the description says %s",
            ropelab_pairing_name(described));
}

static void propose_slice(branch *b, const hypothesis *h, const char *note) {
    const ropelab_spec *was = &b->model->is.spec, *is = &h->spec;
    const char *cause =
        is->rotary_dim == is->head_dim
            ? "partial_rotary_factor, rotary_pct or rotary_dim was ignored"
        : is->rotary_dim == was->rotary_dim
            ? "the rotated and the plain part are in the other order"
            : "a count of pairs taken for one of channels, or another model's rotary width";
    propose(b, h, (claim){"rotary-dim", ONE_NUMBER, cause},
            "It rotates channels %lld-%lld%s; the description says %lld-%lld",
            (long long)is->rotary_start, (long long)(is->rotary_start + is->rotary_dim - 1), note,
            (long long)was->rotary_start, (long long)(was->rotary_start + was->rotary_dim - 1));
}

/* A slice of another width has a ladder of its own, unless the table was made first. */
static void propose_slices(branch *b, int64_t start, int64_t width) {
    const ropelab_spec *was = &b->model->is.spec;
    const ropelab_schedule_kind kind = was->schedule.kind;
    const bool listed =
        kind == ROPELAB_LONGROPE || kind == ROPELAB_CUSTOM || was->axes.kind == ROPELAB_AXIS_CUSTOM;
    if ((start == was->rotary_start && width == was->rotary_dim) ||
        (listed && width > was->rotary_dim))
        return;
    hypothesis h = b->model->is;
    h.spec.rotary_start = start;
    h.spec.rotary_dim = width;
    if (kind == ROPELAB_PROPORTIONAL && width == 2 * was->schedule.moving_pairs)
        h.spec.schedule =
            (ropelab_schedule){.kind = was->schedule.factor != 0 ? ROPELAB_LINEAR : ROPELAB_PLAIN,
                               .factor = was->schedule.factor};
    propose_slice(b, &h, "");
    h.spec.theta = pow(was->theta, (double)width / (double)was->rotary_dim);
    const bool only_stops_early = was->pairing == ROPELAB_ADJACENT && width < was->rotary_dim;
    if (width != was->rotary_dim && !only_stops_early && !listed && branch_ends_with(b, ONE_NUMBER))
        propose_slice(b, &h, ", at the described frequencies");
}

/* rotate_half on the whole head, with tables padded to its width. */
static void propose_padded(branch *b) {
    const model *m = b->model;
    hypothesis h = m->is;
    h.spec.rotary_start = 0;
    h.spec.rotary_dim = h.spec.head_dim;
    h.spec.gain = m->rungs.gain;
    double *padded = branch_keep(b, h.spec.head_dim / 2 * sizeof *padded);
    if (!padded || m->is.spec.rotary_dim == h.spec.head_dim || m->rungs.axes > 1)
        return;
    for (int64_t i = 0; i < m->rungs.pairs; i++)
        padded[i] = fabs(m->rungs.frequency[i].hi);
    h.spec.schedule = (ropelab_schedule){.kind = ROPELAB_CUSTOM, .frequencies = padded};
    propose_slice(b, &h, ", with the described frequencies and then zeros");
}

void other_slice(branch *b) {
    if (!branch_wants(b, ONE_NUMBER))
        return;
    const changes seen = changes_seen(b->model, b->rows);
    const ropelab_spec *was = &b->model->is.spec;
    const int64_t channels = was->head_dim, starts[] = {was->rotary_start, 0, seen.first};
    for (int k = 0; k < COUNT(starts) && seen.end > 0; k++) {
        const int64_t start = starts[k];
        if (start > seen.first || (k > 0 && start == starts[0]) || (k > 1 && start == 0))
            continue;
        /* Slow pairs may not have moved, so the slice may reach past the last change. Widths that
         * halve the head are the likeliest, and come first. */
        for (int likely = 1; likely >= 0; likely--)
            for (int64_t width = (channels - start) & -2; start + width >= seen.end; width -= 2)
                if (likely == (channels % width == 0 || width == was->rotary_dim ||
                               start + width == channels))
                    propose_slices(b, start, width);
    }
    if (was->pairing == ROPELAB_HALF)
        propose_padded(b);
}

void blank_region(branch *b) {
    hypothesis h = b->model->is;
    h.leaves_blanks = true;
    if (branch_wants(b, A_REGION) && changes_seen(b->model, b->rows).blanks)
        propose(b, &h,
                (claim){"unwritten", A_REGION,
                        "a loop or a grid that stops early, a wrong output stride, or an overflow"},
                "It leaves zeros or NaNs");
}

void copied_region(branch *b) {
    hypothesis h = b->model->is;
    h.leaves_copies = true;
    if (branch_wants(b, A_REGION) && changes_seen(b->model, b->rows).copies)
        propose(b, &h,
                (claim){"unrotated", A_REGION,
                        "a loop stops early: a vector loop's tail, or too small a count of heads, "
                        "rows or tokens"},
                "It leaves the input as it was");
}

typedef struct {
    wiring wiring;
    const char *fault, *what, *cause;
} miswiring;

static void propose_wirings(branch *b, const miswiring *list, int count) {
    hypothesis h = b->model->is;
    for (int k = 0; k < count && b->model->is.wiring == WIRED_SOUNDLY; k++) {
        h.wiring = list[k].wiring;
        propose(b, &h, (claim){list[k].fault, FIXED, list[k].cause}, "%s", list[k].what);
    }
}

void broken_wiring(branch *b) {
    static const char in_place[] =
        "it works in place, and stores one result before it has read both inputs";
    static const char no_minus[] =
        "a sign in the rotation is wrong, such as the minus in rotate_half";
    static const miswiring list[] = {
        {WIRED_FIRST_OVERWRITTEN, "aliasing",
         "Each pair's second output is computed from its first output, not its first input",
         in_place},
        {WIRED_SECOND_OVERWRITTEN, "aliasing",
         "Each pair's first output is computed from its second output, not its second input",
         in_place},
        {WIRED_FOR_OTHER_PAIRING, "table-index",
         "A pair's two channels get different angles, from a table laid out for the other pairing",
         "cat(f, f) suits half pairing, and repeat_interleave(f, 2) suits adjacent"},
        {WIRED_FIRST_SIGN_WRONG, "table-index",
         "A pair's two channels get opposite angles: the first is a*cos + b*sin", no_minus},
        {WIRED_SECOND_SIGN_WRONG, "table-index",
         "A pair's two channels get opposite angles: the second is b*cos - a*sin", no_minus},
    };
    if (!b->lengths.kept || branch_ends_with(b, FIXED))
        propose_wirings(b, list, COUNT(list));
}

void other_entries(branch *b) {
    static const char off_by_one[] = "an index into the frequencies is off by one";
    static const miswiring list[] = {
        {WIRED_TO_NEXT, "table-index", "Each pair takes the angle of the next", off_by_one},
        {WIRED_TO_PREVIOUS, "table-index", "Each pair takes the angle of the one before",
         off_by_one},
        {WIRED_IN_REVERSE, "table-index", "The pairs take their angles in reverse order",
         "the frequencies rise where they should fall"},
        {WIRED_TO_HALF_INDEX, "table-index", "Pair i takes the angle of pair i/2",
         "a table that repeats each entry is read by pair"},
        {WIRED_TO_DOUBLE_INDEX, "table-index", "Pair i takes the angle of pair 2i",
         "a table is read by channel where it should be by pair"},
        {WIRED_SINE_FOR_COSINE, "table-index", "It reads the sine for the cosine, and the reverse",
         "the two tables are passed in the wrong order"},
    };
    propose_wirings(b, list, COUNT(list));

    hypothesis h = b->model->is;
    if (h.spec.schedule.kind != ROPELAB_PLAIN || !branch_ends_with(b, FIXED))
        return;
    const double rung = pow(h.spec.theta, 2 / (double)h.spec.rotary_dim);
    h.spec.schedule = (ropelab_schedule){.kind = ROPELAB_LINEAR, .factor = rung};
    propose(b, &h, (claim){"table-index", FIXED, off_by_one},
            "Pair i takes the frequency of pair i + 1");
}
