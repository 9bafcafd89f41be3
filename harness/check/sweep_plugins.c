/* Plug-ins as guests, each in a child process. */
#include "check/child.h"
#include "check/guest.h"

#include <string.h>

enum { MAX_TIMEOUT = 86400 };

static void forget_child(void *c) {
    child_stop(c);
}

/* Rows are told apart by their labels. */
static bool name_is_free(const survey *sv, const char *name, reason *why) {
    const json_t *rows = json_object_get(sv->result, "accuracy");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (option_value(row, "skipped") && strcmp(option_text(row, "label", ""), name) == 0)
            return refuse(why, "two plug-ins are called %s", name);
    }
    return true;
}

bool check_plugins(survey *sv, reason *why) {
    const double timeout = option_number(sv->options, "timeout", DEFAULT_TIMEOUT);
    if (!(timeout > 0 && timeout <= MAX_TIMEOUT))
        return refuse(why, "--timeout must be above 0 and at most %d", MAX_TIMEOUT);
    bool ok = true;
    for (size_t i = 0; ok && i < option_count(sv->options, "plugin"); i++) {
        child c = {.path = json_string_value(option_item(sv->options, "plugin", i)),
                   .timeout = timeout};
        ok = child_start(&c, why) && name_is_free(sv, c.name, why) &&
             guest_sweep(sv,
                         &(guest){child_run, forget_child, &c, c.path, c.declared,
                                  .described = options_describe(sv->options)},
                         why);
        child_stop(&c);
    }
    return ok;
}
