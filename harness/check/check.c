#include "check/check.h"

#include "check/survey.h"
#include "io/count.h"

#include <string.h>

/* Plug-ins come first, so that one that cannot be loaded is refused at once. */
static const struct {
    const char *name;
    bool (*run)(survey *sv, reason *why);
    bool has_cases;
} parts[] = {{"plugins", check_plugins, true},          {"kernels", check_kernels, true},
             {"equivalence", check_equivalence, false}, {"recipes", check_recipes, false},
             {"properties", check_properties, false},   {"attention", check_attention, false}};

enum { PLUGINS = 0, PARTS = COUNT(parts) };

static const char *part_name(int index) {
    return parts[index].name;
}

/* An option that would have no effect must not look as if it had been checked. */
static bool plugin_options_apply(const json_t *options, uint32_t selected, reason *why) {
    static const char *const keys[] = {"pairing", "widths",    "max_position",
                                       "require", "precision", "timeout"};
    if (option_count(options, "plugin"))
        return has_bit(selected, PLUGINS) || refuse(why, "--only leaves out the plug-ins");
    if (option_value(options, "only") && has_bit(selected, PLUGINS))
        return refuse(why, "--only plugins has nothing to check: give --plugin");
    for (int i = 0; i < COUNT(keys); i++)
        if (option_value(options, keys[i]))
            return refuse(why, "%s applies to a plug-in: give --plugin",
                          option_spell(keys[i]).text);
    return !options_describe(options) ||
           refuse(why, "a description applies to a plug-in: give --plugin");
}

json_t *check_library(const library *ours, const json_t *options, reason *why) {
    uint32_t selected = ~0U;
    survey sv;
    if (!option_mask(options, "only", &(vocabulary){part_name, PARTS}, &selected, why) ||
        !plugin_options_apply(options, selected, why) || !survey_start(&sv, options, why))
        return NULL;
    sv.ours = ours;
    const bool runs = sv.isa != ROPELAB_ISAS && sv.forms != 0;
    bool ok = true;
    for (int i = 0; ok && i < PARTS; i++)
        if (has_bit(selected, i) && (parts[i].has_cases || (runs && !sv.only_case)))
            ok = parts[i].run(&sv, why);
    return survey_finish(&sv, ok, why);
}

json_t *check_run(const json_t *options, reason *why) {
    return check_library(&(library){ropelab_blas_apply, ropelab_attention}, options, why);
}

call_verdict check_plugin(const char *path, reason *why) {
    json_t *options =
        json_pack("{s:s, s:o}", "only", "plugins", "plugin", json_string_nocheck(path));
    json_t *result = check_run(options, why);
    const char *verdict = option_text(result, "verdict", "fail");
    const call_verdict answer = strcmp(verdict, "pass") == 0   ? CALL_PASSED
                                : strcmp(verdict, "fail") == 0 ? CALL_FAILED
                                                               : CALL_SKIPPED;
    const json_t *finding = json_array_get(json_object_get(result, "findings"), 0);
    if (finding)
        reason_format(why, "it fails its check (%s); for the diagnosis, run: %s",
                      json_string_value(option_item(finding, "faults", 0)),
                      option_text(finding, "replay", ""));
    else if (result)
        reason_format(why, "its check is %s", verdict);
    json_decref(result);
    json_decref(options);
    return answer;
}
