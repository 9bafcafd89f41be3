/* What the tensor formats share. For use within io/ only. */
#ifndef ROPELAB_IO_FORMATS_H
#define ROPELAB_IO_FORMATS_H

#include "io/array.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are mapped as little-endian");

/* ---- storage.c. After a failure the caller closes the array. ---- */

/* A descriptor for a regular file, or -1. */
int file_open(const char *path, int64_t *size, reason *why);
bool file_has_suffix(const char *path, const char *suffix);

/* Names the array PATH, or PATH:NAME. */
bool array_set_name(array *a, const char *path, const char *name, reason *why);

/* Appends an axis, refusing a rank or a size past the limits. */
bool array_add_axis(array *a, double length, reason *why);
/* Refuses unless the array's shape and type take exactly `bytes`. */
bool array_check_bytes(const array *a, int64_t bytes, reason *why);

/* Gives the array writable memory: an unlinked temporary file if it is large. */
bool array_allocate(array *a, reason *why);
/* Maps its elements from a file. They are copied if misaligned, or `swapped` in byte order. */
bool array_map(array *a, int descriptor, int64_t offset, bool swapped, reason *why);
void array_swap_bytes(array *a);

/* The name asked for, or the only one if that is NULL. Otherwise refuses, and lists the keys. */
const char *choose_name(const char *path, json_t *names, const char *name, reason *why);

/* ---- npy.c ---- */

bool npy_open(array *a, const char *path, reason *why);
bool npz_open(array *a, const char *path, const char *name, reason *why);
void npy_write_header(FILE *out, const array *a);

enum { NPY_MAX_HEADER = 65536 };

typedef struct {
    int64_t data_start;
    bool swapped;
} npy_header;

/* Sets type, shape and strides from the first `size` bytes of a file of `file_size`. */
bool npy_parse(array *a, npy_header *header, const char *bytes, size_t size, int64_t file_size,
               reason *why);

/* ---- safetensors.c ---- */

bool safetensors_write_header(FILE *out, const array arrays[], size_t count, json_t *metadata,
                              reason *why);

/* ---- array_file.c ---- */

typedef enum { FORMAT_RAW, FORMAT_NPY, FORMAT_NPZ, FORMAT_SAFETENSORS, FORMAT_TORCH } file_format;

file_format format_by_suffix(const char *path);

#endif
