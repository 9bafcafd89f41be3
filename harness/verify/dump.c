/* Every call in a file written by ropelab.capture. docs/python.md defines the format. */
#include "verify/answer.h"

#include "io/json.h"

enum { DUMP_VERSION = 1 };

typedef struct {
    safetensors file;
    json_t *contents;
    const json_t *options;
    json_t *result;
    json_t *names;  /* how many calls have had each */
    json_t *layers; /* each one's verdict: fail if any call does, else pass if any does */
} dump;

static bool read_contents(dump *d, const char *path, reason *why) {
    const json_t *text = json_object_get(d->file.metadata, "ropelab_capture");
    if (!json_is_string(text))
        return refuse(why, "%s was not written by ropelab.capture; give BEFORE and AFTER", path);
    d->contents = json_read_text(json_string_value(text), json_string_length(text), path, why);
    if (!d->contents)
        return false;
    if (json_number_value(json_object_get(d->contents, "version")) != DUMP_VERSION)
        return refuse(why, "%s is not a dump of version %d, which this release reads", path,
                      DUMP_VERSION);
    return json_array_size(json_object_get(d->contents, "calls")) > 0 ||
           refuse(why, "%s records no RoPE call", path);
}

static bool is_call(const json_t *call) {
    static const char *const texts[] = {"tensor", "before", "after", "positions"};
    for (int k = 0; k < COUNT(texts); k++)
        if (!json_is_string(json_object_get(call, texts[k])))
            return false;
    return json_is_whole(json_object_get(call, "step")) &&
           json_is_whole(json_object_get(call, "layer")) &&
           json_is_object(json_object_get(call, "options"));
}

/* The config, under the call's options, under the user's. A dump may name no file to read. */
static json_t *options_of(const dump *d, const json_t *call, reason *why) {
    static const option_row *const tables[] = {placement_options, rope_options, NULL};
    json_t *own = json_object_get(call, "options"),
           *config = json_object_get(d->contents, "config");
    if (!options_check(own, tables, why))
        return NULL;
    for (const option_row *const *table = tables; *table; table++)
        for (const option_row *option = *table; option->key; option++)
            if ((option->kind == OPTION_TENSOR || option->kind == OPTION_JSON) &&
                json_is_string(json_object_get(own, option->key))) {
                reason_format(why, "its option %s names another file", option->key);
                return NULL;
            }
    json_t *options = json_pack("{s:O*}", "config", json_is_object(config) ? config : NULL);
    json_object_update(options, own);
    json_object_update(options, (json_t *)d->options);
    return options;
}

static json_t *answer_call(const dump *d, const json_t *call, answer_request request, reason *why) {
    array before = {0}, after = {0}, positions = {0};
    json_t *options = options_of(d, call, why), *answer = NULL;
    if (options && safetensors_array(&d->file, answer_text(call, "before"), &before, why) &&
        safetensors_array(&d->file, answer_text(call, "after"), &after, why) &&
        safetensors_array(&d->file, answer_text(call, "positions"), &positions, why))
        answer = answer_arrays(&before, &after, options,
                               &(description_arrays){.positions = &positions}, request, why);
    json_decref(options);
    array_close(&before);
    array_close(&after);
    array_close(&positions);
    return answer;
}

typedef struct {
    char text[32];
} layer_key;

static layer_key layer_of(const json_t *call) {
    layer_key key;
    snprintf(key.text, sizeof key.text, "%lld", (long long)option_integer(call, "layer", 0));
    return key;
}

/* A layer may make several calls on q in a step, and rows must differ in name. */
static json_t *name_call(const dump *d, const json_t *call) {
    json_t *name = json_sprintf("step %lld, layer %s, %s",
                                (long long)option_integer(call, "step", 0), layer_of(call).text,
                                strcmp(answer_text(call, "tensor"), "k") == 0 ? "k" : "q");
    const long long count = option_integer(d->names, json_string_value(name), 0) + 1;
    json_object_set_new(d->names, json_string_value(name), json_integer(count));
    if (count == 1)
        return name;
    json_t *numbered = json_sprintf("%s, call %lld", json_string_value(name), count);
    json_decref(name);
    return numbered;
}

