#include "io/reason.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

void reason_format(reason *why, const char *format, ...) {
    reason line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    for (char *c = line.text; *c; c++)
        if (iscntrl((unsigned char)*c))
            *c = ' ';
    *why = line;
}
