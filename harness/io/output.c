#include "io/output.h"

#include "io/count.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

/* Writes of this size, at multiples of it, fill the page cache in large pieces. */
enum { BUFFER_BYTES = 256 << 10 };

/* The temporary files now open, where a signal handler can find them. */
enum { MAX_UNFINISHED = 64 };
static _Atomic(char *) unfinished[MAX_UNFINISHED];

static void replace_unfinished(char *old, char *new) {
    for (int i = 0; i < MAX_UNFINISHED; i++) {
        char *expected = old;
        if (atomic_compare_exchange_strong(&unfinished[i], &expected, new))
            return;
    }
}

void output_remove_unfinished(void) {
    for (int i = 0; i < MAX_UNFINISHED; i++) {
        const char *path = atomic_exchange(&unfinished[i], NULL);
        if (path)
            unlink(path);
    }
}

bool output_replaces(const char *path, const char *file) {
    struct stat a, b;
    return !stat(path, &a) && !stat(file, &b) && S_ISREG(a.st_mode) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* The name does not include the target's, which may be as long as a name can be. */
static bool open_temporary(output *out) {
    const char *slash = strrchr(out->target, '/');
    const int folder = slash ? (int)(slash - out->target) + 1 : 0;
    unsigned long long tag;
    char *name;
    if (getentropy(&tag, sizeof tag) ||
        asprintf(&name, "%.*s.ropelab-%016llx", folder, out->target, tag) < 0)
        return false;
    out->temporary = name;
    replace_unfinished(NULL, name);
    out->stream = fopen(name, "wbxe");
    return out->stream;
}

/* N for /dev/fd/N and its other names, and otherwise -1. */
static int descriptor_named(const char *path) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (int i = 0; i < COUNT(folders); i++) {
        if (strncmp(path, folders[i], strlen(folders[i])) != 0)
            continue;
        const char *digits = path + strlen(folders[i]);
        char *end;
        const long number = strtol(digits, &end, 10);
        if (end != digits && !*end && number >= 0 && number <= INT_MAX)
            return (int)number;
    }
    return !strcmp(path, "/dev/stdout")   ? STDOUT_FILENO
           : !strcmp(path, "/dev/stderr") ? STDERR_FILENO
                                          : -1;
}

/* A copy shares the descriptor's offset, so a file behind it keeps what else is written there. */
static bool write_through(output *out, int descriptor) {
    const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    out->stream = copy < 0 ? NULL : fdopen(copy, "wb");
    if (copy >= 0 && !out->stream)
        close(copy);
    return out->stream;
}

static bool start(output *out, const char *path) {
    const int descriptor = descriptor_named(path);
    if (descriptor >= 0) {
        out->target = strdup(path);
        return out->target && write_through(out, descriptor);
    }
    struct stat old;
    const bool exists = !stat(path, &old), regular = exists && S_ISREG(old.st_mode);
    out->target = regular ? realpath(path, NULL) : strdup(path); /* a link stays a link */
    if (!out->target)
        return false;
    if (exists && !regular) {
        out->stream = fopen(path, "wbe");
        return out->stream;
    }
    if ((exists && access(path, W_OK)) || !open_temporary(out))
        return false;
    if (exists) /* some file systems have no modes to keep */
        (void)fchmod(fileno(out->stream), old.st_mode & ACCESSPERMS);
    return true;
}

bool output_open(output *out, const char *path, reason *why) {
    *out = (output){0};
    out->buffer = malloc(BUFFER_BYTES);
    if (out->buffer && start(out, path) && !setvbuf(out->stream, out->buffer, _IOFBF, BUFFER_BYTES))
        return true;
    reason_format(why, "cannot write %s: %s", path, strerror(errno));
    output_discard(out);
    return false;
}

void output_reserve(output *out, int64_t bytes) {
    /* Only a hint: if space is short, the writes will say so. */
    (void)!fallocate(fileno(out->stream), FALLOC_FL_KEEP_SIZE, 0, ftello(out->stream) + bytes);
}

bool output_commit(output *out, reason *why) {
    const bool written = !ferror(out->stream), closed = !fclose(out->stream);
    const bool done = written && closed && !(out->temporary && rename(out->temporary, out->target));
    if (!done)
        reason_format(why, "cannot write %s: %s", out->target, strerror(errno));
    out->stream = NULL;
    output_discard(out);
    return done;
}

void output_discard(output *out) {
    if (out->stream)
        fclose(out->stream);
    if (out->temporary) {
        unlink(out->temporary);
        replace_unfinished(out->temporary, NULL);
    }
    free(out->buffer);
    free(out->temporary);
    free(out->target);
    *out = (output){0};
}
