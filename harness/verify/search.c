#include "verify/search.h"

#include <stdarg.h>
#include <stdlib.h>

/* An explanation costs FAULT_COST for each fault, plus what was fitted. */
enum { FAULT_COST = 2, MOST_COST = 2 * FAULT_COST + A_LIST + ONE_NUMBER };
/* Pairs evaluated at each cost. Counting work instead of time keeps answers repeatable. */
enum { MOST_WORK = 6000000 };

struct kept {
    struct kept *next;
    double memory[];
};

void *branch_keep(branch *b, size_t size) {
    struct kept *block = calloc(1, sizeof *block + size);
    if (!block)
        return NULL;
    block->next = b->search->kept;
    b->search->kept = block;
    return block->memory;
}

void search_free(search *s) {
    while (s->kept) {
        struct kept *next = s->kept->next;
        free(s->kept);
        s->kept = next;
    }
}

static bool stays_common(const branch *b) {
    return b->all_common && fault_table[b->table_row].traits & COMMON;
}

static int left_after(const branch *b, int freedom) {
    return b->search->budget - b->so_far->cost - FAULT_COST - freedom;
}

bool branch_wants(const branch *b, int freedom) {
    const int left = left_after(b, freedom), more = b->so_far->count == 0 ? 1 : 0;
    if (b->search->work > MOST_WORK || (b->so_far->count == 2 && !stays_common(b)))
        return false;
    if (left == 0)
        return true;
    /* Would the rest of the budget buy one more fault, or two common ones? */
    const int rest = left - FAULT_COST, common = stays_common(b) ? 2 - b->so_far->count : 0;
    if (more && (rest == A_REGION || rest == A_LIST))
        return true;
    return ((more || common > 0) && (rest == FIXED || rest == ONE_NUMBER)) ||
           (common == 2 && left >= 2 * FAULT_COST && left <= 2 * (FAULT_COST + ONE_NUMBER));
}

bool branch_ends_with(const branch *b, int freedom) {
    return left_after(b, freedom) == 0 && branch_wants(b, freedom);
}

const turns *branch_turns(branch *b) {
    if (!b->turns.readings) {
        turns_measure(&b->turns, b->model, b->rows);
        b->search->work += b->rows.count * b->turns.pairs;
    }
    return &b->turns;
}

bool branch_fit(branch *b, const hypothesis *h, parameter p, estimate *found) {
    return branch_wants(b, ONE_NUMBER) &&
           fit_parameter(b->model, branch_turns(b), h, p, found, &b->search->work);
}

void search_set_limit(search *s, const model *first) {
    row_index unused;
    s->farthest = farthest_position(first->subject, first->rungs.axes, &unused);
    s->most_vagueness = model_vagueness(first, s->farthest) + 0.25;
}

bool search_admits(const search *s, const model *m) {
    return model_vagueness(m, s->farthest) <= s->most_vagueness;
}

/* A later explanation must fit clearly better, and more so if it costs more. */
static void try_explanation(const branch *b, explanation *e, const model *m) {
    search *s = b->search;
    if (!search_admits(s, m))
        return;
    e->misfit = misfit_measure(m, b->rows, &s->work) * (e->is.far_fetched ? 1.6 : 1);
    const double margin = e->cost > s->best.cost ? 0.5 : 0.8;
    if (isfinite(e->misfit) && (s->best.count == 0 || e->misfit < margin * s->best.misfit))
        s->best = *e;
}

static void extend(branch *b, int first_row) {
    b->lengths = lengths_measure(b->model, b->rows);
    const bool may_turn = b->lengths.kept || !model_is_rigid(b->model);
    b->search->work += (may_turn ? b->rows.count : 1) * b->model->rungs.pairs;
    for (b->table_row = first_row; fault_table[b->table_row].propose; b->table_row++) {
        const unsigned traits = fault_table[b->table_row].traits;
        if ((may_turn || !(traits & TURNS_ONLY)) &&
            !(traits & NEEDS_LADDER && model_has_tables(b->model)))
            fault_table[b->table_row].propose(b);
    }
    turns_free(&b->turns);
}

void propose(branch *b, const hypothesis *h, claim c, const char *what, ...) {
    model m;
    if (!branch_wants(b, c.freedom) || !model_create(&m, b->subject, h))
        return;
    b->search->work += 8 * m.rungs.pairs;
    explanation e = *b->so_far;
    finding *added = &e.findings[e.count++];
    e.is = *h;
    e.cost += FAULT_COST + c.freedom;
    added->claim = c;
    va_list arguments;
    va_start(arguments, what);
    vsnprintf(added->what, sizeof added->what, what, arguments);
    va_end(arguments);
    if (left_after(b, c.freedom) == 0) {
        try_explanation(b, &e, &m);
    } else {
        branch next = {b->search, b->subject, b->rows, &e, &m, .all_common = stays_common(b)};
        extend(&next, b->table_row + 1);
    }
    model_destroy(&m);
}

bool search_run(search *s, const subject *of, row_set rows) {
    const explanation sound = {.is = as_described(of)};
    model m;
    s->best = sound;
    if (!model_create(&m, of, &sound.is))
        return false;
    search_set_limit(s, &m);
    /* It looks one step past the first success, in case that only scraped through. */
    for (s->budget = FAULT_COST; s->budget <= (s->best.count ? s->best.cost + 1 : MOST_COST);
         s->budget++) {
        s->work = 0;
        branch root = {s, of, rows, &sound, &m, .all_common = true};
        extend(&root, 0);
    }
    model_destroy(&m);
    return s->best.count > 0;
}
