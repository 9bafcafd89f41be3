/* Each call travels through a socket and shares no memory with the judge. The child puts the
 * tensors between inaccessible pages, so a write that jumps their guard elements is a crash. */
#include "check/child.h"

#include "io/count.h"

#include <errno.h>
#include <math.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOAT = 1 << 26 }; /* inaccessible bytes on each side of the tensors */

typedef struct {
    bool loaded;
    reason why;
    child copy;
} greeting;

/* Followed by the call's block and the buffer. The reply is a status and the buffer. */
typedef struct {
    size_t call_bytes, buffer_bytes;
    uintptr_t call_address, buffer_address;
} request;

/* Sends or receives every byte. On failure errno is EAGAIN exactly if time ran out. */
static bool transfer(int socket, void *bytes, size_t size, bool sending) {
    for (char *next = bytes; size > 0;) {
        errno = 0;
        const ssize_t count =
            sending ? send(socket, next, size, MSG_NOSIGNAL) : recv(socket, next, size, 0);
        if (count > 0) {
            next += count;
            size -= count;
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

static bool put(int socket, void *bytes, size_t size) {
    return transfer(socket, bytes, size, true);
}

static bool get(int socket, void *bytes, size_t size) {
    return transfer(socket, bytes, size, false);
}

/* ---- In the child ---- */

static void *moved(const void *pointer, uintptr_t from, void *to) {
    return pointer ? (char *)to + ((uintptr_t)pointer - from) : NULL;
}

static void relocate(ropelab_plugin_call *call, const request *r, char *buffer) {
    ropelab_plugin_tensor *tensors[] = {&call->q, &call->q_out, &call->k, &call->k_out};
    for (int i = 0; i < 4; i++)
        tensors[i]->data = moved(tensors[i]->data, r->buffer_address, buffer);
    call->frequencies = moved(call->frequencies, r->call_address, call);
    call->positions = moved(call->positions, r->call_address, call);
    call->axis = moved(call->axis, r->call_address, call);
}

static bool serve_one(int socket, const ropelab_plugin_info *plugin) {
    request r;
    if (!get(socket, &r, sizeof r))
        return false;
    const size_t page = sysconf(_SC_PAGESIZE), room = (r.buffer_bytes + page - 1) / page * page;
    char *region = mmap(NULL, room + 2 * MOAT, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (region == MAP_FAILED || mprotect(region + MOAT, room, PROT_READ | PROT_WRITE) != 0)
        return false;
    char *buffer = region + MOAT + room - r.buffer_bytes;
    ropelab_plugin_call *call = malloc(r.call_bytes);
    bool alive = call && get(socket, call, r.call_bytes) && get(socket, buffer, r.buffer_bytes);
    if (alive) {
        relocate(call, &r, buffer);
        int status = plugin->rotate(call);
        fflush(stdout);
        alive = put(socket, &status, sizeof status) && put(socket, buffer, r.buffer_bytes);
    }
    free(call);
    munmap(region, room + 2 * MOAT);
    return alive;
}

/* A crash must end the process and leave no core file, and prints must stay out of --json. */
static void isolate(void) {
    const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGINT, SIGTERM};
    for (int i = 0; i < COUNT(fatal); i++)
        signal(fatal[i], SIG_DFL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

static _Noreturn void serve(int socket, const char *path) {
    isolate();
    greeting hello = {0};
    const ropelab_plugin_info *plugin = plugin_load(path, &hello.why);
    if (plugin) {
        hello.loaded = true;
        hello.copy.declared = *plugin;
        snprintf(hello.copy.name, sizeof hello.copy.name, "%s", plugin->name);
        snprintf(hello.copy.layout, sizeof hello.copy.layout, "%s", plugin_layout(plugin));
    }
    bool alive = put(socket, &hello, sizeof hello) && plugin;
    while (alive)
        alive = serve_one(socket, plugin);
    _exit(EXIT_FAILURE);
}

/* ---- In the parent ---- */

/* Returns the wait status. A process that is already exiting keeps its own. */
static int reap(child *c) {
    int status = 0;
    kill(c->process, SIGKILL);
    while (waitpid(c->process, &status, 0) < 0 && errno == EINTR)
        continue;
    close(c->socket);
    c->process = 0;
    return status;
}

void child_stop(child *c) {
    if (c->process)
        reap(c);
}

/* Explains the transfer that has just failed. */
static kernel_outcome lost(child *c, reason *why) {
    const bool late = errno == EAGAIN;
    const int status = reap(c);
    if (late)
        reason_format(why, "it did not return within %g s", c->timeout);
    else if (WIFSIGNALED(status))
        reason_format(why, "it crashed: %s", strsignal(WTERMSIG(status)));
    else
        reason_format(why, "it ended the process, with status %d", WEXITSTATUS(status));
    return late ? KERNEL_HUNG : KERNEL_CRASHED;
}

static bool spawn(child *c, reason *why) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return refuse(why, "cannot make a socket: %s", strerror(errno));
    const int64_t microseconds = (int64_t)ceil(c->timeout * 1e6);
    const struct timeval limit = {microseconds / 1000000, microseconds % 1000000};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
    fflush(NULL);
    omp_pause_resource_all(omp_pause_soft); /* the child would wait for threads that it lacks */
    const pid_t process = fork();
    const int error = errno;
    close(ends[process != 0]);
    if (process == 0)
        serve(ends[1], c->path);
    if (process < 0) {
        close(ends[0]);
        return refuse(why, "cannot start a process: %s", strerror(error));
    }
    c->process = process;
    c->socket = ends[0];
    return true;
}

bool child_start(child *c, reason *why) {
    greeting hello;
    if (!spawn(c, why))
        return false;
    if (!get(c->socket, &hello, sizeof hello)) {
        lost(c, why);
        return refuse(why, "%s could not be loaded: %s", c->path, why->text);
    }
    if (!hello.loaded) {
        child_stop(c);
        return refuse(why, "%s", hello.why.text);
    }
    c->declared = hello.copy.declared;
    c->declared.name = memcpy(c->name, hello.copy.name, sizeof c->name);
    c->declared.layout = memcpy(c->layout, hello.copy.layout, sizeof c->layout);
    c->declared.rotate = NULL;
    return true;
}

kernel_outcome child_run(void *context, const sweep_case *next, reason *why) {
    child *c = context;
    if (!c->process && !child_start(c, why))
        return KERNEL_ABORTED;
    ropelab_plugin_call *call = plugin_call_create(next->spec, &next->call, why);
    if (!call)
        return KERNEL_ABORTED;
    request r = {plugin_call_size(call), next->elements * ropelab_dtype_size(next->call.q.dtype),
                 (uintptr_t)call, (uintptr_t)next->buffer};
    int status = 0;
    const bool answered = put(c->socket, &r, sizeof r) && put(c->socket, call, r.call_bytes) &&
                          put(c->socket, next->buffer, r.buffer_bytes) &&
                          get(c->socket, &status, sizeof status) &&
                          get(c->socket, next->buffer, r.buffer_bytes);
    const kernel_outcome outcome = answered ? plugin_outcome(status, why) : lost(c, why);
    free(call);
    return outcome;
}
