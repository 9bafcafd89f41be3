#include "io/implementation.h"

const option_row implementation_options[] = {
    {"form", OPTION_TEXT, "NAME", "fused (default), matrix, split, stacked, broadcast or blas", 0},
    {"isa", OPTION_TEXT, "NAME", "scalar, avx2, avx512 or neon (default: the best here)", 0},
    {"recipe", OPTION_TEXT, "NAME", "angles: exact (default), f64-power, f32-exp or f32-power", 0},
    {"threads", OPTION_INTEGER, "N", "use at most N threads (default 1, or 2 for a file)", 0},
    {0},
};

bool implementation_read(ropelab_call *call, const json_t *options, reason *why) {
    int form = ROPELAB_FUSED, isa = ROPELAB_BEST_ISA, recipe = ROPELAB_EXACT;
    if (!option_choice(options, "form", &form_words, &form, why) ||
        !option_choice(options, "isa", &isa_words, &isa, why) ||
        !option_choice(options, "recipe", &recipe_words, &recipe, why))
        return false;
    if (isa != ROPELAB_BEST_ISA && !ropelab_isa_runs_here(isa))
        return refuse(why, "%s does not run here; see `ropelab list`", ropelab_isa_name(isa));
    const int64_t threads = option_integer(options, "threads", 1);
    if (!option_threads_usable((double)threads, why))
        return false;
    call->form = form;
    call->isa =
        isa == ROPELAB_BEST_ISA && form != ROPELAB_BLAS ? ropelab_best_isa() : (ropelab_isa)isa;
    call->recipe = recipe;
    call->threads = (int)threads;
    return true;
}
