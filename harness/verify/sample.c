/* Choosing the rows on which hypotheses are tried before the whole tensor confirms them. */
#include "verify/subject.h"

#include "io/implied.h"
#include "positions.h"

typedef struct {
    int64_t item[SAMPLE_ROWS + SAMPLE_SEEDS];
    int64_t count, limit, range;
} selection;

static void select_one(selection *chosen, int64_t item) {
    if (item < 0 || item >= chosen->range || chosen->count == chosen->limit)
        return;
    for (int64_t k = 0; k < chosen->count; k++)
        if (chosen->item[k] == item)
            return;
    chosen->item[chosen->count++] = item;
}

/* Fills what is left by steps of the golden ratio, which fall in with no period of the data. */
static void select_spread(selection *chosen) {
    for (int k = 1; k <= 4 * chosen->limit; k++)
        select_one(chosen, (int64_t)(fmod(k * 0.6180339887, 1) * (double)chosen->range));
}

double farthest_position(const subject *s, int axes, row_index *where) {
    double farthest = 0;
    *where = (row_index){0};
    for (int axis = 0; axis < axes; axis++)
        for (int64_t b = 0; b < s->batches; b++)
            for (int64_t t = 0; t < s->tokens; t++) {
                const double distance = fabs(position_at(&s->given.positions, axis, b, t));
                if (distance > farthest) {
                    farthest = distance;
                    *where = (row_index){b, 0, t};
                }
            }
    return farthest;
}

row_set sample_draw(sample *drawn, const subject *s, const row_index *seeds, int seed_count) {
    selection tokens = {.limit = SAMPLE_TOKENS, .range = s->batches * s->tokens};
    row_index far;
    farthest_position(s, spec_axis_count(s->given.spec), &far);
    for (int k = 0; k < seed_count; k++)
        select_one(&tokens, seeds[k].batch * s->tokens + seeds[k].token);
    select_one(&tokens, far.batch * s->tokens + far.token);
    for (int64_t k = 0; k < 3; k++) {
        select_one(&tokens, tokens.range - 1 - k);
        select_one(&tokens, k);
    }
    for (int64_t k = 8; k <= 512; k *= 8)
        select_one(&tokens, k);
    select_spread(&tokens);

    const int64_t share = SAMPLE_ROWS / (tokens.count ? tokens.count : 1);
    selection heads = {.limit = share + seed_count, .range = s->heads};
    for (int k = 0; k < seed_count; k++)
        select_one(&heads, seeds[k].head);
    select_one(&heads, 0);
    select_one(&heads, s->heads - 1);
    select_spread(&heads);

    drawn->count = 0;
    for (int64_t t = 0; t < tokens.count; t++)
        for (int64_t h = 0; h < heads.count; h++)
            drawn->rows[drawn->count++] =
                (row_index){tokens.item[t] / s->tokens, heads.item[h], tokens.item[t] % s->tokens};
    return (row_set){.listed = drawn->rows, .count = drawn->count};
}
