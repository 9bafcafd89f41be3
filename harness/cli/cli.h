/* What a command declares. commands/NAME.c defines `const command NAME_command`. */
#ifndef ROPELAB_CLI_CLI_H
#define ROPELAB_CLI_CLI_H

#include "io/options.h"

#include <stdio.h>

typedef enum { EXIT_PASS, EXIT_WRONG, EXIT_BAD_INPUT, EXIT_UNDECIDED } exit_status;

typedef struct {
    json_t *options; /* checked against the command's tables, and without --json or --save */
    char **operands;
    int operand_count;
} invocation;

enum { COMMAND_MAX_TABLES = 6 };

typedef struct {
    const char *name;
    const char *summary;  /* one line */
    const char *example;  /* one or more lines, each a whole command */
    const char *operands; /* as in the usage line: "BEFORE AFTER" */
    int min_operands, max_operands;

    /* Its own table first. SPEC is placement_options and rope_options; add raw_options if it
     * reads tensors. */
    const option_row *tables[COMMAND_MAX_TABLES + 1];

    /* Returns the answer, or NULL with a reason, which exits with EXIT_BAD_INPUT. *status starts as
     * EXIT_PASS. The answer goes to standard output: as it is with --json, else through `print`. */
    json_t *(*run)(const invocation *in, exit_status *status, reason *why);
    void (*print)(const json_t *answer, FILE *out);
} command;

/* Ends with NULL. */
extern const command *const commands[];

#endif