static bool take_call(dump *d, const json_t *call, reason *why) {
    if (!is_call(call))
        return refuse(why, "%s lists a call without its step, layer, tensors or options",
                      d->file.path);
    json_t *name = name_call(d, call);
    result_accuracy accuracy;
    json_t *answer =
        answer_call(d, call, (answer_request){.skip_diagnosis = true, .accuracy = &accuracy}, why);
    if (answer) {
        answer_add_row(d->result, answer, &accuracy, d->options, json_string_value(name));
        const char *so_far = option_text(d->layers, layer_of(call).text, "inconclusive");
        if (answer_is(answer, "fail") || strcmp(so_far, "inconclusive") == 0)
            json_object_set(d->layers, layer_of(call).text, json_object_get(answer, "verdict"));
    } else {
        reason_format(why, "%s: %s", json_string_value(name), why->text);
    }
    json_decref(name);
    json_decref(answer);
    return answer != NULL;
}

/* The dump answers as its first failure does; else as the last call of a layer that nothing could
 * decide; else as its first pass of the lowest grade. */
static int telling(const dump *d, const json_t *call, const json_t *accuracy) {
    if (answer_is(accuracy, "pass"))
        return strcmp(answer_text(accuracy, "grade"), "exact") == 0 ? 1 : 2;
    if (answer_is(accuracy, "fail"))
        return 4;
    return strcmp(answer_text(d->layers, layer_of(call).text), "inconclusive") == 0 ? 3 : 0;
}

static bool conclude(dump *d, reason *why) {
    const json_t *calls = json_object_get(d->contents, "calls"),
                 *rows = json_object_get(d->result, "accuracy");
    size_t shown = 0, failed = 0, undecided = 0;
    int most = 0;
    for (size_t k = 0; k < json_array_size(calls); k++) {
        const json_t *accuracy = json_array_get(rows, k);
        const int rank = telling(d, json_array_get(calls, k), accuracy);
        if (rank > most || (rank == 3 && most == 3))
            shown = k;
        most = rank > most ? rank : most;
        failed += answer_is(accuracy, "fail");
        undecided += answer_is(accuracy, "inconclusive");
    }
    const json_t *call = json_array_get(calls, shown);
    json_t *answer = answer_call(
        d, call, (answer_request){.heat_map = option_text(d->options, "heat_map", NULL)}, why);
    if (!answer)
        return false;
    json_object_update_new(d->result, answer);
    json_object_set_new(d->result, "dump",
                        json_pack("{s:I, s:I, s:I, s:O, s:s, s:I, s:I, s:s, s:O*}", "calls",
                                  (json_int_t)json_array_size(calls), "failed", (json_int_t)failed,
                                  "inconclusive", (json_int_t)undecided, "layers", d->layers,
                                  "shown", answer_text(json_array_get(rows, shown), "cell"), "step",
                                  (json_int_t)option_integer(call, "step", 0), "layer",
                                  (json_int_t)option_integer(call, "layer", 0), "tensor",
                                  answer_text(call, "tensor"), "module",
                                  json_object_get(call, "module")));
    if (failed)
        json_object_set_new(d->result, "first_bad_layer",
                            json_integer(option_integer(call, "layer", 0)));
    return true;
}

json_t *verify_dump(const char *path, const json_t *options, reason *why) {
    dump d = {.options = options};
    if (!safetensors_open(&d.file, path, why)) {
        reason_format(
            why, "%s (one operand is a dump from ropelab.capture; otherwise give BEFORE and AFTER)",
            why->text);
        return NULL;
    }
    d.result = result_new("verify", 0);
    d.layers = json_object();
    d.names = json_object();
    bool read = read_contents(&d, path, why);
    const json_t *calls = json_object_get(d.contents, "calls");
    for (size_t k = 0; read && k < json_array_size(calls); k++)
        read = take_call(&d, json_array_get(calls, k), why);
    if (!read || !conclude(&d, why)) {
        json_decref(d.result);
        d.result = NULL;
    }
    json_decref(d.names);
    json_decref(d.layers);
    json_decref(d.contents);
    safetensors_close(&d.file);
    return d.result;
}
