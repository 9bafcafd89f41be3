/* A frequency fitted to each pair, and what the pattern of them says. */
#include "verify/faults/faults.h"

/* How fitted frequencies differ from the model's. */
typedef struct {
    int64_t count, farthest; /* pairs that differ, and the one that differs most */
    bool falling;            /* they still fall from pair to pair */
    bool slowed;             /* none is above the plain ladder's */
    bool borrowed;           /* each is another pair's */
    bool stopped;            /* each is zero */
} bend;

static bool is_borrowed(const ladder *rungs, double w) {
    for (int64_t i = 0; i < rungs->pairs; i++)
        if (fabs(w / rungs->frequency[i].hi - 1) < 0.01)
            return true;
    return false;
}

static double departure(const ladder *rungs, const double *used, int64_t i) {
    return fabs(used[i] - rungs->frequency[i].hi) /
           larger(fabs(used[i]), fabs(rungs->frequency[i].hi));
}

static bend bend_of(const model *m, const double *used) {
    const ropelab_spec *spec = &m->is.spec;
    bend seen = {.falling = true, .slowed = true, .borrowed = true, .stopped = true};
    double last = INFINITY;
    for (int64_t i = 0; i < m->rungs.pairs; i++) {
        if (used[i] == m->rungs.frequency[i].hi)
            continue;
        const double w = spec->clockwise ? -used[i] : used[i];
        const double plain = pow(spec->theta, -2 * (double)i / (double)spec->rotary_dim);
        if (seen.count++ == 0 ||
            departure(&m->rungs, used, i) > departure(&m->rungs, used, seen.farthest))
            seen.farthest = i;
        seen.falling &= w < last + 0.05 * plain;
        seen.slowed &= w > -0.05 * plain && w < 1.05 * plain;
        seen.borrowed = seen.borrowed && is_borrowed(&m->rungs, used[i]);
        seen.stopped &= fabs(w) < 0.01 * fabs(m->rungs.frequency[i].hi);
        last = w;
    }
    return seen;
}

bool has_three_positions(branch *b) {
    const turns *t = branch_turns(b);
    double seen[2] = {0, 0}, position[ROPELAB_MAX_AXES];
    int count = 0;
    for (int k = 0; k < t->tokens && count < 3; k++) {
        model_position(b->model, t->at[k], position);
        const double p = position[b->model->rungs.axes - 1];
        if (p != 0 && p != seen[0] && p != seen[1])
            seen[count++ % 2] = p;
    }
    return count == 3;
}

/* Frequencies close to the described ones may have been computed in a narrow type by any route. */
static void propose_rounded(branch *b, hypothesis h) {
    h.narrow_steps = NARROW_FREQUENCY;
    for (int k = 0; k < HALF_TYPES; k++) {
        h.narrow = half_type(k);
        propose(
            b, &h,
            (claim){"precision", A_LIST,
                    "the frequencies are computed in the model's dtype; compute them in float32"},
            "Its frequencies are %s numbers near the right ones", half_type(k)->name);
    }
}

static void propose_bend(branch *b, const hypothesis *h) {
    const ladder *rungs = &b->model->rungs;
    const bend seen = bend_of(b->model, h->frequency);
    const bool scheduled = h->spec.schedule.kind != ROPELAB_PLAIN;
    const bool slight = departure(rungs, h->frequency, seen.farthest) < (scheduled ? 0.01 : 0.05);
    claim c = {"scaling", A_LIST,
               scheduled ? "a ramp or a list of factors differs from the model's"
                         : "it applies a schedule that the description lacks"};
    if (slight && seen.count >= 4)
        propose_rounded(b, *h);
    if (seen.stopped)
        c = (claim){"unrotated", A_LIST, "part of the frequencies was left at zero"};
    else if (seen.count >= 4 && seen.borrowed && !slight)
        c = (claim){"table-index", A_LIST,
                    "the frequencies are stored in another order than they are read"};
    else if (slight || !seen.slowed || !(scheduled || (seen.falling && seen.count > 1)))
        return;
    propose(
        b, h, c,
        "%lld of %lld pairs turn at other frequencies; pair %lld, for one, at %.5g instead of %.5g",
        (long long)seen.count, (long long)rungs->pairs, (long long)seen.farthest,
        h->frequency[seen.farthest], rungs->frequency[seen.farthest].hi);
}

void fitted_frequencies(branch *b) {
    const model *m = b->model;
    hypothesis h = m->is;
    if (!branch_ends_with(b, A_LIST) || h.narrow_steps || h.wiring != WIRED_SOUNDLY ||
        !has_three_positions(b))
        return;
    double *used = branch_keep(b, m->rungs.pairs * sizeof *used);
    for (int64_t i = 0; i < m->rungs.pairs; i++) {
        estimate found;
        if (!used || !fit_frequency(m, branch_turns(b), i, m->rungs.axis[i],
                                    m->rungs.frequency[i].hi, &found))
            return;
        used[i] = found.best;
        b->search->work += WORK_OF_A_FREQUENCY;
    }
    h.frequency = used;
    propose_bend(b, &h);
}
