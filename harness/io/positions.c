#include "io/placement.h"

#include <inttypes.h>
#include <stdlib.h>

/* Admits the run of `tokens` positions from `first` on. */
static bool admit(position_set *p, double first, int64_t tokens, reason *why) {
    const double last = tokens ? first + (double)(tokens - 1) : first;
    if (!(first >= -ROPELAB_MAX_POSITION && last <= ROPELAB_MAX_POSITION))
        return refuse(why, "positions must be finite and within 2^31 of 0, but one is %s",
                      number_spell(first < 0 ? first : last).text);
    if (last + 1 > p->length)
        p->length = last + 1;
    return true;
}

/* Copies `values`, each of which starts a run of `tokens` positions. */
static bool admit_all(position_set *p, const array *values, int64_t tokens, reason *why) {
    p->owned = array_doubles(values, why);
    if (!p->owned)
        return false;
    for (int64_t i = 0, count = array_count(values); i < count; i++)
        if (!admit(p, p->owned[i], tokens, why)) {
            positions_free(p);
            return false;
        }
    return true;
}

bool positions_resolve(position_set *p, const array *values, double offset,
                       const ropelab_tensor *view, reason *why) {
    const int64_t batches = view->shape[ROPELAB_BATCH], tokens = view->shape[ROPELAB_TOKEN];
    *p = (position_set){.at.offset = values ? 0 : offset, .axes = 1, .length = 1};
    if (!values)
        return admit(p, offset, tokens, why);
    const int rank = values->rank;
    const int64_t rows = rank > 1 ? values->shape[rank - 2] : 1,
                  axes = rank > 2 ? *values->shape : 1;
    if (rank < 1 || rank > 3 || values->shape[rank - 1] != tokens || (rows != 1 && rows != batches))
        return refuse(why,
                      "the positions are %s, but must be [T], [B,T] or [A,B,T] with T = %" PRId64
                      " tokens and B = %s%" PRId64 "; is --layout right?",
                      array_shape_text(values).text, tokens, batches == 1 ? "" : "1 or ", batches);
    if (axes < 1 || axes > ROPELAB_MAX_AXES)
        return refuse(why, "the positions have %" PRId64 " axes; 1 to %d are allowed", axes,
                      ROPELAB_MAX_AXES);
    if (!admit_all(p, values, 1, why))
        return false;
    p->axes = (int)axes;
    p->at.values = p->owned;
    p->at.batch_stride = rows > 1 ? tokens : 0;
    p->at.axis_stride = axes > 1 ? rows * tokens : 0;
    return true;
}

static bool resolve_row_offsets(position_set *p, const array *offsets, const ropelab_tensor *view,
                                reason *why) {
    *p = (position_set){.axes = 1, .length = 1};
    if (array_count(offsets) != view->shape[ROPELAB_BATCH])
        return refuse(why, "--offset has %" PRId64 " values, for %" PRId64 " batch rows",
                      array_count(offsets), view->shape[ROPELAB_BATCH]);
    const bool done = admit_all(p, offsets, view->shape[ROPELAB_TOKEN], why);
    p->at.row_offsets = p->owned;
    return done;
}

bool positions_read(position_set *p, const json_t *options, const array *values,
                    const ropelab_tensor *view, reason *why) {
    *p = (position_set){0};
    const bool listed = values || option_value(options, "positions");
    const bool by_row = option_value(options, "offset") && option_count(options, "offset") != 1;
    const double offset = json_number_value(option_item(options, "offset", 0));
    if (listed && (by_row || offset != 0))
        return refuse(why, "give --offset or --positions, not both");
    if (values || !(listed || by_row))
        return positions_resolve(p, values, offset, view, why);
    array given;
    if (!array_from_option(&given, options, listed ? "positions" : "offset", why))
        return false;
    const bool done = listed ? positions_resolve(p, &given, 0, view, why)
                             : resolve_row_offsets(p, &given, view, why);
    array_close(&given);
    return done;
}

void positions_free(position_set *p) {
    free(p->owned);
    *p = (position_set){0};
}
