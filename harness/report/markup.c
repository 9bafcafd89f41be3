#include "report/markup.h"

#include <string.h>

static const char *latex_command(char c, char next) {
    switch (c) {
    case '\\':
        return "\\textbackslash{}";
    case '~':
        return "\\textasciitilde{}";
    case '^':
        return "\\textasciicircum{}";
    case '<':
        return "\\textless{}";
    case '>':
        return "\\textgreater{}";
    case '|':
        return "\\textbar{}";
    case '`':
        return "\\textasciigrave{}";
    case '"':
        return "\\texttt{\\char34}";
    case '\'':
        return "\\textquotesingle{}";
    case '-':
        return next == '-' ? "-{}" : NULL;
    default:
        return NULL;
    }
}

static void write_latex(FILE *out, char c, char next) {
    const char *command = latex_command(c, next);
    if (command)
        fputs(command, out);
    else if (strchr("#$%&_{}", c))
        fprintf(out, "\\%c", c);
    else if (strchr("[*", c)) /* or the line break before it would take it for an argument */
        fprintf(out, "{%c}", c);
    else
        fputc(c, out);
}

static void write_character(FILE *out, markup kind, char c, char next) {
    if (kind == MARKUP_LATEX)
        write_latex(out, c, next);
    else if ((kind == MARKUP_XML && strchr("<>&\"'", c)) ||
             (kind == MARKUP_MARKDOWN && strchr("<>&", c)))
        fprintf(out, "&#%d;", c);
    else if (kind == MARKUP_MARKDOWN && strchr("\\`*_[]|~$#@", c))
        fprintf(out, "\\%c", c);
    else if ((kind == MARKUP_CSV && c == '"') || (kind == MARKUP_GNUPLOT && c == '\''))
        fprintf(out, "%c%c", c, c);
    else
        fputc(c, out);
}

/* The length of the control character at `c`, or 0. XML forbids U+FFFE and U+FFFF as well. */
static int control_length(const char *c) {
    const unsigned char *u = (const unsigned char *)c;
    if (u[0] == 0xef && u[1] == 0xbf && u[2] >= 0xbe)
        return 3;
    if (u[0] == 0xc2 && u[1] < 0xa0)
        return 2;
    return u[0] < ' ' || u[0] == 0x7f;
}

void markup_write(FILE *out, markup kind, const char *text) {
    const char *quote = kind == MARKUP_GNUPLOT                        ? "'"
                        : kind == MARKUP_CSV && strpbrk(text, ",;\"") ? "\""
                                                                      : "";
    fputs(quote, out);
    char first = text[strspn(text, " \t\r\n")];
    if (kind == MARKUP_CSV && first && strchr(CSV_FORMULA_STARTS, first))
        fputc('\'', out);
    for (const char *c = text; *c;) {
        int skipped = control_length(c);
        write_character(out, kind, (char)(skipped ? ' ' : c[0]), c[1]);
        c += skipped ? skipped : 1;
    }
    fputs(quote, out);
}
