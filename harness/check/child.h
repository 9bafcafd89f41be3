/* A plug-in in a process of its own, so that a crash or a hang is only a finding. */
#ifndef ROPELAB_CHECK_CHILD_H
#define ROPELAB_CHECK_CHILD_H

#include "check/plugin.h"
#include "check/sweep.h"

#include <sys/types.h>

enum { DEFAULT_TIMEOUT = 10 };

typedef struct {
    const char *path;
    double timeout; /* seconds for loading, and for each call */
    pid_t process;  /* 0 if none is running */
    int socket;
    /* The plug-in's declaration, with its strings copied here and no function. */
    ropelab_plugin_info declared;
    char name[PLUGIN_MAX_NAME + 1], layout[5];
} child;

/* Starts the process and loads the plug-in there. The caller sets `path` and `timeout`. */
bool child_start(child *c, reason *why);

/* A sweep_callback. It starts a new process if the last one is gone. */
kernel_outcome child_run(void *c, const sweep_case *next, reason *why);

void child_stop(child *c);

#endif
