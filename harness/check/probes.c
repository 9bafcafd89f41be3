/* The cases of a sweep. Each probe breaks one symmetry that hides faults from ordinary tests, and
 * needs as few features as it can. Random cases then combine the features that a kernel has. */
#include "check/catalogue.h"
#include "check/guest.h"
#include "io/count.h"

#include <math.h>

/* A reach of up to 1 is a share of the kernel's largest position. */
#define SHAPE(b, h, t) .batches = (b), .heads = (h), .tokens = (t)
#define USUAL SHAPE(2, 3, 5), .reach = 300

static const scenario probes[] = {
    /* These two meet every width. */
    {"width", SHAPE(2, 2, 16), .reach = 40},
    {"width-in-place", SHAPE(2, 2, 16), .reach = 40, .in_place = true},

    /* State: a call that passed must still pass after a longer one. */
    {"short", SHAPE(1, 2, 16)},
    {"middle", SHAPE(1, 2, 16), .reach = 0.6},
    {"long", SHAPE(1, 1, 2100), .reach = 1},
    {"middle-again", SHAPE(1, 2, 16), .reach = 0.6},
    {"short-again", SHAPE(1, 2, 16)},

    {"offset", SHAPE(1, 2, 16), .reach = 100},
    {"heads-as-tokens", SHAPE(1, 7, 7), .reach = 20},
    {"many-heads", SHAPE(1, 41, 3), .reach = 50},
    {"decode", SHAPE(1, 8, 1), .reach = 777},
    {"batched-decode", SHAPE(5, 8, 1), .reach = 777},
    {"batched-decode-rows", SHAPE(5, 8, 1), .reach = 777, .positions = AT_ROW_RUNS},
    {"row-offsets", USUAL, .positions = AT_ROW_RUNS},
    {"packed", SHAPE(1, 2, 33), .reach = 40, .positions = AT_PACKED},
    {"scattered", SHAPE(1, 1, 256), .reach = 1, .positions = AT_SCATTERED},
    {"real-positions", SHAPE(1, 2, 33), .reach = 300, .positions = AT_REAL},
    {"transposed", USUAL, .storage = STORED_TRANSPOSED},
    {"padded", USUAL, .storage = STORED_PADDED},
    {"fused-qkv", USUAL, .storage = STORED_FUSED},
    {"padded-in-place", USUAL, .storage = STORED_PADDED, .in_place = true},
    {"fused-qkv-in-place", USUAL, .k_heads = 1, .storage = STORED_FUSED, .in_place = true},
    {"q-and-k", USUAL, .k_heads = 3},
    {"fewer-k-heads", SHAPE(2, 6, 5), .reach = 300, .k_heads = 2},
    {"backward", USUAL, .backward = true},
    {"threads", SHAPE(2, 9, 67), .reach = 300, .threaded = true},
    {"leading-slice", USUAL, .slice = SLICE_LEADING},
    {"trailing-slice", USUAL, .slice = SLICE_TRAILING},
};

enum { WIDTH_PROBES = 2, PROBES = COUNT(probes), MIXTURES = 24 };

static bool takes(const guest *g, uint32_t feature) {
    return (g->takes.features & feature) != 0;
}

static scenario model_probe(int model) {
    scenario s = {SHAPE(1, 2, 24), .reach = 1, .model = model};
    const ropelab_spec spec = catalogue_model(model);
    s.positions = spec.axes.kind == ROPELAB_ONE_AXIS ? AT_RUN : AT_SCATTERED;
    snprintf(s.name, sizeof s.name, "%s", catalogue_name(model));
    return s;
}

static position_kind positions_taken(const guest *g, position_kind wanted) {
    if (wanted == AT_REAL && !takes(g, ROPELAB_PLUGIN_REAL_POSITIONS))
        wanted = AT_SCATTERED;
    if ((wanted == AT_PACKED || wanted == AT_SCATTERED) && !takes(g, ROPELAB_PLUGIN_ANY_ORDER))
        wanted = AT_ROW_RUNS;
    return takes(g, ROPELAB_PLUGIN_ROW_POSITIONS) ? wanted : AT_RUN;
}

static scenario mixture(const guest *g, const guest_variant *variant, uint64_t seed, int n) {
    scenario s = scenario_draw((seed << 16) + n, ROPELAB_F32);
    snprintf(s.name, sizeof s.name, "mixture-%d", n);
    const guest_variant *other = &g->variants[s.seed % g->variant_count];
    s.head_dim = other->principal || other->pairing != variant->pairing ? variant->head_dim
                                                                        : other->head_dim;
    s.tokens *= 3;
    s.positions = positions_taken(g, s.positions);
    s.storage = takes(g, ROPELAB_PLUGIN_STRIDES) ? s.storage % STORED_REVERSED : STORED_DENSE;
    s.in_place &= takes(g, ROPELAB_PLUGIN_IN_PLACE);
    s.backward &= takes(g, ROPELAB_PLUGIN_BACKWARD);
    s.k_heads =
        takes(g, ROPELAB_PLUGIN_Q_AND_K) && s.k_heads ? 1 + (s.heads - 1) * (s.k_heads % 2) : 0;
    if (g->described ||
        !takes(g, s.slice == SLICE_LEADING ? ROPELAB_PLUGIN_PARTIAL : ROPELAB_PLUGIN_ROTARY_START))
        s.slice = SLICE_WHOLE;
    const ropelab_spec spec = catalogue_model(s.model);
    if (g->described || (plugin_description_features(&spec) & ~g->takes.features))
        s.model = MODEL_PLAIN;
    return s;
}

/* Every variant's width probes come first, so that a fault is met in the plainest case that shows
 * it. Turns *n into the number of one of the variant's own `cases`. */
static const guest_variant *variant_of(const guest *g, int cases, int *n) {
    const int later = *n - WIDTH_PROBES * g->variant_count, others = cases - WIDTH_PROBES;
    const int index = later < 0 ? *n / WIDTH_PROBES : later / others;
    *n = later < 0 ? *n % WIDTH_PROBES : WIDTH_PROBES + later % others;
    return index < g->variant_count ? &g->variants[index] : NULL;
}

bool guest_case(const guest *g, int n, uint64_t seed, ropelab_dtype dtype, scenario *s) {
    const int models = g->described ? 0 : MODELS - 1;
    const guest_variant *variant = variant_of(g, PROBES + models + MIXTURES, &n);
    if (!variant)
        return false;
    if (n < PROBES + models) {
        *s = n < PROBES ? probes[n] : model_probe(1 + n - PROBES);
        s->seed = seed;
        s->head_dim = variant->head_dim;
        s->reach = s->reach <= 1 ? floor(s->reach * g->takes.max_position) : s->reach;
    } else {
        *s = mixture(g, variant, seed, n - PROBES - models);
    }
    if ((g->described && s->slice) || (n >= WIDTH_PROBES && !variant->principal))
        s->name[0] = '\0';
    s->dtype = dtype;
    s->pairing = variant->pairing;
    *s = guest_conform(g, *s);
    return true;
}
