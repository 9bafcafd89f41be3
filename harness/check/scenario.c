#include "check/scenario.h"

#include "check/catalogue.h"
#include "check/random.h"

#include <math.h>
#include <stdio.h>

scenario scenario_draw(uint64_t seed, ropelab_dtype dtype) {
    static const char *const layouts[] = {"bthd", "bhtd", "tbhd", "hbtd"};
    generator g = {seed};
    scenario s = {.dtype = dtype};
    /* Statements, since C leaves the order of an initialiser's expressions open. */
    s.seed = random_bits(&g);
    s.batches = 1 + random_below(&g, 2);
    s.heads = 1 + random_below(&g, 4);
    s.k_heads = random_below(&g, s.heads + 1);
    s.tokens = 1 + random_below(&g, 5);
    s.head_dim = 2 + 2 * random_below(&g, 64);
    s.layout = layouts[random_below(&g, 4)];
    s.storage = (storage_kind)random_below(&g, STORAGES);
    s.positions = (position_kind)random_below(&g, POSITION_KINDS);
    s.reach = ldexp(1, (int)random_below(&g, 32));
    s.model = random_below(&g, 2) ? (int)random_below(&g, MODELS) : MODEL_PLAIN;
    s.pairing = (ropelab_pairing)(1 + random_below(&g, ROPELAB_PAIRINGS - 1));
    s.slice = random_below(&g, 2) ? (slice_kind)random_below(&g, SLICES) : SLICE_WHOLE;
    s.in_place = random_below(&g, 2);
    s.backward = random_below(&g, 2);
    return s;
}

static void add_if(reason *text, bool condition, const char *words) {
    if (condition)
        reason_format(text, "%s, %s", text->text, words);
}

reason scenario_text(const scenario *s, bool with_description) {
    static const char *const storages[STORAGES] = {
        "dense",    "heads and tokens transposed", "padded and misaligned", "a view of fused qkv",
        "reversed", "a channel stride of 2",       "a head stride of 0"};
    static const char *const positions[POSITION_KINDS] = {
        "consecutive positions", "an offset per batch row", "packed sequences",
        "scattered positions", "real positions"};
    static const char *const slices[SLICES] = {NULL, "a leading slice", "a trailing slice",
                                               "an inner slice"};
    static const char *const values[] = {NULL, "subnormals", "all exponents",
                                         "infinities and NaNs"};
    reason text;
    reason_format(&text, "%s, batch %lld, heads %lld, tokens %lld, channels %lld",
                  ropelab_dtype_name(s->dtype), (long long)s->batches, (long long)s->heads,
                  (long long)s->tokens, (long long)s->head_dim);
    if (s->k_heads)
        reason_format(&text, "%s, k heads %lld", text.text, (long long)s->k_heads);
    const double last =
        s->positions <= AT_ROW_RUNS ? fmax(s->reach, (double)s->tokens - 1) : s->reach;
    reason_format(&text, "%s; %s, %s; %s up to %.0f; %s pairing", text.text,
                  s->layout ? s->layout : "bthd", storages[s->storage], positions[s->positions],
                  last, ropelab_pairing_name(s->pairing));
    add_if(&text, with_description && s->model != MODEL_PLAIN, catalogue_name(s->model));
    add_if(&text, with_description && s->slice, slices[s->slice]);
    add_if(&text, s->tables, s->tables == TABLES_FULL ? "full-width tables" : "half-width tables");
    add_if(&text, s->values, values[s->values]);
    add_if(&text, s->in_place, "in place");
    add_if(&text, s->backward, "backward");
    add_if(&text, s->threaded, "threaded");
    return text;
}
