/* Reading the rows of validated results. A missing key, a null and a NULL row read as absent. */
#ifndef ROPELAB_REPORT_ROWS_H
#define ROPELAB_REPORT_ROWS_H

#include "io/result.h"

/* Declares `item` and walks a list with it. A NULL list is empty. `break` acts as `continue`. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declarator
#define EACH(item, list)                                                                \
    for (size_t item##_index = 0; item##_index < json_array_size(list); item##_index++) \
        for (json_t *item = json_array_get(list, item##_index); item; item = NULL)
// NOLINTEND(bugprone-macro-parentheses)

/* A result file, or a timing CSV if the name ends in .csv or .tsv. */
json_t *rows_load(const char *path, reason *why);

/* Refuses an output path that names one of the inputs. */
bool rows_spare_inputs(const char *output_path, char *const inputs[], int count, reason *why);

const char *row_text(const json_t *row, const char *key); /* "" if absent */
double row_number(const json_t *row, const char *key);    /* NaN if absent */
bool row_has(const json_t *row, const char *key);
bool row_is(const json_t *row, const char *key, const char *text);
bool row_flag(const json_t *row, const char *key);
bool rows_agree(const json_t *a, const json_t *b, const char *key); /* in a text */

bool row_ran(const json_t *row);
double row_threads(const json_t *row); /* 1 if absent */

/* 0 to 3 for fail, inconclusive, standard and exact, and that word. */
int row_standing(const json_t *row);
const char *row_standing_name(const json_t *row);

/* "error" or "bound" in one band; NaN if the band was not tested. */
double row_band(const json_t *row, const char *key, int band);

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define NAMING_KEYS "label", "form", "isa", "dtype", "recipe", "cell", "threads", "language"

/* A new string that is equal for two rows exactly if they agree in these keys. */
json_t *row_key(const json_t *row, const char *const keys[]);

/* The naming keys as people read them, without the usual recipe, thread count and language. */
json_t *row_name(const json_t *row);

/* The index of `text` in a list of strings, or -1. */
int list_find(const json_t *list, const char *text);

/* The same, but appends `text` if it is new. */
int list_intern(json_t *list, const char *text);

/* Sorts a list. `order` is handed pointers to json_t pointers. */
void list_sort(json_t *list, int (*order)(const void *, const void *));

/* The list stored under `key`, which is made if need be. */
json_t *list_at(json_t *object, const char *key);

/* Appends to a string, after `separator` unless the string is empty. Does nothing for "". */
void text_append(json_t *string, const char *separator, const char *text);

#endif
