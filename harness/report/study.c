#include "report/study.h"

#include "io/count.h"
#include "io/json.h"
#include "io/options.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

static const char *const section_names[] = {"accuracy", "timing",        "equivalence", "drift",
                                            "proofs",   "proved_bounds", "targets"};
enum { SECTIONS = COUNT(section_names) };

static const char *cpu_of(const json_t *result) {
    return row_text(json_object_get(result, "machine"), "cpu");
}

/* "Intel(R) Xeon(R) Gold 6338 CPU @ 2.00GHz" gives "Xeon Gold 6338". */
static json_t *short_cpu_name(const char *cpu) {
    static const char *const filler[] = {"AMD", "Intel", "INTEL",     "R",
                                         "TM",  "CPU",   "Processor", "*-Core"};
    json_t *name = json_string("");
    for (const char *at = cpu; *at && *at != '@' && at - cpu < 200; at += strspn(at, " ()")) {
        size_t length = strcspn(at, " ()@");
        json_auto_t *word = json_stringn(at, length);
        bool kept = true;
        for (int i = 0; i < COUNT(filler); i++)
            kept &= fnmatch(filler[i], json_string_value(word), 0) != 0;
        if (kept)
            text_append(name, " ", json_string_value(word));
        at += length;
    }
    return name;
}

static bool belongs_to(const json_t *run, const json_t *result, const char *name) {
    if (name || row_flag(run, "named"))
        return name && row_flag(run, "named") && row_is(run, "name", name);
    bool takes_more = row_is(result, "command", "verify") || row_is(result, "command", "csv");
    return strcmp(cpu_of(run), cpu_of(result)) == 0 && rows_agree(run, result, "compiler") &&
           rows_agree(run, result, "flags") &&
           (takes_more ||
            list_find(json_object_get(run, "commands"), row_text(result, "command")) < 0);
}

static json_t *start_run(study *all, json_t *result, const char *given_name) {
    json_t *run = json_copy(result);
    json_t *name = given_name ? json_from_bytes(given_name) : short_cpu_name(cpu_of(result));
    int namesakes = 0;
    EACH (other, all->runs)
        namesakes += !given_name && strcmp(cpu_of(other), cpu_of(result)) == 0;
    char number[16];
    snprintf(number, sizeof number, "#%d", namesakes + 1);
    text_append(name, " ", namesakes ? number : "");
    json_object_update_new(run, json_pack("{so sb s[] s[] s{}}", "name", name, "named",
                                          given_name != NULL, "files", "commands", "tools"));
    json_array_append_new(all->runs, run);
    return run;
}

static void merge(study *all, json_t *result, int file, const char *name) {
    json_t *run = NULL;
    EACH (candidate, all->runs)
        if (!run && belongs_to(candidate, result, name))
            run = candidate;
    run = run ? run : start_run(all, result, name);
    json_array_append_new(json_object_get(run, "files"), json_string(row_text(result, "file")));
    list_intern(json_object_get(run, "commands"), row_text(result, "command"));
    json_object_update(json_object_get(run, "tools"), json_object_get(result, "tools"));
    for (int i = 0; i < SECTIONS; i++)
        EACH (row, json_object_get(result, section_names[i])) {
            if (name || !row_has(row, "machine"))
                json_object_set(row, "machine", json_object_get(run, "name"));
            json_object_set_new(row, "file", json_integer(file));
            json_object_set_new(row, "from_peers",
                                json_boolean(row_is(result, "command", "peers")));
            json_array_append(list_at(all->sections, section_names[i]), row);
        }
}

static void name_series(const json_t *rows) {
    json_auto_t *machines = json_object(); /* of each label: the only one, or null */
    EACH (row, rows) {
        json_t *seen = json_object_get(machines, row_text(row, "label"));
        json_t *machine = json_object_get(row, "machine");
        json_object_set(machines, row_text(row, "label"),
                        !seen || json_equal(seen, machine) ? machine : json_null());
    }
    EACH (row, rows) {
        const char *label = row_text(row, "label");
        bool several = json_is_null(json_object_get(machines, label)) && row_has(row, "machine");
        json_object_set_new(row, "series",
                            several ? json_sprintf("%s (%s)", label, row_text(row, "machine"))
                                    : json_string(label));
    }
}

static bool matches(const char *pattern, const json_t *row, const char *key) {
    return row_is(row, key, pattern) || fnmatch(pattern, row_text(row, key), 0) == 0 ||
           (strcmp(key, "series") == 0 && matches(pattern, row, "label"));
}

static bool refuse_unknown(const study *all, const char *option, const char *key, const char *word,
                           reason *why) {
    json_auto_t *known = json_array();
    json_auto_t *choices = json_string("");
    for (int i = 0; i < 2; i++)
        EACH (row, study_rows(all, section_names[i]))
            if (json_array_size(known) < 24)
                list_intern(known, row_text(row, key));
    EACH (choice, known)
        text_append(choices, ", ", json_string_value(choice));
    return refuse(why, "%s: no row has \"%s\"; there are: %s", option_spell(option).text, word,
                  json_string_value(choices));
}

