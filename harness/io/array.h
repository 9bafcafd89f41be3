/* An n-dimensional array of numbers: aligned, in this machine's byte order, with any strides. */
#ifndef ROPELAB_IO_ARRAY_H
#define ROPELAB_IO_ARRAY_H

#include "io/options.h"

#define ARRAY_MAX_RANK 8

typedef enum {
    ARRAY_F32 = ROPELAB_F32, /* the first four are ropelab_dtype's */
    ARRAY_F64 = ROPELAB_F64,
    ARRAY_F16 = ROPELAB_F16,
    ARRAY_BF16 = ROPELAB_BF16,
    ARRAY_I8,
    ARRAY_I16,
    ARRAY_I32,
    ARRAY_I64,
    ARRAY_U8,
    ARRAY_U16,
    ARRAY_U32,
    ARRAY_U64,
    ARRAY_TYPES
} array_type;

/* To wrap foreign memory, fill in the first six fields and leave the rest zero. */
typedef struct {
    const char *name; /* for messages */
    void *data;       /* read-only if it came from a file */
    array_type type;
    int rank;
    int64_t shape[ARRAY_MAX_RANK], stride[ARRAY_MAX_RANK]; /* strides count elements */
    struct {
        char *name;
        void *mapping;
        size_t size;
    } owned;
} array;

/* ---- In memory ---- */

const char *array_type_name(array_type type);
int array_type_size(array_type type);
int64_t array_count(const array *a);
int64_t array_bytes(const array *a); /* of its elements */
bool array_same_shape(const array *a, const array *b);
void array_set_dense_strides(array *a); /* for its shape, in C order */
bool array_is_dense(const array *a);

/* The element `offset` elements from a->data. */
double array_value(const array *a, int64_t offset);
/* The offset of the element that comes `index`th in C order. */
int64_t array_offset(const array *a, int64_t index);
/* Every element, in C order. The caller frees them. */
double *array_doubles(const array *a, reason *why);

/* "[1, 32, 4096, 128]" */
typedef struct {
    char text[24 * ARRAY_MAX_RANK];
} shape_text;
shape_text array_shape_text(const array *a);
json_t *array_shape_json(const array *a);

/* Releases what the array owns, and zeroes it. A zeroed array may be closed. */
void array_close(array *a);

/* ---- From files. On failure the array is left zeroed. ---- */

extern const option_row raw_options[]; /* --shape and --dtype */

/* The FILE of FILE[:NAME], which the caller frees. *name is NULL if there is none. */
char *reference_split(const char *reference, const char **name, reason *why);

/* Maps FILE.npy, FILE.npz[:NAME] or FILE.safetensors[:NAME]. Any other file is a raw dump,
 * described by the raw_options in `options`, which may be NULL. */
bool array_open(array *a, const char *reference, const json_t *options, reason *why);

/* Opens the value of an OPTION_TENSOR. If it was not given, succeeds and leaves a->name NULL. */
bool array_from_option(array *a, const json_t *options, const char *key, reason *why);

/* A safetensors file whose header has been read, for taking many arrays from it. */
typedef struct {
    const char *path; /* the caller's */
    int descriptor;
    int64_t data_start, data_size;
    json_t *entries;  /* keyed by the tensors' names, in the header's order */
    json_t *metadata; /* an object of strings, or NULL */
} safetensors;

bool safetensors_open(safetensors *file, const char *path, reason *why);
/* The array outlives the file. `name` may be NULL if the file holds one tensor. */
bool safetensors_array(const safetensors *file, const char *name, array *a, reason *why);
void safetensors_close(safetensors *file);

/* Saves the arrays under their names. `metadata` is an object of strings, or NULL. */
bool safetensors_save(const char *path, const array arrays[], size_t count, json_t *metadata,
                      reason *why);

#endif
