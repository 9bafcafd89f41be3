#include "io/placement.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

static const char axis_letters[] = "bhtd"; /* in the order of a ropelab_tensor's axes */

static bool is_order(const char *order) {
    const size_t rank = strlen(order);
    for (size_t i = 0; i < rank; i++)
        if (!strchr(axis_letters, order[i]) || strchr(order + i + 1, order[i]))
            return false;
    return strchr(order, 't') && order[rank - 1] == 'd';
}

bool layout_read(layout *l, const json_t *options, reason *why) {
    *l = (layout){.heads = option_integer(options, "heads", 0)};
    if (option_value(options, "heads") && l->heads <= 0)
        return refuse(why, "--heads must be positive");
    const char *order = option_text(options, "layout", NULL);
    if (order && !is_order(order))
        return refuse(why, "unknown --layout '%s'; the usual ones are bhtd bthd tbhd thd htd td",
                      order);
    if (order)
        memcpy(l->order, order, strlen(order));
    return true;
}

static bool refuse_rank(const layout *l, const array *a, reason *why) {
    const shape_text shape = array_shape_text(a);
    if (*l->order)
        return refuse(why, "--layout %s does not fit %s, whose shape is %s%s", l->order, a->name,
                      shape.text,
                      a->rank + 1 == (int)strlen(l->order) && strstr(l->order, "hd")
                          ? "; if its last axis packs the heads, give --heads"
                          : "");
    if (a->rank < 2 || a->rank > ROPELAB_RANK)
        return refuse(why, "%s has the shape %s, but a tensor needs 2 to 4 axes", a->name,
                      shape.text);
    return refuse(why, "the shape %s of %s leaves the order of its axes open: give --layout %s",
                  shape.text, a->name,
                  a->rank == 4 ? "bhtd, bthd or tbhd"
                  : l->heads   ? "bthd or tbhd"
                               : "thd or htd");
}

static bool unpack_heads(ropelab_tensor *view, int64_t heads, const array *a, reason *why) {
    if (view->shape[ROPELAB_CHANNEL] % heads)
        return refuse(why, "--heads %" PRId64 " does not divide the last axis of %s, which is %s",
                      heads, a->name, array_shape_text(a).text);
    view->shape[ROPELAB_HEAD] = heads;
    view->shape[ROPELAB_CHANNEL] /= heads;
    view->stride[ROPELAB_HEAD] = view->shape[ROPELAB_CHANNEL] * view->stride[ROPELAB_CHANNEL];
    return true;
}

bool layout_view(const layout *l, const array *a, ropelab_tensor *view, reason *why) {
    if ((int)a->type >= ROPELAB_DTYPES)
        return refuse(why, "%s holds %s, not f64, f32, f16 or bf16", a->name,
                      array_type_name(a->type));
    const char *order = *l->order ? l->order : "td";
    const int rank = (int)strlen(order);
    const bool joined = l->heads && a->rank == rank - 1 && strstr(order, "hd");
    if (a->rank != rank && !joined)
        return refuse_rank(l, a, why);
    *view = (ropelab_tensor){a->data, (ropelab_dtype)a->type, {1, 1, 1, 1}, {0}};
    for (int i = 0; i < a->rank; i++) {
        const ptrdiff_t axis =
            i == a->rank - 1 ? ROPELAB_CHANNEL : strchr(axis_letters, order[i]) - axis_letters;
        view->shape[axis] = a->shape[i];
        view->stride[axis] = a->stride[i];
    }
    if (l->heads && (joined || !strchr(order, 'h')))
        return unpack_heads(view, l->heads, a, why);
    return !l->heads || l->heads == view->shape[ROPELAB_HEAD] ||
           refuse(why, "--heads %" PRId64 " contradicts %s, which is %s as %s", l->heads, a->name,
                  array_shape_text(a).text, order);
}
