#include "verify/locate.h"

#include <stdlib.h>

enum { MOST_RANGES = 8 };

VECTORISED static int64_t fold_row(const double *restrict excess, int64_t pairs,
                                   double *restrict worst) {
    int64_t failing = 0;
    for (int64_t i = 0; i < pairs; i++) {
        worst[i] = larger(worst[i], excess[i]);
        failing += excess[i] > 1;
    }
    return failing;
}

static void mark(error_map *map, int64_t column, int64_t index, int64_t count, double excess) {
    double *cell = &map->excess[column][index * map->rows / count];
    *cell = larger(*cell, excess);
}

static void locate_token(error_places *p, row *r, int64_t token, double *worst) {
    const subject *s = r->model->subject;
    const int64_t column = token * p->by_pair.columns / (s->batches * s->tokens);
    memset(worst, 0, r->pairs * sizeof *worst);
    for (row_index at = {token / s->tokens, 0, token % s->tokens}; at.head < s->heads; at.head++) {
        if (!row_passes(r, at))
            p->batch[at.batch] = p->head[at.head] = p->token[at.token] = true;
        if (r->worst > p->worst.excess)
            p->worst = (worst_row){r->worst, at};
        p->failing_pairs += fold_row(r->excess, r->pairs, worst);
        p->stray_channels += r->strays;
        for (int64_t c = 0; r->strays && c < s->channels; c++)
            p->channel[c] = p->channel[c] || row_channel_strays(r, c);
        mark(&p->by_head, column, at.head, s->heads, r->worst);
    }
    for (int64_t i = 0; i < r->pairs; i++) {
        p->pair[i] |= worst[i] > 1;
        mark(&p->by_pair, column, i, r->pairs, worst[i]);
    }
}

error_places *errors_locate(const model *m) {
    const subject *s = m->subject;
    const int64_t pairs = m->rungs.pairs, tokens = s->heads ? s->batches * s->tokens : 0;
    const int64_t flags = tokens ? s->batches + s->heads + s->tokens + pairs + s->channels : 0;
    error_places *p = calloc(1, sizeof *p + pairs * sizeof(double) + flags);
    row r;
    if (!p || !row_open(&r, m)) {
        free(p);
        return NULL;
    }
    double *worst = (double *)(p + 1);
    if (tokens) {
        p->batch = (bool *)(worst + pairs);
        p->head = p->batch + s->batches;
        p->token = p->head + s->heads;
        p->pair = p->token + s->tokens;
        p->channel = p->pair + pairs;
    }
    p->by_pair.columns = p->by_head.columns = (int)fewer(tokens, MAP_COLUMNS);
    p->by_pair.rows = (int)fewer(pairs, MAP_ROWS);
    p->by_head.rows = (int)fewer(s->heads, MAP_ROWS);
    for (int64_t token = 0; token < tokens; token++)
        locate_token(p, &r, token, worst);
    row_close(&r);
    return p;
}

/* "0, 3-5". Returns how many are marked. */
static int64_t spell_ranges(char *text, size_t size, const bool *marked, int64_t count) {
    int64_t total = 0, ranges = 0, last = 0;
    size_t length = 0;
    text[0] = 0;
    for (int64_t first = 0; first < count; first++) {
        if (!marked[first])
            continue;
        for (last = first; last + 1 < count && marked[last + 1];)
            last++;
        total += last - first + 1;
        if (ranges++ < MOST_RANGES)
            length +=
                snprintf(text + length, size - length, last > first ? "%s%lld-%lld" : "%s%lld",
                         length ? ", " : "", (long long)first, (long long)last);
        first = last;
    }
    if (ranges > MOST_RANGES)
        snprintf(text + length, size - length, ", ... %lld (%lld in all)", (long long)last,
                 (long long)total);
    return total;
}

json_t *places_json(const error_places *p, const model *m, bool brief) {
    const subject *s = m->subject;
    const struct {
        const char *key, *noun;
        const bool *marked;
        int64_t count;
    } axes[] = {{"batch", "batch row", p->batch, s->batches},
                {"head", "head", p->head, s->heads},
                {"token", "token", p->token, s->tokens},
                {"pair", "pair", p->pair, m->rungs.pairs},
                {"channel", "unrotated channel", p->channel, s->channels}};
    json_t *where = json_object();
    char ranges[48 * (MOST_RANGES + 2)], text[COUNT(axes) * (sizeof ranges + 32)];
    size_t length = 0;
    for (int k = 0; k < COUNT(axes); k++) {
        const int64_t total = spell_ranges(ranges, sizeof ranges, axes[k].marked, axes[k].count);
        if (total == 0)
            continue;
        json_object_set_new(where, axes[k].key, json_string(ranges));
        const char *comma = length ? "; " : "";
        if (total < axes[k].count)
            length += snprintf(text + length, sizeof text - length, "%s%s%s %s", comma,
                               axes[k].noun, total > 1 ? "s" : "", ranges);
        else if (total > 1 && !brief)
            length +=
                snprintf(text + length, sizeof text - length, "%severy %s", comma, axes[k].noun);
    }
    json_object_set_new(where, "text", json_string(length ? text : "everywhere"));
    return where;
}
