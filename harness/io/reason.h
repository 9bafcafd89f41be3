/* Why something could not be done, as one line for the user. */
#ifndef ROPELAB_IO_REASON_H
#define ROPELAB_IO_REASON_H

#include "ropelab.h"

typedef struct {
    char text[1024];
} reason;

/* Records the reason and returns false, for `return refuse(why, ...)`. The arguments may include
 * why->text, to add context. Control characters become spaces. */
__attribute__((format(printf, 2, 3))) void reason_format(reason *why, const char *format, ...);
#define refuse(...) (reason_format(__VA_ARGS__), refused())

static inline bool refused(void) {
    return false;
}

/* True if the library call succeeded; otherwise records its message. */
static inline bool succeeded(ropelab_status status, reason *why) {
    return status.code == ROPELAB_OK || refuse(why, "%s", status.message);
}

#endif
