#include "cli/frame.h"
#include "io/array.h"
#include "io/output.h"
#include "io/result.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* CMake defines COMMAND_LIST from the names of the files in commands/. */
#define COMMAND(name) extern const command name##_command;
COMMAND_LIST
#undef COMMAND
#define COMMAND(name) &name##_command,
const command *const commands[] = {COMMAND_LIST NULL};

static bool spares(const char *path, const char *argument, reason *why) {
    const char *tensor;
    char *file = reference_split(argument, &tensor, why);
    const bool spared =
        file && (!output_replaces(path, file) ||
                 refuse(why, "--save would replace %s, which the command uses", file));
    free(file);
    return spared;
}

/* Any operand may name a file, and so may any option's text. */
static bool spares_arguments(const char *path, const invocation *in, reason *why) {
    for (int i = 0; i < in->operand_count; i++)
        if (!spares(path, in->operands[i], why))
            return false;
    const char *key;
    json_t *value;
    json_object_foreach (in->options, key, value) {
        for (size_t i = 0; strcmp(key, "save") != 0 && i < option_count(in->options, key); i++) {
            const char *text = json_string_value(option_item(in->options, key, i));
            if (text && !spares(path, text, why))
                return false;
        }
    }
    return true;
}

/* The file is opened first, so that a bad path does not cost a long run. */
static json_t *run_and_save(const command *c, const invocation *in, exit_status *status,
                            reason *why) {
    const char *path = option_text(in->options, "save", NULL);
    output file;
    if (!path)
        return c->run(in, status, why);
    if (!spares_arguments(path, in, why) || !output_open(&file, path, why))
        return NULL;
    json_object_del(in->options, "save");
    json_t *result = c->run(in, status, why);
    if (!result) {
        output_discard(&file);
        return NULL;
    }
    result_print(file.stream, result);
    if (output_commit(&file, why))
        return result;
    json_decref(result);
    return NULL;
}

static bool answer(const command *c, const invocation *in, exit_status *status, reason *why) {
    if (option_flag(in->options, "help")) {
        help_print_command(c, stdout);
        return true;
    }
    const bool as_json = option_flag(in->options, "json");
    json_object_del(in->options, "json");
    json_t *result = run_and_save(c, in, status, why);
    if (!result)
        return false;
    if (as_json)
        result_print(stdout, result);
    else
        c->print(result, stdout);
    json_decref(result);
    return true;
}

static bool run_command(int argc, char **argv, exit_status *status, reason *why) {
    const command *const *c = commands;
    while (*c && strcmp((*c)->name, argv[0]) != 0)
        c++;
    if (!*c)
        return refuse(why, "unknown command '%s'; see `ropelab --help`", argv[0]);
    if (!(*c)->run)
        return refuse(why, "%s: %s", (*c)->name, (*c)->summary);
    invocation in = {.options = json_object()};
    const bool done = arguments_parse(*c, argc, argv, &in, why) && answer(*c, &in, status, why);
    json_decref(in.options);
    return done;
}

static bool run(int argc, char **argv, exit_status *status, reason *why) {
    if (argc < 2)
        return refuse(why, "no command given; see `ropelab --help`");
    if (!strcmp(argv[1], "--version"))
        printf("ropelab %s\n", ropelab_version());
    else if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help"))
        help_print_program(stdout);
    else if (!run_command(argc - 1, argv + 1, status, why))
        return false;
    return (!fflush(stdout) && !ferror(stdout)) ||
           refuse(why, "cannot write to standard output: %s", strerror(errno));
}

int main(int argc, char **argv) {
    signals_install();
    exit_status status = EXIT_PASS;
    reason why = {"out of memory"};
    if (run(argc, argv, &status, &why))
        return (int)status;
    fprintf(stderr, "ropelab: %s\n", why.text);
    return EXIT_BAD_INPUT;
}
