/* Building the rows of a result. */
#include "io/result.h"

#include "io/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Stands for an infinite error, since null marks a band that was not tested. */
static const double UNBOUNDED = 1e300;

void result_add(json_t *result, const char *section, json_t *row) {
    if (!json_object_get(result, section))
        json_object_set_new(result, section, json_array());
    json_array_append_new(json_object_get(result, section), row);
}

json_t *result_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *result_measure(double value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.3e", value);
    return result_number(strtod(digits, NULL));
}

uint64_t result_hash(uint64_t hash, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, hash);
}

int result_band(double position) {
    double size = fabs(position);
    return size >= 4 ? ilogb(fmin(size, ROPELAB_MAX_POSITION)) / 2 : 0;
}

static void widen(result_bands *bands, int band, double error, double bound) {
    bands->seen[band] = true;
    bands->error[band] = fmax(bands->error[band], fmin(error, UNBOUNDED));
    bands->bound[band] = fmax(bands->bound[band], fmin(bound, UNBOUNDED));
}

void result_bands_add(result_bands *bands, double position, double error, double bound) {
    widen(bands, result_band(position), error, bound);
}

void result_bands_merge(result_bands *into, const result_bands *from) {
    for (int band = 0; band < RESULT_BANDS; band++)
        if (from->seen[band])
            widen(into, band, from->error[band], from->bound[band]);
}

/* One value a band, up to the last band that was seen. */
static json_t *band_list(const result_bands *bands, const double *values) {
    int count = RESULT_BANDS;
    while (count > 0 && !bands->seen[count - 1])
        count--;
    json_t *list = json_array();
    for (int band = 0; band < count; band++)
        json_array_append_new(list, result_measure(bands->seen[band] ? values[band] : NAN));
    return list;
}

static void set_text(json_t *row, const char *key, const char *text) {
    if (text)
        json_object_set_new(row, key, json_from_bytes(text));
}

static void set_hash(json_t *row, const char *key, uint64_t hash) {
    if (hash)
        json_object_set_new(row, key, json_sprintf("%016llx", (unsigned long long)hash));
}

static json_t *add_row(json_t *result, const char *section, const result_identity *is) {
    json_t *row = json_object();
    set_text(row, "label", is->label);
    set_text(row, "form", is->form);
    set_text(row, "isa", is->isa);
    set_text(row, "dtype", is->dtype);
    set_text(row, "recipe", is->recipe);
    set_text(row, "cell", is->cell);
    result_add(result, section, row);
    return row;
}

json_t *result_add_accuracy(json_t *result, const result_accuracy *accuracy) {
    json_t *row = add_row(result, "accuracy", &accuracy->is);
    set_text(row, "verdict", accuracy->verdict);
    if (strcmp(accuracy->verdict, "not-run") == 0)
        return row;
    set_text(row, "grade", accuracy->grade);
    set_hash(row, "input_hash", accuracy->input_hash);
    set_hash(row, "output_hash", accuracy->output_hash);
    if (accuracy->machine_dependent)
        json_object_set_new(row, "machine_dependent", json_true());
    json_object_set_new(row, "error", band_list(&accuracy->bands, accuracy->bands.error));
    json_object_set_new(row, "bound", band_list(&accuracy->bands, accuracy->bands.bound));
    return row;
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double result_quantile(double *values, size_t count, double q) {
    qsort(values, count, sizeof *values, ascending);
    double place = q * (double)(count - 1);
    double below = values[(size_t)floor(place)], above = values[(size_t)ceil(place)];
    return below + (place - floor(place)) * (above - below);
}

static double quantile_of(const double *samples, size_t count, double q) {
    double *copy = malloc(count * sizeof *copy);
    double value =
        copy ? result_quantile(memcpy(copy, samples, count * sizeof *copy), count, q) : NAN;
    free(copy);
    return value;
}

static json_t *sample_list(const double *samples, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, result_measure(samples[i]));
    return list;
}

json_t *result_add_timing(json_t *result, const result_timing *timing) {
    json_t *row = add_row(result, "timing", &timing->is);
    json_object_set_new(row, "threads", json_integer(timing->threads));
    set_text(row, "language", timing->language);
    set_text(row, "sweep", timing->sweep);
    size_t count = timing->count;
    if (count == 0) {
        set_text(row, "verdict", "not-run");
        return row;
    }
    double median = quantile_of(timing->samples, count, 0.5);
    double middle_half =
        quantile_of(timing->samples, count, 0.75) - quantile_of(timing->samples, count, 0.25);
    json_object_set_new(row, "bytes", json_integer(timing->bytes));
    json_object_set_new(row, "seconds", result_measure(median));
    json_object_set_new(row, "spread", result_measure(middle_half / median));
    json_object_set_new(row, "samples", sample_list(timing->samples, count));
    if (timing->memcpy_samples) {
        double beside = quantile_of(timing->memcpy_samples, count, 0.5);
        json_object_set_new(row, "memcpy_seconds", result_measure(beside));
        json_object_set_new(row, "memcpy_samples", sample_list(timing->memcpy_samples, count));
    }
    return row;
}
