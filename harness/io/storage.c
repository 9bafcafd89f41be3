/* An array's shape and memory, as a file's header claims them. */
#include "io/formats.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_ELEMENTS 0x1p48
#define MAX_BYTES_IN_MEMORY (16 << 20)

int file_open(const char *path, int64_t *size, reason *why) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); /* a pipe would block */
    struct stat status;
    if (descriptor < 0) {
        reason_format(why, "cannot open %s: %s", path, strerror(errno));
        return -1;
    }
    if (fstat(descriptor, &status) || !S_ISREG(status.st_mode)) {
        reason_format(why, "%s is not a regular file", path);
        close(descriptor);
        return -1;
    }
    *size = status.st_size;
    return descriptor;
}

bool file_has_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    return dot && !strcasecmp(dot, suffix);
}

bool array_set_name(array *a, const char *path, const char *name, reason *why) {
    char *text;
    if (asprintf(&text, "%s%s%s", path, name ? ":" : "", name ? name : "") < 0)
        return refuse(why, "out of memory");
    a->name = a->owned.name = text;
    return true;
}

bool array_add_axis(array *a, double length, reason *why) {
    if (a->rank == ARRAY_MAX_RANK)
        return refuse(why, "%s has more than the limit of %d axes", a->name, ARRAY_MAX_RANK);
    if (!(length >= 0) || length != floor(length))
        return refuse(why, "%s has an axis whose length is no count", a->name);
    double elements = length; /* an empty axis must not hide the others, which set the strides */
    for (int axis = 0; axis < a->rank; axis++)
        elements *= fmax((double)a->shape[axis], 1);
    if (elements > MAX_ELEMENTS)
        return refuse(why, "the shape of %s overflows the limit of 2^48 elements", a->name);
    a->shape[a->rank++] = (int64_t)length;
    return true;
}

bool array_check_bytes(const array *a, int64_t bytes, reason *why) {
    return bytes == array_bytes(a) ||
           refuse(why, "%s%s: %s %s takes %" PRId64 " bytes, but there are %" PRId64, a->name,
                  bytes < array_bytes(a) ? " is truncated" : " is too long",
                  array_type_name(a->type), array_shape_text(a).text, array_bytes(a), bytes);
}

/* Every mapping is shared, so that its pages can be given back without losing their contents. */
static bool map(array *a, int protection, int descriptor, int64_t offset, reason *why) {
    const int64_t slack = offset % sysconf(_SC_PAGESIZE);
    const size_t size = slack + array_bytes(a) + !array_bytes(a);
    const int flags = descriptor < 0 ? MAP_SHARED | MAP_ANONYMOUS : MAP_SHARED;
    char *mapping = mmap(NULL, size, protection, flags, descriptor, offset - slack);
    if (mapping == MAP_FAILED)
        return refuse(why, "cannot map %s: %s", a->name, strerror(errno));
    a->owned.mapping = mapping;
    a->owned.size = size;
    a->data = mapping + slack;
    return true;
}

bool array_allocate(array *a, reason *why) {
    if (array_bytes(a) <= MAX_BYTES_IN_MEMORY)
        return map(a, PROT_READ | PROT_WRITE, -1, 0, why);
    const char *variable = getenv("TMPDIR"), *folder = variable && *variable ? variable : "/tmp";
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/ropelab-XXXXXX", folder);
    const int descriptor = mkostemp(path, O_CLOEXEC);
    const int error =
        descriptor < 0 || unlink(path) ? errno : posix_fallocate(descriptor, 0, array_bytes(a));
    const bool done =
        error ? refuse(why, "cannot unpack %s in %s (TMPDIR): %s", a->name, folder, strerror(error))
              : map(a, PROT_READ | PROT_WRITE, descriptor, 0, why);
    if (descriptor >= 0)
        close(descriptor);
    return done;
}

void array_swap_bytes(array *a) {
    const int64_t count = array_count(a);
    const int size = array_type_size(a->type);
    for (uint16_t *at = a->data, *end = at + (size == 2 ? count : 0); at < end; at++)
        *at = __builtin_bswap16(*at);
    for (uint32_t *at = a->data, *end = at + (size == 4 ? count : 0); at < end; at++)
        *at = __builtin_bswap32(*at);
    for (uint64_t *at = a->data, *end = at + (size == 8 ? count : 0); at < end; at++)
        *at = __builtin_bswap64(*at);
}

bool array_map(array *a, int descriptor, int64_t offset, bool swapped, reason *why) {
    if (!swapped && offset % array_type_size(a->type) == 0)
        return map(a, PROT_READ, descriptor, offset, why);
    if (!array_allocate(a, why))
        return false;
    for (int64_t done = 0, step; done < array_bytes(a); done += step) {
        step = pread(descriptor, (char *)a->data + done, array_bytes(a) - done, offset + done);
        if (step <= 0)
            return refuse(why, "cannot read %s: %s", a->name, step ? strerror(errno) : "it shrank");
    }
    if (swapped)
        array_swap_bytes(a);
    return true;
}

const char *choose_name(const char *path, json_t *names, const char *name, reason *why) {
    size_t left = json_object_size(names);
    if (name ? json_object_get(names, name) != NULL : left == 1)
        return name ? name : json_object_iter_key(json_object_iter(names));
    if (!left)
        reason_format(why, "%s holds no tensor", path);
    else if (name)
        reason_format(why, "%s has no tensor '%s'; it holds", path, name);
    else
        reason_format(why, "%s holds %zu tensors; name one as FILE:NAME, from", path, left);
    const char *gap = " ";
    for (void *at = json_object_iter(names); at && strlen(why->text) < sizeof why->text * 3 / 4;
         at = json_object_iter_next(names, at), left--, gap = ", ")
        reason_format(why, "%s%s%.200s", why->text, gap, json_object_iter_key(at));
    if (left)
        reason_format(why, "%s and %zu more", why->text, left);
    return NULL;
}
