#include "check/guest.h"

#include "io/count.h"

#include <math.h>
#include <string.h>

enum { MAX_WIDTH = 4096 };

/* The first that a description allows gets every probe. The others have tails at any lane count. */
static const int64_t usual_widths[] = {64, 128, 96, 80, 256, 72, 36, 130, 20, 6, 2};

/* A width of 0 is the config's, and so is a pairing of 0. */
static bool add_variant(guest *g, const json_t *options, int64_t width, ropelab_pairing pairing,
                        bool principal, reason *why) {
    guest_variant *v = &g->variants[g->variant_count];
    *v = (guest_variant){.head_dim = width, .pairing = pairing, .principal = principal};
    if (g->described) {
        json_t *settings = json_copy((json_t *)options);
        if (pairing)
            json_object_set_new(settings, "pairing", json_string(ropelab_pairing_name(pairing)));
        const bool resolved = description_for_head(&v->own, settings, NULL, width, why);
        json_decref(settings);
        if (!resolved)
            return false;
        v->head_dim = v->own.spec.head_dim;
        v->pairing = v->own.spec.pairing;
        if (v->own.follows_length)
            v->own.spec.schedule.sequence_length = 0;
        g->takes.features |= plugin_description_features(&v->own.spec); /* on the user's word */
    }
    g->variant_count++;
    return (v->head_dim >= 2 && v->head_dim <= MAX_WIDTH && (g->described || width % 2 == 0)) ||
           refuse(why, "a sweep takes even head sizes from 2 to %d", MAX_WIDTH);
}

static bool add_widths(guest *g, const json_t *options, ropelab_pairing pairing, reason *why) {
    const size_t stated = option_count(options, "widths");
    if (stated > MAX_WIDTHS)
        return refuse(why, "a sweep takes at most %d widths", MAX_WIDTHS);
    for (size_t i = 0; i < stated; i++)
        if (!add_variant(g, options, (int64_t)json_number_value(option_item(options, "widths", i)),
                         pairing, true, why))
            return false;
    const int before = g->variant_count;
    if (stated ||
        (option_value(options, "config") && add_variant(g, options, 0, pairing, true, why)))
        return true;
    if (g->variant_count > before)
        return false;
    reason later;
    for (int i = 0; i < COUNT(usual_widths); i++)
        add_variant(g, options, usual_widths[i], pairing, g->variant_count == before,
                    i ? &later : why);
    return g->variant_count > before;
}

static bool add_variants(guest *g, const json_t *options, reason *why) {
    int chosen = 0;
    if (!option_choice(options, "pairing", &pairing_words, &chosen, why))
        return false;
    if (chosen || !g->path || option_value(options, "config"))
        return add_widths(g, options, (ropelab_pairing)chosen, why);
    for (ropelab_pairing pairing = ROPELAB_ADJACENT; pairing < ROPELAB_PAIRINGS; pairing++)
        if (has_bit(g->takes.pairings, pairing) && !add_widths(g, options, pairing, why))
            return false;
    return true;
}

/* The option, else the declaration, else the model's context. Dynamic NTK starts where that ends. */
static double largest_position(const guest *g, const json_t *options) {
    const description *d = &g->variants[0].own;
    const ropelab_schedule *s = &d->spec.schedule;
    const double context =
        fmin(fmax(d->context_length, s->factor * s->original_length), ROPELAB_MAX_POSITION);
    const bool unstated = g->takes.max_position == 0 && context > 1;
    return floor(option_number(options, "max_position",
                               unstated ? context - 1 : plugin_max_position(&g->takes)));
}

bool guest_prepare(guest *g, const json_t *options, reason *why) {
    const char *required = option_text(options, "require", "standard");
    g->require_exact = strcmp(required, "exact") == 0;
    g->precision = -1;
    if (!g->require_exact && strcmp(required, "standard") != 0)
        return refuse(why, "--require takes exact or standard");
    if (!option_choice(options, "precision", &dtype_words, &g->precision, why) ||
        !add_variants(g, options, why))
        return false;
    if (option_flag(options, "backward"))
        g->takes.features |= ROPELAB_PLUGIN_BACKWARD;
    g->takes.max_position = largest_position(g, options);
    return (g->takes.max_position >= 0 && g->takes.max_position <= ROPELAB_MAX_POSITION) ||
           refuse(why, "--max-position must be from 0 to 2^31");
}

void guest_release(guest *g) {
    for (int i = 0; g->described && i < g->variant_count; i++)
        description_free(&g->variants[i].own);
}

