/* A callable as a guest, in this process. */
#include "check/guest.h"
#include "io/count.h"

#include <string.h>

static uint32_t features_stated(const json_t *options) {
    static const struct {
        const char *key;
        bool by_default;
        uint32_t features;
    } flags[] = {{"in_place", false, ROPELAB_PLUGIN_ONLY_IN_PLACE},
                 {"qk", false, ROPELAB_PLUGIN_Q_AND_K},
                 {"strided", true, ROPELAB_PLUGIN_STRIDES},
                 {"row_positions", true, ROPELAB_PLUGIN_ROW_POSITIONS | ROPELAB_PLUGIN_ANY_ORDER},
                 {"real_positions", false, ROPELAB_PLUGIN_REAL_POSITIONS}};
    uint32_t features = 0;
    for (int i = 0; i < COUNT(flags); i++)
        if (option_value(options, flags[i].key) ? option_flag(options, flags[i].key)
                                                : flags[i].by_default)
            features |= flags[i].features;
    return features;
}

/* An axis that the layout lacks has a length of 1, so it may stand first. */
static bool read_layout(guest *g, const json_t *options, char *order, size_t size, reason *why) {
    layout stated;
    if (!layout_read(&stated, options, why))
        return false;
    if (!stated.order[0])
        return refuse(why, "a sweep needs the layout of the kernel's tensors");
    if (stated.heads || option_value(options, "offset") || option_value(options, "positions"))
        return refuse(why, "a sweep chooses the heads and the positions itself");
    g->one_batch_row = !strchr(stated.order, 'b');
    g->one_head = !strchr(stated.order, 'h');
    snprintf(order, size, "%s%s%s", g->one_batch_row ? "b" : "", g->one_head ? "h" : "",
             stated.order);
    g->takes.layout = order;
    return true;
}

json_t *sweep_callable(sweep_callback *kernel, void *context, const json_t *options, reason *why) {
    guest g = {.run = kernel,
               .context = context,
               .takes = {.name = option_text(options, "label", "callable"),
                         .dtypes = ROPELAB_PLUGIN_F32,
                         .pairings = ~0U,
                         .features = features_stated(options)},
               .described = true,
               .always_k = option_flag(options, "qk")};
    char order[2 * ROPELAB_RANK];
    survey sv;
    if (!read_layout(&g, options, order, sizeof order, why) ||
        !option_mask(options, "dtypes", &dtype_words, &g.takes.dtypes, why) ||
        !survey_start(&sv, options, why))
        return NULL;
    return survey_finish(&sv, guest_sweep(&sv, &g, why), why);
}
