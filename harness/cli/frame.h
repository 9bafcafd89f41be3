/* The parts of the program that every command shares. */
#ifndef ROPELAB_CLI_FRAME_H
#define ROPELAB_CLI_FRAME_H

#include "cli/cli.h"

extern const option_row common_options[]; /* --json, --save and --help */

/* Fills in->options, which must be an object, and the operands. argv[0] is the command's name. */
bool arguments_parse(const command *c, int argc, char **argv, invocation *in, reason *why);

void help_print_program(FILE *out);
void help_print_command(const command *c, FILE *out);

/* From here on, an interruption removes unfinished files and exits with one line. */
void signals_install(void);

#endif
