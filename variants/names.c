/* One name serves as option value, filter, result row and legend. */
#include "ropelab.h"

#include <stddef.h>

#define NAME(names, value) \
    ((size_t)(value) < sizeof(names) / sizeof((names)[0]) ? (names)[value] : NULL)

const char *ropelab_version(void) {
    return ROPELAB_VERSION;
}

const char *ropelab_dtype_name(ropelab_dtype dtype) {
    static const char *const names[ROPELAB_DTYPES] = {"f32", "f64", "f16", "bf16"};
    return NAME(names, dtype);
}

const char *ropelab_form_name(ropelab_form form) {
    static const char *const names[ROPELAB_FORMS] = {"fused",   "matrix",    "split",
                                                     "stacked", "broadcast", "blas"};
    return NAME(names, form);
}

const char *ropelab_isa_name(ropelab_isa isa) {
    static const char *const names[ROPELAB_ISAS] = {"best", "scalar", "avx2", "avx512", "neon"};
    return NAME(names, isa);
}

const char *ropelab_recipe_name(ropelab_recipe recipe) {
    static const char *const names[ROPELAB_RECIPES] = {"exact", "f64-power", "f32-exp",
                                                       "f32-power"};
    return NAME(names, recipe);
}

const char *ropelab_pairing_name(ropelab_pairing pairing) {
    static const char *const names[ROPELAB_PAIRINGS] = {NULL, "adjacent", "half",
                                                        "adjacent-to-half"};
    return NAME(names, pairing);
}

const char *ropelab_schedule_name(ropelab_schedule_kind kind) {
    static const char *const names[ROPELAB_SCHEDULES] = {
        "default", "linear", "dynamic", "yarn", "llama3", "longrope", "proportional", "custom"};
    return NAME(names, kind);
}
