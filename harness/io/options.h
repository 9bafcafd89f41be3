/* Options, as one JSON object keyed by their names with underscores.
 *
 * One table of them drives argv, --help and Python's keywords. A null counts as not given.
 */
#ifndef ROPELAB_IO_OPTIONS_H
#define ROPELAB_IO_OPTIONS_H

#include "io/reason.h"

#include <jansson.h>

typedef enum {
    OPTION_FLAG,     /* true or false */
    OPTION_INTEGER,  /* a whole number; 1e4 is one */
    OPTION_NUMBER,   /* a finite number */
    OPTION_TEXT,     /* a string */
    OPTION_INTEGERS, /* a list, or one item. In argv: with commas, or repeated, or both */
    OPTION_NUMBERS,
    OPTION_WORDS,
    OPTION_TEXTS,  /* a list whose items may hold commas, such as paths. In argv: repeated */
    OPTION_TENSOR, /* FILE[:NAME], or a list of numbers */
    OPTION_JSON    /* a JSON file's path, or its object */
} option_kind;

/* A table ends with a row of zeros. */
typedef struct { /* NOLINT(clang-analyzer-optin.performance.Padding): in the order a row is read */
    const char *key; /* "rotary_dim" is --rotary-dim */
    option_kind kind;
    const char *argument; /* what --help calls the value; NULL for a flag */
    const char *help;
    char letter; /* the short form, if any */
} option_row;

/* Refuses a key that none of the tables holds, and a value of the wrong kind. `tables` ends with
 * NULL. Call it where options enter; the readers below then cannot fail. */
bool options_check(const json_t *options, const option_row *const tables[], reason *why);

/* Adds one option as argv spells it. */
bool options_add(json_t *options, const option_row *row, const char *text, reason *why);

/* NULL if not given. `options` may be NULL, here and below. */
const json_t *option_value(const json_t *options, const char *key);
bool option_flag(const json_t *options, const char *key);
int64_t option_integer(const json_t *options, const char *key, int64_t otherwise);
double option_number(const json_t *options, const char *key, double otherwise);
const char *option_text(const json_t *options, const char *key, const char *otherwise);

/* A list's length and items, where a lone value is a list of one. */
size_t option_count(const json_t *options, const char *key);
const json_t *option_item(const json_t *options, const char *key, size_t index);

/* The words that an option may take, each standing for its index. NULL is a gap. */
typedef struct {
    const char *(*name)(int index);
    int count;
} vocabulary;

extern const vocabulary dtype_words, form_words, isa_words, recipe_words, pairing_words,
    schedule_words;

/* Finds `word`, or refuses with the choices, in the name of option `key`. */
bool vocabulary_find(const vocabulary *words, const char *key, const char *word, int *index,
                     reason *why);

/* The same for an option's value. Leaves *index as it is if the option was not given. */
bool option_choice(const json_t *options, const char *key, const vocabulary *words, int *index,
                   reason *why);

/* Refuses a value of --threads that is out of range. */
bool option_threads_usable(double threads, reason *why);

/* "--rotary-dim" for "rotary_dim". */
typedef struct {
    char text[64];
} option_spelling;
option_spelling option_spell(const char *key);

/* Decimal digits that read back as the same double: "0.1", not "0.10000000000000001". */
typedef struct {
    char text[32];
} number_text;
number_text number_spell(double value);

/* One argument of a shell command, quoted if it needs to be. */
void shell_word_print(FILE *out, const char *word);

/* The options as a shell command's arguments, quoted where needed. The caller frees it. */
char *options_command_line(const json_t *options);

#endif