/* Keeps the rows of one section that match a pattern, or have no such key to match. */
static void filter_section(study *all, const char *section, const json_t *options, const char *key,
                           json_t *matched) {
    json_t *kept = json_array();
    EACH (row, study_rows(all, section)) {
        bool wanted = !row_has(row, key);
        for (size_t i = 0; i < option_count(options, key); i++) {
            const char *pattern = json_string_value(option_item(options, key, i));
            if (matches(pattern, row, key)) {
                wanted = true;
                list_intern(matched, pattern);
            }
        }
        if (wanted)
            json_array_append(kept, row);
    }
    json_object_set_new(all->sections, section, kept);
}

/* The option named `key` filters accuracy and timings. Cells are the benchmark's alone. */
static bool filter(study *all, const json_t *options, const char *key, reason *why) {
    if (option_count(options, key) == 0)
        return true;
    json_auto_t *unfiltered = json_copy(all->sections);
    json_auto_t *matched = json_array();
    filter_section(all, "timing", options, key, matched);
    if (strcmp(key, "cell") != 0)
        filter_section(all, "accuracy", options, key, matched);
    for (size_t i = 0; i < option_count(options, key); i++) {
        const char *pattern = json_string_value(option_item(options, key, i));
        if (list_find(matched, pattern) < 0)
            return refuse_unknown(&(study){.sections = unfiltered}, key, key, pattern, why);
    }
    return true;
}

bool study_is_reference(const study *all, const json_t *row) {
    return row_is(row, "series", all->reference) || row_is(row, "label", all->reference);
}

static bool choose_reference(study *all, const json_t *options, reason *why) {
    const json_t *timings = study_rows(all, "timing");
    const char *usual = row_text(json_array_get(timings, 0), "label");
    EACH (row, timings)
        if (row_is(row, "label", "fused"))
            usual = "fused";
    all->relative = option_value(options, "relative_to") != NULL;
    all->reference = option_text(options, "relative_to", usual);
    EACH (row, timings)
        if (row_ran(row) && study_is_reference(all, row))
            json_array_append(list_at(all->reference_rows, row_text(row, "cell")), row);
    if (all->relative && !json_object_size(all->reference_rows) &&
        strcmp(all->reference, "memcpy") != 0)
        return refuse(why, "--relative-to: \"%s\" is not memcpy, nor a series with timings",
                      all->reference);
    return true;
}

/* How well `candidate` serves as the row's reference; 0 if it did other work. */
static int likeness(const study *all, const json_t *row, const json_t *candidate) {
    bool same_machine = rows_agree(row, candidate, "machine");
    bool same_language = rows_agree(row, candidate, "language") || !row_has(row, "language") ||
                         !row_has(candidate, "language");
    bool any_machine =
        all->relative || row_flag(row, "external") || row_flag(candidate, "external");
    if (!rows_agree(row, candidate, "dtype") || row_threads(row) != row_threads(candidate) ||
        !same_language || !(same_machine || any_machine))
        return 0;
    bool same_tables = row_is(row, "recipe", "tables") == row_is(candidate, "recipe", "tables");
    bool usual_angles = !row_has(candidate, "form") || row_is(candidate, "recipe", "exact");
    return 1 + 8 * same_machine + 4 * (row_number(row, "file") == row_number(candidate, "file")) +
           2 * same_tables + usual_angles;
}

double study_reference_seconds(const study *all, const json_t *row) {
    if (strcmp(all->reference, "memcpy") == 0)
        return row_number(row, "memcpy_seconds");
    double seconds = NAN;
    int best = 1;
    EACH (candidate, json_object_get(all->reference_rows, row_text(row, "cell"))) {
        int score = likeness(all, row, candidate);
        if (score >= best)
            seconds = fmin(score > best ? NAN : seconds, row_number(candidate, "seconds"));
        best = score > best ? score : best;
    }
    return seconds;
}

const json_t *study_rows(const study *all, const char *section) {
    return json_object_get(all->sections, section);
}

bool study_make(study *out, const json_t *results, const json_t *options, reason *why) {
    *out = (study){.runs = json_array(),
                   .sections = json_object(),
                   .reference_rows = json_object(),
                   .selected = option_count(options, "series") > 0};
    size_t names = option_count(options, "name");
    if (names && names != json_array_size(results))
        return refuse(why, "--name needs one name for each of the %zu files",
                      json_array_size(results));
    EACH (result, results)
        merge(out, result, (int)result_index,
              names ? json_string_value(option_item(options, "name", result_index)) : NULL);
    for (int i = 0; i < SECTIONS; i++)
        name_series(study_rows(out, section_names[i]));
    return filter(out, options, "isa", why) && filter(out, options, "dtype", why) &&
           filter(out, options, "cell", why) && choose_reference(out, options, why) &&
           filter(out, options, "series", why);
}

void study_free(study *all) {
    json_decref(all->runs);
    json_decref(all->sections);
    json_decref(all->reference_rows);
}
