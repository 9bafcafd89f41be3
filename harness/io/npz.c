/* NumPy's .npz: a zip archive of NAME.npy files. */
#include "io/formats.h"

#include <string.h>
#include <unistd.h>
#include <zip.h>

#define DEFLATE_MAX_RATIO 1032

/* {NAME: index in the archive} */
static json_t *list_members(zip_t *archive) {
    json_t *members = json_object();
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        const char *name = zip_get_name(archive, i, 0);
        if (name && file_has_suffix(name, ".npy"))
            json_object_setn_new(members, name, strlen(name) - strlen(".npy"), json_integer(i));
    }
    return members;
}

static bool damaged(const array *a, const char *detail, reason *why) {
    return refuse(why, "%s is damaged: %s", a->name, detail);
}

/* The header is checked against the member's size before anything is allocated. */
static bool unpack(array *a, zip_file_t *member, int64_t member_size, reason *why) {
    char bytes[NPY_MAX_HEADER];
    const int64_t size = zip_fread(member, bytes, sizeof bytes);
    npy_header header;
    if (size < 0)
        return damaged(a, zip_file_strerror(member), why);
    if (size > member_size)
        return damaged(a, "it is longer than the archive says", why);
    if (!npy_parse(a, &header, bytes, size, member_size, why) || !array_allocate(a, why))
        return false;
    char *to = mempcpy(a->data, bytes + header.data_start, size - header.data_start);
    int64_t left = member_size - size, step;
    for (; left && (step = zip_fread(member, to, left)) > 0; left -= step)
        to += step;
    const int64_t beyond = zip_fread(member, bytes, 1); /* reaching the end checks the CRC */
    if (left || beyond)
        return damaged(a, beyond < 0 ? zip_file_strerror(member) : "its size is misstated", why);
    if (header.swapped)
        array_swap_bytes(a);
    return true;
}

static bool open_member(array *a, zip_t *archive, int64_t index, int64_t file_size, reason *why) {
    zip_stat_t status;
    if (zip_stat_index(archive, index, 0, &status))
        return damaged(a, zip_strerror(archive), why);
    if (status.size / DEFLATE_MAX_RATIO > (uint64_t)file_size)
        return damaged(a, "it claims more bytes than the archive can hold", why);
    zip_file_t *member = zip_fopen_index(archive, index, 0);
    if (!member)
        return damaged(a, zip_strerror(archive), why);
    const bool done = unpack(a, member, (int64_t)status.size, why);
    zip_fclose(member);
    return done;
}

bool npz_open(array *a, const char *path, const char *name, reason *why) {
    int64_t size;
    const int descriptor = file_open(path, &size, why);
    if (descriptor < 0)
        return false;
    zip_t *archive = zip_fdopen(descriptor, 0, NULL);
    if (!archive) {
        close(descriptor);
        return refuse(why, "%s is truncated, or is not a .npz file", path);
    }
    json_t *members = list_members(archive);
    name = choose_name(path, members, name, why);
    const bool done = name && array_set_name(a, path, name, why) &&
                      open_member(a, archive, option_integer(members, name, 0), size, why);
    json_decref(members);
    zip_discard(archive);
    return done;
}
