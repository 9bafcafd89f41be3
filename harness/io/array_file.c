/* From FILE[:NAME] to the format that reads it. */
#include "io/count.h"
#include "io/formats.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const option_row raw_options[] = {
    {"shape", OPTION_INTEGERS, "N,N,...", "the shape of a raw dump, in C order", 0},
    {"dtype", OPTION_TEXT, "DTYPE", "the type of a raw dump: f64, f32, f16 or bf16", 0},
    {0},
};

file_format format_by_suffix(const char *path) {
    static const struct {
        const char *suffix;
        file_format format;
    } formats[] = {
        {".npy", FORMAT_NPY},  {".npz", FORMAT_NPZ},   {".safetensors", FORMAT_SAFETENSORS},
        {".pt", FORMAT_TORCH}, {".pth", FORMAT_TORCH}, {".ckpt", FORMAT_TORCH}};
    for (int i = 0; i < COUNT(formats); i++)
        if (file_has_suffix(path, formats[i].suffix))
            return formats[i].format;
    return FORMAT_RAW;
}

/* Both parts may hold colons. The file ends at the first one that follows a known suffix. */
char *reference_split(const char *reference, const char **name, reason *why) {
    char *path = strdup(reference);
    *name = NULL;
    if (!path)
        reason_format(why, "out of memory");
    if (!path || !access(path, F_OK))
        return path;
    for (char *colon = strchr(path, ':'); colon; colon = strchr(colon + 1, ':')) {
        *colon = '\0';
        if (format_by_suffix(path) != FORMAT_RAW) {
            *name = reference + (colon - path) + 1;
            break;
        }
        *colon = ':';
    }
    return path;
}

/* A pickle can run code, so it is left to the program that made it. */
static bool refuse_torch(const char *path, reason *why) {
    char word[512] = "";
    FILE *out = fmemopen(word, sizeof word - 1, "w");
    if (out) {
        shell_word_print(out, path);
        fclose(out);
    }
    return refuse(why,
                  "PyTorch's files are not read; convert this one with: python -c 'import sys, "
                  "torch, safetensors.torch as s; f = sys.argv[1]; t = torch.load(f, \"cpu\"); "
                  "t = t if isinstance(t, dict) else {\"x\": t}; s.save_file({k: v.detach()"
                  ".contiguous().clone() for k, v in t.items()}, f + \".safetensors\")' %s",
                  word);
}

static bool describe_raw(array *a, const json_t *options, reason *why) {
    int dtype = -1;
    if (!option_choice(options, "dtype", &dtype_words, &dtype, why))
        return false;
    if (dtype < 0 || !option_value(options, "shape"))
        return refuse(why, "%s is not .npy, .npz or .safetensors%s", a->name,
                      options ? "; a raw dump needs --shape and --dtype" : "");
    a->type = (array_type)dtype;
    for (size_t axis = 0; axis < option_count(options, "shape"); axis++)
        if (!array_add_axis(a, json_number_value(option_item(options, "shape", axis)), why))
            return false;
    array_set_dense_strides(a);
    return true;
}

static bool raw_open(array *a, const char *path, const json_t *options, reason *why) {
    int64_t size;
    const int descriptor = file_open(path, &size, why);
    if (descriptor < 0)
        return false;
    const bool done = array_set_name(a, path, NULL, why) && describe_raw(a, options, why) &&
                      array_check_bytes(a, size, why) && array_map(a, descriptor, 0, false, why);
    close(descriptor);
    return done;
}

static bool open_named(array *a, const char *path, const char *name, const json_t *options,
                       reason *why) {
    switch (format_by_suffix(path)) {
    case FORMAT_NPY:
        return name ? refuse(why, "%s holds one tensor, with no name: leave out ':%s'", path, name)
                    : npy_open(a, path, why);
    case FORMAT_NPZ:
        return npz_open(a, path, name, why);
    case FORMAT_SAFETENSORS: {
        safetensors file;
        const bool done =
            safetensors_open(&file, path, why) && safetensors_array(&file, name, a, why);
        safetensors_close(&file);
        return done;
    }
    case FORMAT_TORCH:
        return refuse_torch(path, why);
    default:
        return raw_open(a, path, options, why);
    }
}

bool array_open(array *a, const char *reference, const json_t *options, reason *why) {
    *a = (array){0};
    const char *name;
    char *path = reference_split(reference, &name, why);
    const bool done = path && open_named(a, path, name, options, why);
    free(path);
    if (!done)
        array_close(a);
    return done;
}

bool array_from_option(array *a, const json_t *options, const char *key, reason *why) {
    *a = (array){.type = ARRAY_F64};
    const json_t *value = option_value(options, key);
    if (!value || json_is_string(value))
        return !value || array_open(a, json_string_value(value), NULL, why);
    if (!array_set_name(a, option_spell(key).text, NULL, why) ||
        !array_add_axis(a, (double)option_count(options, key), why) || !array_allocate(a, why)) {
        array_close(a);
        return false;
    }
    array_set_dense_strides(a);
    for (int64_t i = 0; i < a->shape[0]; i++)
        ((double *)a->data)[i] = json_number_value(option_item(options, key, i));
    return true;
}
