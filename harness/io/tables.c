/* The caller's cos and sin: which row serves a token, and which entry a pair. */
#include "io/spec.h"

#include "positions.h"

#include <inttypes.h>
#include <math.h>

static bool check_alike(const array *cos, const array *sin, reason *why) {
    if ((int)cos->type >= ROPELAB_DTYPES)
        return refuse(why, "--cos holds %s, not floats", array_type_name(cos->type));
    if (cos->type != sin->type || !array_same_shape(cos, sin))
        return refuse(why, "--cos is %s %s, but --sin is %s %s", array_type_name(cos->type),
                      array_shape_text(cos).text, array_type_name(sin->type),
                      array_shape_text(sin).text);
    for (int axis = 0; axis < cos->rank; axis++)
        if (cos->shape[axis] > 1 && cos->stride[axis] != sin->stride[axis])
            return refuse(why, "--cos and --sin must be stored in the same order");
    return (cos->rank >= 2 && cos->rank <= 4 && cos->shape[cos->rank - 1]) ||
           refuse(why, "the tables are %s, but must be [rows,W] or [B,T,W]",
                  array_shape_text(cos).text);
}

/* ---- Rows ---- */

static bool is_row(double position, int64_t rows) {
    return position >= 0 && position < (double)rows && position == floor(position);
}

static bool check_positions_are_rows(const description *d, reason *why) {
    const ropelab_positions *at = &d->positions.at;
    const int64_t tokens = d->view.shape[ROPELAB_TOKEN];
    const int64_t batches = at->batch_stride || at->row_offsets ? d->view.shape[ROPELAB_BATCH] : 1;
    if (d->positions.axes > 1)
        return refuse(why, "positions of several axes cannot pick a row; give tables of [B,T,W]");
    for (int64_t b = 0; b < batches; b++)
        for (int64_t t = 0; t < tokens; t++)
            if (!is_row(position_at(at, 0, b, t), d->tables.rows))
                return refuse(why, "position %s is not one of the tables' %" PRId64 " rows",
                              number_spell(position_at(at, 0, b, t)).text, d->tables.rows);
    return true;
}

/* A table [rows,W] is looked up by position. Beside a ladder, the positions may be there for the
 * ladder alone: T rows that they cannot be indices of are the tokens' own. */
static bool read_by_position(description *d, const array *cos, reason *why) {
    d->tables.rows = cos->shape[0];
    d->tables.row_stride = cos->stride[0];
    if (!check_positions_are_rows(d, why))
        return d->has_ladder && d->tables.rows == d->view.shape[ROPELAB_TOKEN];
    d->table_rows = d->positions.at;
    return true;
}

/* [B,T,W] has a row for each token, as it has with an axis of 1 added for the heads. */
static bool read_by_token(description *d, const array *cos, reason *why) {
    const int64_t batches = d->view.shape[ROPELAB_BATCH], tokens = d->view.shape[ROPELAB_TOKEN];
    const int token_axis = cos->rank == 4 && cos->shape[1] == 1 ? 2 : 1;
    if (cos->shape[token_axis] != tokens || (cos->shape[0] != 1 && cos->shape[0] != batches) ||
        (cos->rank == 4 && cos->shape[3 - token_axis] != 1))
        return refuse(why,
                      "the tables are %s, but the tensor has B = %" PRId64 " and T = %" PRId64
                      "; they must be [B,T,W], or [rows,W] to be looked up by position",
                      array_shape_text(cos).text, batches, tokens);
    d->tables.rows = tokens;
    d->tables.row_stride = cos->stride[token_axis];
    d->tables.batch_stride = cos->shape[0] > 1 ? cos->stride[0] : 0;
    return true;
}

/* ---- Entries ---- */

/* Does entry i·step + gap equal entry i·step, for every pair i of every row? */
static bool repeats(const array *table, int64_t step, int64_t gap) {
    const int64_t width = table->shape[table->rank - 1], stride = table->stride[table->rank - 1];
    for (int64_t first = 0, count = array_count(table); first < count; first += width) {
        const int64_t row = array_offset(table, first);
        for (int64_t i = 0; i < width / 2; i++) {
            const double a = array_value(table, row + i * step * stride);
            const double b = array_value(table, row + (i * step + gap) * stride);
            if (a != b && !(isnan(a) && isnan(b)))
                return false;
        }
    }
    return true;
}

/* How far apart the pairs' entries lie if the tables are at full width, or 0 if they are not. */
static int64_t full_width_step(const array *cos, const array *sin, bool adjacent) {
    const int64_t width = cos->shape[cos->rank - 1];
    if (width % 2)
        return 0;
    const bool entries = repeats(cos, 2, 1) && repeats(sin, 2, 1);
    if (entries && adjacent)
        return 2;
    return repeats(cos, 1, width / 2) && repeats(sin, 1, width / 2) ? 1 : entries ? 2 : 0;
}

enum { HALF_WIDTH, FULL_WIDTH, EITHER_WIDTH };

static const char *width_word(int index) {
    return index == HALF_WIDTH ? "half" : "full";
}

static bool read_entries(description *d, const array *cos, const array *sin, reason *why) {
    int stated = EITHER_WIDTH, pairing = 0;
    if (!option_choice(d->settings, "table_width", &(vocabulary){width_word, 2}, &stated, why) ||
        !option_choice(d->settings, "pairing", &pairing_words, &pairing, why))
        return false;
    const int64_t width = cos->shape[cos->rank - 1];
    const int64_t start = option_integer(d->settings, "rotary_start", 0);
    const int64_t rest = d->view.shape[ROPELAB_CHANNEL] - (start > 0 ? start : 0);
    const int64_t known = option_integer(d->settings, "rotary_dim", 0);
    const bool half = stated != FULL_WIDTH && (known ? 2 * width == known : 2 * width <= rest);
    const bool wide = stated != HALF_WIDTH && (known ? width == known : width <= rest);
    const int64_t step = wide ? full_width_step(cos, sin, pairing == ROPELAB_ADJACENT) : 0;
    if (!half && !wide)
        return refuse(why, "tables of width %" PRId64 " do not fit %" PRId64 " rotary channels%s",
                      width, known ? known : rest,
                      stated == EITHER_WIDTH ? "" : " at that --table-width");
    if (!half && !step)
        return refuse(why, "the tables are at full width, but repeat neither their first half nor "
                           "each entry, so a pair's two channels would get different angles");
    if (half && step)
        return refuse(why,
                      "tables of width %" PRId64 " may rotate %" PRId64 " channels or %" PRId64
                      ": give --table-width half or full",
                      width, 2 * width, width);
    d->tables.pair_stride = cos->stride[cos->rank - 1] * (half ? 1 : step);
    json_object_set_new(d->settings, "rotary_dim", json_integer(half ? 2 * width : width));
    json_object_set_new(d->settings, "table_width", json_string(width_word(!half)));
    return true;
}

bool tables_read(description *d, const array *cos, const array *sin, reason *why) {
    if (!check_alike(cos, sin, why))
        return false;
    d->tables =
        (ropelab_tables){.cos = cos->data, .sin = sin->data, .dtype = (ropelab_dtype)cos->type};
    return (cos->rank == 2 ? read_by_position : read_by_token)(d, cos, why) &&
           read_entries(d, cos, sin, why);
}
