/* What a shape means: its description and its positions. */
#include "bench/shapes.h"

#include "io/description.h"
#include "positions.h"

#include <stdlib.h>
#include <string.h>

enum {
    CACHE_LENGTH = 4095,
    FLUX_TEXT = 256,
    FLUX_COLUMNS = 32,
    MROPE_TEXT = 64,
    MROPE_COLUMNS = 16
};

static const double MAX_ELEMENTS = 0x1p40;

/* Reads `lead` and a count, or leaves *text as it is and returns 0. */
static int64_t read_count(const char **text, const char *lead) {
    const size_t skipped = strlen(lead);
    if (strncmp(*text, lead, skipped) != 0 || !strspn(*text + skipped, "123456789"))
        return 0;
    return strtoll(*text + skipped, (char **)text, 10);
}

bool shape_parse(bench_shape *shape, const char *text, reason *why) {
    const char *rest = text;
    bench_shape s = {.batches = read_count(&rest, "")};
    s.heads = read_count(&rest, "x");
    s.key_heads = read_count(&rest, "+");
    s.tokens = read_count(&rest, "x");
    s.head_dim = read_count(&rest, "x");
    if (*rest || !s.batches || !s.heads || !s.tokens || !s.head_dim)
        return refuse(why,
                      "--shape: '%s' is neither a name from `ropelab bench --list` nor "
                      "BATCHESxHEADS[+KEY_HEADS]xTOKENSxCHANNELS, such as 1x32+8x512x128",
                      text);
    const double rows = (double)s.batches * ((double)s.heads + (double)s.key_heads);
    if (rows * (double)s.tokens * (double)s.head_dim > MAX_ELEMENTS)
        return refuse(why, "--shape: %s has more than 2^40 elements", text);
    if (s.head_dim % 2)
        return refuse(why, "--shape: %s has an odd number of channels", text);
    s.positions = s.tokens == 1 ? POSITIONS_CACHED : POSITIONS_FROM_ZERO;
    snprintf(s.name, sizeof s.name, "%s", text);
    *shape = s;
    return true;
}

int64_t shape_elements(const bench_shape *s) {
    return s->batches * (s->heads + s->key_heads) * s->tokens * s->head_dim;
}

static ropelab_axes axes_of(const bench_shape *shape) {
    if (shape->positions == POSITIONS_FLUX)
        return (ropelab_axes){.kind = ROPELAB_AXIS_LADDERS, .count = 3, .pairs = {8, 28, 28}};
    if (shape->positions == POSITIONS_MROPE)
        return (ropelab_axes){.kind = ROPELAB_AXIS_BLOCKS, .count = 3, .pairs = {16, 24, 24}};
    return (ropelab_axes){.count = 1};
}

ropelab_spec shape_spec(const bench_shape *shape, ropelab_pairing pairing) {
    return (ropelab_spec){.head_dim = shape->head_dim,
                          .rotary_dim = shape->rotary_dim ? shape->rotary_dim : shape->head_dim,
                          .pairing = pairing,
                          .theta = 10000,
                          .axes = axes_of(shape)};
}

int64_t shape_position_count(const bench_shape *shape) {
    return axes_of(shape).count * shape->tokens + shape->batches;
}

/* Sequences of 3 to 40 tokens, in a scrambled order of lengths. */
static void pack_sequences(double *position, int64_t tokens) {
    for (int64_t t = 0, sequence = 0; t < tokens; sequence++)
        for (int64_t p = 0; p < 3 + sequence * 15 % 38 && t < tokens; p++)
            position[t++] = (double)p;
}

/* Text advances by `step` a token on every axis, and the image starts where the text stops. */
static void text_then_image(double *position, int64_t tokens, int64_t text, int64_t step,
                            int64_t columns) {
    for (int64_t t = 0; t < tokens; t++) {
        const int64_t start = step * (t < text ? t : text), patch = t < text ? 0 : t - text;
        const int64_t row = start + patch / columns, column = start + patch % columns;
        position[t] = (double)start;
        position[tokens + t] = (double)row;
        position[2 * tokens + t] = (double)column;
    }
}

ropelab_positions shape_positions(const bench_shape *shape, double *room) {
    switch (shape->positions) {
    case POSITIONS_FROM_ZERO:
        return (ropelab_positions){0};
    case POSITIONS_CACHED:
        return (ropelab_positions){.offset = CACHE_LENGTH};
    case POSITIONS_PER_ROW:
        for (int64_t b = 0; b < shape->batches; b++)
            room[b] = (double)((100 + b * 1237) % CACHE_LENGTH);
        return (ropelab_positions){.row_offsets = room};
    case POSITIONS_PACKED:
        pack_sequences(room, shape->tokens);
        return (ropelab_positions){.values = room};
    case POSITIONS_FLUX:
        text_then_image(room, shape->tokens, FLUX_TEXT, 0, FLUX_COLUMNS);
        break;
    case POSITIONS_MROPE:
        text_then_image(room, shape->tokens, MROPE_TEXT, 1, MROPE_COLUMNS);
    }
    return (ropelab_positions){.values = room, .axis_stride = shape->tokens};
}

/* Flat, in the order axis, batch, token. */
static json_t *position_list(const bench_shape *shape, const ropelab_positions *positions) {
    json_t *list = json_array();
    for (int axis = 0; axis < axes_of(shape).count; axis++)
        for (int64_t b = 0; b < shape->batches; b++)
            for (int64_t t = 0; t < shape->tokens; t++)
                json_array_append_new(list,
                                      json_integer((json_int_t)position_at(positions, axis, b, t)));
    return list;
}

json_t *shape_json(const bench_shape *s) {
    double *room = calloc(shape_position_count(s), sizeof *room);
    if (!room)
        return NULL;
    const ropelab_positions at = shape_positions(s, room);
    const ropelab_spec spec = shape_spec(s, ROPELAB_HALF);
    json_t *options = spec_options(&spec);
    json_object_del(options, "pairing");
    const bool listed = at.values || at.row_offsets;
    json_t *json =
        json_pack("{ss sI sI sI sI sI sb so so}", "name", s->name, "batches", s->batches, "heads",
                  s->heads, "key_heads", s->key_heads, "tokens", s->tokens, "head_dim", s->head_dim,
                  "in_qkv", s->in_qkv, "options", options, listed ? "positions" : "offset",
                  listed ? position_list(s, &at) : json_integer((json_int_t)at.offset));
    free(room);
    return json;
}