json_t *guest_description(const guest *g) {
    const ropelab_spec *first = &g->variants[0].own.spec;
    json_t *options = spec_options(first), *widths = json_array();
    if (first->rotary_dim == first->head_dim)
        json_object_del(options, "rotary_dim");
    for (const guest_variant *v = g->variants; v < g->variants + g->variant_count; v++) {
        if (v->pairing == first->pairing)
            json_array_append_new(widths, json_integer(v->head_dim));
        else
            json_object_del(options, "pairing");
    }
    json_object_set_new(options, "widths", widths);
    return options;
}

scenario guest_conform(const guest *g, scenario s) {
    s.layout = g->takes.layout;
    s.reach = fmin(s.reach, g->takes.max_position);
    s.tokens = (int64_t)fmin((double)s.tokens, g->takes.max_position + 1);
    s.batches = g->one_batch_row ? 1 : s.batches;
    s.heads = g->one_head ? 1 : s.heads;
    if (s.k_heads > s.heads || (g->always_k && s.k_heads == 0))
        s.k_heads = s.heads;
    s.in_place |= (g->takes.features & ROPELAB_PLUGIN_ONLY_IN_PLACE) != 0;
    return s;
}

/* ---- One call ---- */

static bool judge_tensor(const guest *g, const trial *t, bool is_k, int explain, attempt *out,
                         reason *why) {
    const verify_case c = {.before = trial_original(t, is_k ? t->call.k : t->call.q),
                           .after = is_k ? t->call.k_out : t->call.q_out,
                           .spec = &t->spec,
                           .positions = t->call.positions,
                           .backward = t->is.backward,
                           .require_exact = g->require_exact,
                           .precision_declared = true,
                           .precision =
                               g->precision < 0 ? t->is.dtype : (ropelab_dtype)g->precision};
    verify_outcome judged;
    if (!verify_judge(&c, &judged, why))
        return false;
    if (g->require_exact && judged.grade != GRADE_EXACT)
        judged.grade = GRADE_NONE;
    result_bands_merge(&out->judged.bands, &judged.bands);
    if (judged.grade < out->judged.grade)
        out->judged.grade = judged.grade;
    if (out->diagnosis || !(explain & (judged.grade ? EXPLAIN_PASS : EXPLAIN_FAILURE)))
        return true;
    json_t *answer = verify_explain(&c, why);
    if (!answer)
        return false;
    if (judged.grade) {
        out->decisive |= verify_exit_status(answer) == 0;
        json_decref(answer);
    } else {
        json_object_set_new(answer, "tensor", json_string(is_k ? "k" : "q"));
        out->diagnosis = answer;
    }
    return true;
}

static bool run_and_judge(const guest *g, trial *t, int explain, attempt *out, reason *why) {
    static const char *const faults[] = {
        [KERNEL_FAILED] = "error", [KERNEL_CRASHED] = "crash", [KERNEL_HUNG] = "hang"};
    sweep_case next = {&t->spec, t->call, t->rungs.axes, t->buffer, t->elements};
    next.call.positions = t->listed;
    out->outcome = g->run(g->context, &next, &out->what);
    if (out->outcome == KERNEL_ABORTED)
        return refuse(why, "%s", out->what.text);
    out->input_hash = trial_input_hash(t);
    if (out->outcome != KERNEL_DONE) {
        out->fault = faults[out->outcome];
        out->failed = out->fault != NULL;
        return true;
    }
    out->fault = trial_stray_writes(t, &out->what);
    out->output_hash = trial_output_hash(t);
    out->judged.grade = GRADE_EXACT;
    const bool judged = judge_tensor(g, t, false, explain, out, why) &&
                        (!t->is.k_heads || judge_tensor(g, t, true, explain, out, why));
    out->failed = out->fault || out->judged.grade == GRADE_NONE;
    return judged;
}

bool guest_try(const guest *g, const scenario *s, int explain, attempt *out, reason *why) {
    *out = (attempt){.outcome = KERNEL_SKIPPED};
    const ropelab_spec *own = NULL;
    for (int i = 0; g->described && i < g->variant_count; i++)
        if (g->variants[i].head_dim == s->head_dim && g->variants[i].pairing == s->pairing)
            own = &g->variants[i].own.spec;
    trial t;
    if (!trial_create(&t, s, own, why))
        return false;
    const bool ok =
        !plugin_supports(&g->takes, &t.spec, &t.call) || run_and_judge(g, &t, explain, out, why);
    trial_destroy(&t);
    return ok;
}
