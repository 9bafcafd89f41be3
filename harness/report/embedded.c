#include "report/embedded.h"

#include <string.h>

static const struct {
    const char *name;
    const unsigned char *text;
} files[] = {
#include "embedded_files.h"
};

const char *embedded_text(const char *name) {
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        if (strcmp(files[i].name, name) == 0)
            return (const char *)files[i].text;
    return "";
}
