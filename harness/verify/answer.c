/* Models and rows as JSON. */
#include "verify/answer.h"

#include "io/json.h"
#include "positions.h"

#include <stdlib.h>

enum { MOST_LISTED = 1 << 16 };

void answer_add_finding(json_t *answer, const char *fault, const char *what, const char *cause) {
    json_array_append_new(
        json_object_get(answer, "findings"),
        json_pack("{s:s, s:s, s:s*}", "fault", fault, "what", what, "cause", cause));
    json_t *faults = json_object_get(answer, "faults");
    for (size_t k = 0; k < json_array_size(faults); k++)
        if (strcmp(json_string_value(json_array_get(faults, k)), fault) == 0)
            return;
    json_array_append_new(faults, json_string(fault));
}

json_t *answer_as_result(json_t *answer, const char *command) {
    if (!answer)
        return NULL;
    json_t *result = result_new(command, 0);
    json_object_update_new(result, answer);
    return result;
}

/* Are they the described positions, but for a shift and a rounding? */
static bool keeps_positions(const model *m) {
    const ropelab_positions *is = &m->is.positions, *was = &m->subject->given.positions;
    return is->values == was->values && is->row_offsets == was->row_offsets &&
           is->batch_stride == was->batch_stride && m->is.index == INDEX_OF_TOKEN;
}

/* Do options alone say what the model does? */
static bool has_options(const model *m) {
    const hypothesis *h = &m->is, described = as_described(m->subject);
    const bool placed =
        keeps_positions(m) &&
        (h->shift == 0 || (!h->positions.values && !h->positions.row_offsets)) &&
        memcmp(h->axis_source, described.axis_source, sizeof h->axis_source) == 0 &&
        memcmp(h->after.stride, described.after.stride, sizeof h->after.stride) == 0;
    const bool wired = h->wiring == WIRED_SOUNDLY && !h->half_to_adjacent &&
                       !h->scales_other_channels && !h->leaves_copies && !h->leaves_blanks;
    return placed && wired && !model_has_tables(m) && !h->frequency && !h->axis &&
           !h->narrow_steps && h->output == described.output;
}

/* [axis][batch][token], as --positions takes them. NULL if they are too many, or differ by head. */
static json_t *position_list(const model *m) {
    const subject *s = m->subject;
    if (m->is.index >= INDEX_OF_HEAD || m->rungs.axes * s->batches * s->tokens > MOST_LISTED)
        return NULL;
    json_t *list = json_array();
    for (int axis = 0; axis < m->rungs.axes; axis++) {
        json_t *rows = json_array();
        for (row_index at = {0}; at.batch < s->batches; at.batch++) {
            json_t *tokens = json_array();
            for (at.token = 0; at.token < s->tokens; at.token++) {
                double position[ROPELAB_MAX_AXES];
                model_position(m, at, position);
                json_array_append_new(tokens, json_from_double(position[axis]));
            }
            json_array_append_new(rows, tokens);
        }
        json_array_append_new(list, rows);
    }
    return list;
}

static json_t *frequency_list(const model *m) {
    json_t *list = json_array();
    for (int64_t i = 0; i < m->rungs.pairs; i++)
        json_array_append_new(list, result_number(to_digits(m->rungs.frequency[i].hi, 9)));
    return list;
}

