/* The input is a tensor file, read as each format. What opens must be readable to its end. */
#include "io/array.h"

#include <stdlib.h>
#include <unistd.h>

enum { MAX_ELEMENTS_READ = 4096 };

static const char *const files[] = {"t.npy", "t.npz", "t.safetensors"};
static char folder[] = "/tmp/ropelab-fuzz-XXXXXX";

static const char *in_folder(const char *name) {
    static char path[sizeof folder + 32];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void remove_folder(void) {
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        unlink(in_folder(files[i]));
    rmdir(folder);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    (void)argc, (void)argv;
    if (!mkdtemp(folder) || atexit(remove_folder))
        abort();
    return 0;
}

static void read_elements(const char *reference) {
    array a;
    reason why = {""};
    if (!array_open(&a, in_folder(reference), NULL, &why)) {
        if (!*why.text)
            abort();
        return;
    }
    const int64_t count = array_count(&a);
    const char *end = (const char *)a.data + count * array_type_size(a.type);
    if (end > (const char *)a.owned.mapping + a.owned.size)
        abort();
    for (int64_t i = count - 1; i >= 0; i -= 1 + count / MAX_ELEMENTS_READ)
        array_value(&a, array_offset(&a, i));
    array_close(&a);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const size_t format = size && data[0] == 0x93 ? 0 : size && data[0] == 'P' ? 1 : 2;
    unlink(in_folder(files[format])); /* some file systems flush a file that is truncated */
    FILE *file = fopen(in_folder(files[format]), "wb");
    if (!file || fwrite(data, 1, size, file) != size || fclose(file))
        abort();
    read_elements(files[format]);
    read_elements(format == 1 ? "t.npz:x" : "t.safetensors:x");
    return 0;
}
