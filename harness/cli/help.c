#include "cli/frame.h"

#include <string.h>

enum { HELP_COLUMN = 30 };

void help_print_program(FILE *out) {
    fputs("ropelab: verify and benchmark rotary position embeddings\n\n"
          "Usage: ropelab COMMAND [OPTION]...\n\n",
          out);
    for (const command *const *c = commands; *c; c++)
        fprintf(out, "  %-10s%s\n", (*c)->name, (*c)->summary);
    fputs("\nExample:\n"
          "  ropelab verify q.npy q_rotated.npy --layout bhtd --config config.json\n\n"
          "`ropelab COMMAND --help` lists a command's options; `ropelab --version` the version.\n"
          "Exit status: 0 pass, 1 something is wrong, 2 bad usage or input, 3 undecided.\n",
          out);
}

static void print_table(const option_row *row, FILE *out) {
    fputc('\n', out);
    for (; row->key; row++) {
        int width = row->letter ? fprintf(out, "  -%c, ", row->letter) : fprintf(out, "  ");
        width +=
            fprintf(out, "%s %s", option_spell(row->key).text, row->argument ? row->argument : "");
        fprintf(out, "%*s%s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 1, "", row->help);
    }
}

void help_print_command(const command *c, FILE *out) {
    fprintf(out, "Usage: ropelab %s%s%s [OPTION]...\n\n%s\n\nExample:\n", c->name,
            c->max_operands ? " " : "", c->max_operands ? c->operands : "", c->summary);
    for (const char *line = c->example; *line; line += strspn(line, "\n")) {
        const int length = (int)strcspn(line, "\n");
        fprintf(out, "  %.*s\n", length, line);
        line += length;
    }
    fputs("\nOptions:", out);
    for (const option_row *const *table = c->tables; *table; table++)
        print_table(*table, out);
    print_table(common_options, out);
}
