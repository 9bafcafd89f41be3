#include "report/gnuplot.h"

#include "report/embedded.h"
#include "report/markup.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A longer name would leave the plot no room. The data file has it whole. */
enum { NAME_START = 26, NAME_END = 18 };

static const char *character_start(const char *at) {
    while ((*at & 0xc0) == 0x80)
        at--;
    return at;
}

static void write_value(FILE *out, const json_t *value) {
    const char *text = json_string_value(value);
    if (!text) {
        fprintf(out, "%.15g", json_number_value(value));
    } else if (strlen(text) <= NAME_START + NAME_END + 3) {
        markup_write(out, MARKUP_GNUPLOT, text);
    } else {
        char cut[2 * (NAME_START + NAME_END)];
        snprintf(cut, sizeof cut, "%.*s...%s", (int)(character_start(text + NAME_START) - text),
                 text, character_start(text + strlen(text) - NAME_END));
        markup_write(out, MARKUP_GNUPLOT, cut);
    }
}

/* gnuplot has no empty array, so the length is a variable of its own. */
static void write_list(FILE *out, const char *name, const json_t *list) {
    fprintf(out, "%s_count = %zu\n", name, json_array_size(list));
    if (json_array_size(list) == 0)
        return;
    fprintf(out, "array %s[%s_count] = [", name, name);
    EACH (item, list) {
        fputs(item_index ? ", " : "", out);
        write_value(out, item);
    }
    fputs("]\n", out);
}

void gnuplot_write_script(FILE *out, const figure *drawn) {
    fprintf(out, GNUPLOT_SIGNATURE " To redraw it in this folder: gnuplot %s.gp\nfigure = '%s'\n",
            drawn->name, drawn->name);
    const char *name;
    json_t *value;
    json_object_foreach (drawn->variables, name, value) {
        if (json_is_array(value)) {
            write_list(out, name, value);
        } else {
            fprintf(out, "%s = ", name);
            write_value(out, value);
            fputc('\n', out);
        }
    }
    fprintf(out, "\n%s", embedded_text(drawn->name));
}

/* Returns 0 or an errno. */
static int start(pid_t *child, const char *folder, const char *name, const char *format,
                 int drawing, int messages) {
    char setting[32], script[64];
    snprintf(setting, sizeof setting, "piped_format='%s'", format);
    snprintf(script, sizeof script, "%s.gp", name);
    char *arguments[] = {"gnuplot", "--default-settings", "-e", setting, script, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, drawing, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    int error = posix_spawnp(child, "gnuplot", &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static bool refuse_with_last_line(FILE *messages, const char *name, reason *why) {
    char line[256], last[256] = "it gave no reason";
    bool read = fseek(messages, 0, SEEK_SET) == 0;
    while (read && fgets(line, sizeof line, messages))
        if (line[strspn(line, " \t\n")])
            memcpy(last, line, sizeof last);
    return refuse(why, "gnuplot could not draw %s.gp: %s", name, last);
}

/* The drawing comes through a pipe because gnuplot would not notice a full disk. */
static bool run(const char *folder, const char *name, const char *format, FILE *out, FILE *messages,
                reason *why) {
    int ends[2], status = 0;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return refuse(why, "cannot run gnuplot: %s", strerror(errno));
    pid_t child = 0;
    int error = start(&child, folder, name, format, ends[1], fileno(messages));
    close(ends[1]);
    char block[16384];
    size_t total = 0;
    for (ssize_t size; (size = read(ends[0], block, sizeof block)) > 0; total += (size_t)size)
        fwrite(block, 1, (size_t)size, out);
    close(ends[0]);
    if (error)
        return refuse(why,
                      "cannot run gnuplot: %s; install it (gnuplot-nox), or give --tables-only",
                      strerror(error));
    waitpid(child, &status, 0);
    return (status == 0 && total > 0) || refuse_with_last_line(messages, name, why);
}

bool gnuplot_draw(const char *folder, const char *name, const char *format, FILE *out,
                  reason *why) {
    FILE *messages = tmpfile();
    if (!messages)
        return refuse(why, "cannot make a temporary file: %s", strerror(errno));
    bool drawn = run(folder, name, format, out, messages, why);
    fclose(messages);
    return drawn;
}
