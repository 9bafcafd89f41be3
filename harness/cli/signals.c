#include "cli/frame.h"
#include "io/output.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static pid_t main_process;

static void stop(int number) {
    if (getpid() != main_process) { /* a child's death is for its parent to report */
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    output_remove_unfinished(); /* NOLINT(bugprone-signal-handler): only atomics and unlink */
    const char *line = number == SIGBUS ? "ropelab: a file shrank or failed while it was read\n"
                                        : "ropelab: interrupted\n";
    (void)!write(STDERR_FILENO, line, strlen(line));
    _exit(EXIT_BAD_INPUT);
}

void signals_install(void) {
    main_process = getpid();
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    signal(SIGBUS, stop);
    if (signal(SIGHUP, stop) == SIG_IGN) /* under nohup */
        signal(SIGHUP, SIG_IGN);

    /* A closed pipe and a file size limit then fail the write, which is reported like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}