void answer_set_found(json_t *answer, const model *m) {
    const hypothesis *h = &m->is;
    const bool counted = !h->positions.values && !h->positions.row_offsets;
    const double offset = (counted ? h->positions.offset : 0) + h->shift;
    json_t *found = spec_options(&h->spec);
    if (offset != 0)
        json_object_set_new(found, "offset", json_from_double(offset));
    char *options = has_options(m) ? options_command_line(found) : NULL;
    if (options)
        json_object_set_new(answer, "options", json_string(options));
    free(options);

    if (model_has_tables(m))
        json_object_clear(found);
    json_object_update_new(
        found,
        json_pack("{s:s, s:I, s:I, s:o, s:o, s:s}", "pairing",
                  h->half_to_adjacent ? "half-to-adjacent" : ropelab_pairing_name(h->spec.pairing),
                  "rotary_dim", (json_int_t)h->spec.rotary_dim, "rotary_start",
                  (json_int_t)h->spec.rotary_start, "offset", json_from_double(offset), "gain",
                  result_number(m->rungs.gain), "direction",
                  h->spec.clockwise ? "clockwise" : "counterclockwise"));
    if (!keeps_positions(m) || h->narrow_steps & NARROW_POSITION)
        json_object_set_new(found, "positions", position_list(m));
    if (h->frequency)
        json_object_set_new(found, "frequencies", frequency_list(m));
    if (h->narrow_steps || h->output != m->subject->output)
        json_object_set_new(
            found, "precision",
            json_string(h->narrow_steps ? h->narrow->name : ropelab_dtype_name(h->output)));
    json_object_set_new(answer, "found", found);
}

typedef struct {
    int64_t pair, channel;
    double expected, error, bound, turn;
} element;

static element worst_stray(const row *r) {
    element worst = {.error = -1};
    for (int64_t c = 0; c < r->model->subject->channels && !isnan(worst.error); c++) {
        const double change = fabs(r->y[c] - r->x[c]);
        if (row_channel_strays(r, c) && !(change <= worst.error))
            worst = (element){-1, c, r->x[c], change, 0, 0};
    }
    return worst;
}

/* Under the standard bound, the error is the pair's distance from the arc that it may lie on. */
static element worst_in_slice(const row *r) {
    const model *m = r->model;
    int64_t i = 0;
    for (int64_t k = 1; k < r->pairs; k++)
        i = r->excess[k] > r->excess[i] ? k : i;
    const element_bound exact = exact_bound(m->is.output, m->rungs.gain);
    double bound[2], share[2];
    for (int side = 0; side < 2; side++) {
        bound[side] =
            m->exactly ? bound_at(exact, r->length[i], r->predicted[side][i]) : row_radius(r, i);
        share[side] = isfinite(r->got[side][i])
                          ? fabs(r->got[side][i] - r->predicted[side][i]) / bound[side]
                          : INFINITY;
    }
    const int side = share[1] > share[0];
    const double a = r->x[m->first.in[0] + i * m->in_step],
                 b = r->x[m->first.in[1] + i * m->in_step];
    return (element){i,
                     model_output_channel(m, i, side),
                     r->of_a[side][i] * a + r->of_b[side][i] * b,
                     sqrt(r->excess[i]) * bound[side],
                     bound[side],
                     m->exactly ? 0 : r->arc[i]};
}

json_t *worst_json(const model *m, row_index at) {
    row r;
    if (!row_open(&r, m))
        return json_null();
    row_passes(&r, at);
    const element e = r.strays ? worst_stray(&r) : worst_in_slice(&r);
    char text[96]; /* JSON's numbers have no NaN */
    const double y = r.y[e.channel], telling = 2.5 + log10(fabs(e.expected / (y - e.expected)));
    const int digits = isfinite(telling) ? (int)smaller(larger(telling, 4), 17) : 6;
    snprintf(text, sizeof text, "got %.*g, expected %.*g", digits, y, digits, e.expected);
    json_t *worst = json_pack("{s:I, s:I, s:I, s:I, s:o, s:o, s:s, s:o, s:o, s:o, s:o}", "batch",
                              (json_int_t)at.batch, "head", (json_int_t)at.head, "token",
                              (json_int_t)at.token, "channel", (json_int_t)e.channel, "position",
                              json_from_double(r.position[e.pair < 0 ? 0 : m->rungs.axis[e.pair]]),
                              "value", result_number(r.y[e.channel]), "text", text, "expected",
                              result_number(e.expected), "error", result_measure(e.error), "bound",
                              result_measure(e.bound), "angle_allowance", result_measure(e.turn));
    row_close(&r);
    return worst;
}
