/* From argv to options, by the command's tables. */
#include "cli/frame.h"

#include <getopt.h>
#include <string.h>

const option_row common_options[] = {
    {"json", OPTION_FLAG, NULL, "print one JSON object, and nothing else", 0},
    {"save", OPTION_TEXT, "FILE", "also write that object to FILE", 0},
    {"help", OPTION_FLAG, NULL, "print this page", 'h'},
    {0},
};

enum { MAX_OPTIONS = 128, FIRST_CODE = 256 };

/* The tables as getopt_long wants them. An option's code is its letter, if it has one. */
typedef struct {
    int count;
    const option_row *rows[MAX_OPTIONS];
    option_spelling names[MAX_OPTIONS];
    struct option longs[MAX_OPTIONS + 1];
    char shorts[2 * MAX_OPTIONS + 2];
} grammar;

static void add_table(grammar *g, const option_row *row) {
    for (; row->key && g->count < MAX_OPTIONS; row++) {
        const int i = g->count++, takes_value = row->kind != OPTION_FLAG;
        g->rows[i] = row;
        g->names[i] = option_spell(row->key);
        g->longs[i] = (struct option){g->names[i].text + 2, takes_value, NULL,
                                      row->letter ? row->letter : FIRST_CODE + i};
        if (row->letter)
            snprintf(strchr(g->shorts, '\0'), 3, "%c%s", row->letter, takes_value ? ":" : "");
    }
}

static const option_row *find_code(const grammar *g, int code) {
    for (int i = 0; i < g->count; i++)
        if (g->longs[i].val == code)
            return g->rows[i];
    return NULL;
}

/* getopt_long takes any unique prefix, which would read `--head 128` as `--heads 128`. */
static bool is_abbreviation(const char *word, const option_row *row) {
    const option_spelling name = option_spell(row->key);
    const size_t length = strcspn(word, "=");
    return length > 2 && length < strlen(name.text) && !strncmp(word, name.text, length);
}

static bool refuse_unknown(const command *c, const char *word, reason *why) {
    return refuse(why, "unknown option '%s'; see `ropelab %s --help`", word, c->name);
}

static bool refuse_option(const command *c, const grammar *g, const char *argument, reason *why) {
    const option_row *row = find_code(g, optopt);
    if (row)
        return refuse(why, "%s %s", option_spell(row->key).text,
                      row->kind == OPTION_FLAG ? "takes no value" : "needs a value");
    const char letter[] = {'-', (char)optopt, '\0'};
    return refuse_unknown(c, optopt ? letter : argument, why);
}

bool arguments_parse(const command *c, int argc, char **argv, invocation *in, reason *why) {
    grammar g = {.shorts = ":"};
    add_table(&g, common_options);
    for (const option_row *const *table = c->tables; *table; table++)
        add_table(&g, *table);
    for (int code; (code = getopt_long(argc, argv, g.shorts, g.longs, NULL)) != -1;) {
        const option_row *row = find_code(&g, code);
        if (!row)
            return refuse_option(c, &g, argv[optind - 1], why);
        const char *word = argv[optind - 1 - (optarg == argv[optind - 1])];
        if (is_abbreviation(word, row))
            return refuse_unknown(c, word, why);
        if (!options_add(in->options, row, optarg, why))
            return false;
    }
    in->operands = argv + optind;
    in->operand_count = argc - optind;
    if (option_flag(in->options, "help"))
        return true;
    if (in->operand_count > c->max_operands)
        return refuse(why, "unexpected argument '%s'; see `ropelab %s --help`",
                      in->operands[c->max_operands], c->name);
    return in->operand_count >= c->min_operands ||
           refuse(why, "%s needs %s; see `ropelab %s --help`", c->name, c->operands, c->name);
}
