#include "cli/cli.h"
#include "io/result.h"

static void add_dtypes(json_t *answer, ropelab_form form, const char *isa, bool runs_here) {
    for (ropelab_dtype dtype = 0; dtype < ROPELAB_DTYPES; dtype++)
        result_add(answer, "implementations",
                   json_pack("{s:s, s:s, s:s, s:b}", "form", ropelab_form_name(form), "isa", isa,
                             "dtype", ropelab_dtype_name(dtype), "runs_here", runs_here));
}

static json_t *run(const invocation *in, exit_status *status, reason *why) {
    (void)in, (void)status, (void)why;
    json_t *answer = result_new("list", 0);
    const ropelab_isa best = ropelab_best_isa();
    json_object_set_new(answer, "default",
                        json_pack("{s:s, s:s}", "form", ropelab_form_name(ROPELAB_FUSED), "isa",
                                  ropelab_isa_name(best)));
    for (ropelab_form form = 0; form < ROPELAB_BLAS; form++)
        for (ropelab_isa isa = ROPELAB_SCALAR; isa < ROPELAB_ISAS; isa++)
            add_dtypes(answer, form, ropelab_isa_name(isa), ropelab_isa_runs_here(isa));
    add_dtypes(answer, ROPELAB_BLAS, ropelab_isa_name(ROPELAB_BEST_ISA), true);
    return answer;
}

/* The rows of one form and ISA are consecutive, one for each dtype. */
static void print(const json_t *answer, FILE *out) {
    const json_t *rows = json_object_get(answer, "implementations");
    fprintf(out, "%-11s%-8s%-11s%s\n", "form", "isa", "runs here", "dtypes");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        if (i % ROPELAB_DTYPES == 0)
            fprintf(out, "%-11s%-8s%-11s", option_text(row, "form", ""),
                    option_text(row, "isa", ""), option_flag(row, "runs_here") ? "yes" : "no");
        fprintf(out, "%s%c", option_text(row, "dtype", ""), (i + 1) % ROPELAB_DTYPES ? ' ' : '\n');
    }
    const json_t *usual = json_object_get(answer, "default");
    fprintf(out, "\nThe default is %s on %s. OpenBLAS picks the instructions of the blas form.\n",
            option_text(usual, "form", ""), option_text(usual, "isa", ""));
}

const command list_command = {
    .name = "list",
    .summary = "List the implementations, and which of them run on this CPU",
    .example = "ropelab list --json",
    .run = run,
    .print = print,
};
