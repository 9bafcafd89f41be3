#include "report/embedded.h"

#include "io/count.h"

#include <string.h>

static const struct {
    const char *name;
    const unsigned char *text;
} files[] = {
#include "embedded_files.h"
};

const char *embedded_text(const char *name) {
    for (int i = 0; i < COUNT(files); i++)
        if (strcmp(files[i].name, name) == 0)
            return (const char *)files[i].text;
    return "";
}
