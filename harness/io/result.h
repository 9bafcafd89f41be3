/* Result files: the envelope, the rows that gate and report read, and their text.
 * docs/results.md defines the format. */
#ifndef ROPELAB_IO_RESULT_H
#define ROPELAB_IO_RESULT_H

#include "io/reason.h"

#include <jansson.h>
#include <stdio.h>

#define RESULT_FORMAT "ropelab-result"
enum { RESULT_VERSION = 1 };

/* Any ratio of two times in this range is finite. */
#define RESULT_MIN_SECONDS 1e-15
#define RESULT_MAX_SECONDS 1e9

/* ---- The envelope ---- */

/* Format, version, command, machine, compiler, flags, commit and seed. Add your own keys to it. */
json_t *result_new(const char *command, int64_t seed);

/* Appends `row` to the list `section`, which is made if need be. Takes over the reference. */
void result_add(json_t *result, const char *section, json_t *row);

/* ---- Values ---- */

/* JSON has no NaN or infinity: those give null. */
json_t *result_number(double value);

/* The same, rounded to four significant digits, for what was measured. */
json_t *result_measure(double value);

/* Chains the bytes onto `hash`, which starts at 0. The value is the same on every machine, but
 * depends on how the bytes are cut into calls. */
uint64_t result_hash(uint64_t hash, const void *bytes, size_t size);

/* ---- Rows ---- */

/* What tells a row from the others in its section. All but the label may be NULL. */
typedef struct {
    const char *label; /* the series: one of our forms, a plug-in, a callable or a peer */
    const char *form;  /* for our own kernels only */
    const char *isa, *dtype;
    const char *recipe; /* an angle recipe, or "tables" if the kernel was handed them */
    const char *cell;   /* the inputs: a shape of the benchmark, a sweep, a layer of a dump */
} result_identity;

/* Band b holds the positions with 4^b <= |p| < 4^(b+1); band 0 starts at 0. */
enum { RESULT_BANDS = 16 };
int result_band(double position);

/* The worst error and the largest bound of each band, both relative to the length of the input
 * pair times the gain. Starts zeroed. */
typedef struct {
    bool seen[RESULT_BANDS];
    double error[RESULT_BANDS], bound[RESULT_BANDS];
} result_bands;

/* An error that is NaN counts as infinite. Call it once a token rather than once an element. */
void result_bands_add(result_bands *bands, double position, double error, double bound);
void result_bands_merge(result_bands *into, const result_bands *from);

typedef struct {
    result_identity is;
    const char *verdict; /* "pass", "fail", "inconclusive" or "not-run" */
    const char *grade;   /* "exact" or "standard" for a pass, else NULL */
    uint64_t input_hash; /* of values, positions and description; 0 if unknown */
    uint64_t output_hash;
    bool machine_dependent; /* the bits may change with the CPU or libm: blas, float32 recipes */
    result_bands bands;
} result_accuracy;

/* Adds a row to "accuracy" and returns it, borrowed, for further keys. */
json_t *result_add_accuracy(json_t *result, const result_accuracy *row);

typedef struct {
    result_identity is;
    int threads;
    const char *language; /* of the caller: "c" or "python" */
    const char *sweep;    /* shared by cells that differ only in size; may be NULL */
    int64_t bytes;        /* of the input, which is what memcpy copies */
    /* Seconds per call. memcpy_samples[i] was taken beside samples[i]. With no samples, the row
     * is "not-run". */
    size_t count;
    const double *samples, *memcpy_samples;
} result_timing;

/* Adds a row to "timing", with its medians and spread, and returns it, borrowed. */
json_t *result_add_timing(json_t *result, const result_timing *row);

/* The q-quantile of count > 0 values, interpolated. Sorts them. */
double result_quantile(double *values, size_t count, double q);

/* ---- Text ---- */

/* Prints any object with a key a line, and lists of objects with a row a line. */
void result_print(FILE *stream, const json_t *result);

/* Replaces `path` only once the text is complete. */
bool result_save(const char *path, const json_t *result, reason *why);

/* Refuses what is no result, one of a later version, and rows with missing or mistyped keys. */
bool result_validate(const json_t *result, reason *why);

/* A validated result, or NULL. */
json_t *result_load(const char *path, reason *why);

#endif
