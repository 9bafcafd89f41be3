#include "io/formats.h"
#include "io/implementation.h"
#include "io/json.h"
#include "io/output.h"
#include "io/rotate_stream.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const json_t *options;
    rotate_function *rotate;
    char *input_path, *output_path;
    const char *output_name;
    array input;
    description d;
    ropelab_call call;
} job;

static bool prepare_call(job *j, reason *why) {
    j->call = description_call(&j->d);
    const bool done = implementation_read(&j->call, j->options, why);
    if (!option_value(j->options, "threads"))
        j->call.threads = 2; /* one writes while the other rotates */
    return done;
}

/* The output holds one tensor, so it may not replace a file of several. */
static bool check_nothing_is_lost(const job *j, reason *why) {
    safetensors old;
    if (format_by_suffix(j->output_path) != FORMAT_SAFETENSORS ||
        !safetensors_open(&old, j->output_path, why))
        return true;
    const size_t count = json_object_size(old.entries);
    safetensors_close(&old);
    return count <= 1 || refuse(why,
                                "%s holds %zu tensors, which the output would replace with one; "
                                "choose another -o",
                                j->output_path, count);
}

static bool check_files(const job *j, reason *why) {
    const file_format from = format_by_suffix(j->input_path), to = format_by_suffix(j->output_path);
    if (to != FORMAT_SAFETENSORS && (to != FORMAT_NPY || j->output_name))
        return refuse(why, "the output must be FILE.npy or FILE.safetensors[:NAME], not %s",
                      option_text(j->options, "output", ""));
    if (from != FORMAT_RAW &&
        (option_value(j->options, "shape") || option_value(j->options, "dtype")))
        return refuse(why, "--shape and --dtype describe a raw dump, and %s has its own",
                      j->input_path);
    return check_nothing_is_lost(j, why);
}

/* The tensor keeps its name, and a file that is rewritten keeps its metadata. */
static bool write_safetensors_header(const job *j, FILE *out, reason *why) {
    array named = j->input;
    const char *own = j->input.name + strlen(j->input_path);
    named.name = j->output_name ? j->output_name : *own ? own + 1 : "x";
    safetensors old = {0};
    if (output_replaces(j->output_path, j->input_path) &&
        !safetensors_open(&old, j->input_path, why))
        return false;
    const bool done = safetensors_write_header(out, &named, 1, old.metadata, why);
    safetensors_close(&old);
    return done;
}

static bool write_output(const job *j, reason *why) {
    output out;
    if (!output_open(&out, j->output_path, why))
        return false;
    if (!output_replaces(j->output_path, j->input_path))
        output_reserve(&out, array_bytes(&j->input));
    const bool npy = format_by_suffix(j->output_path) == FORMAT_NPY;
    if (npy)
        npy_write_header(out.stream, &j->input);
    if ((npy || write_safetensors_header(j, out.stream, why)) &&
        rotate_stream(out.stream, &j->input, &j->d, &j->call, j->rotate, why))
        return output_commit(&out, why);
    output_discard(&out);
    return false;
}

static json_t *answer(const job *j) {
    return json_pack("{s:o, s:o, s:o, s:s, s:s, s:s, s:s, s:o}", "input",
                     json_from_bytes(j->input.name), "output", json_from_bytes(j->output_path),
                     "shape", array_shape_json(&j->input), "dtype", array_type_name(j->input.type),
                     "form", ropelab_form_name(j->call.form), "isa", ropelab_isa_name(j->call.isa),
                     "recipe", j->call.tables.cos ? "tables" : ropelab_recipe_name(j->call.recipe),
                     "description", description_json(&j->d));
}

json_t *rotate_file(const char *reference, const json_t *options, rotate_function *rotate,
                    reason *why) {
    const char *target = option_text(options, "output", NULL);
    if (!target) {
        reason_format(why, "give the output as -o FILE.npy or -o FILE.safetensors");
        return NULL;
    }
    job j = {.options = options, .rotate = rotate};
    const char *unused;
    j.input_path = reference_split(reference, &unused, why);
    j.output_path = reference_split(target, &j.output_name, why);
    const bool done = j.input_path && j.output_path &&
                      array_open(&j.input, reference, options, why) && check_files(&j, why) &&
                      description_resolve(&j.d, options, NULL, &j.input, why) &&
                      prepare_call(&j, why) && write_output(&j, why);
    json_t *result = done ? answer(&j) : NULL;
    description_free(&j.d);
    array_close(&j.input);
    free(j.input_path);
    free(j.output_path);
    return result;
}

void rotate_file_print(const json_t *answer, FILE *out) {
    char *shape = json_dumps(json_object_get(answer, "shape"), 0);
    fprintf(out, "RoPE: %s\nWrote %s: %s %s, by %s on %s (angles: %s)\n",
            option_text(json_object_get(answer, "description"), "text", ""),
            option_text(answer, "output", ""), option_text(answer, "dtype", ""), shape ? shape : "",
            option_text(answer, "form", ""), option_text(answer, "isa", ""),
            option_text(answer, "recipe", ""));
    free(shape);
}
