#include "check/check.h"
#include "check/survey.h"
#include "check/sweep.h"
#include "io/description.h"

#include <string.h>

/* clang-format off */
#define SHARED_OPTIONS \
    {"seed", OPTION_INTEGER, "N", "of the inputs (default 1)", 0}, \
    {"case", OPTION_TEXT, "NAME", "run only this case, as a replay does", 0}, \
    {"widths", OPTION_INTEGERS, "N,N,...", "your kernel's head sizes (default: the config's, or many)", 0}, \
    {"max_position", OPTION_NUMBER, "N", "the largest position that your kernel takes", 0}, \
    {"require", OPTION_TEXT, "GRADE", "of your kernel: standard (default) or exact", 0}, \
    {"precision", OPTION_TEXT, "DTYPE", "the type it works in, if narrower than its tensors'", 0}

const option_row check_options[] = {
    {"plugin", OPTION_TEXTS, "LIB.so", "test your kernel too; may be repeated", 0},
    {"only", OPTION_WORDS, "PART,...", "kernels, equivalence, recipes, properties, attention, plugins", 0},
    {"form", OPTION_WORDS, "FORM,...", "only these forms of ours", 0},
    {"isa", OPTION_WORDS, "ISA,...", "only these ISAs", 0},
    {"dtype", OPTION_WORDS, "DTYPE,...", "only these dtypes", 0},
    {"timeout", OPTION_NUMBER, "SECONDS", "a plug-in's call that takes longer has hung (default 10)", 0},
    SHARED_OPTIONS,
    {0},
};

const option_row sweep_options[] = {
    {"label", OPTION_TEXT, "NAME", "names the result's rows", 0},
    {"dtypes", OPTION_WORDS, "DTYPE,...", "those that it takes (default f32)", 0},
    {"in_place", OPTION_FLAG, NULL, "it always writes over its input", 0},
    {"qk", OPTION_FLAG, NULL, "it always takes q and k together", 0},
    {"strided", OPTION_FLAG, NULL, "it takes views (default true)", 0},
    {"row_positions", OPTION_FLAG, NULL, "each row has its own, in any order (default true)", 0},
    {"real_positions", OPTION_FLAG, NULL, "it takes negative and fractional positions", 0},
    SHARED_OPTIONS,
    {0},
};
/* clang-format on */

bool options_describe(const json_t *options) {
    for (const option_row *row = rope_options; row->key; row++)
        if (option_value(options, row->key) && strcmp(row->key, "pairing") != 0)
            return true;
    return false;
}
