#include "report/page.h"

#include "report/embedded.h"
#include "report/table.h"

#include <ctype.h>
#include <string.h>

static void write_paragraph(FILE *out, const char *text, bool is_note) {
    fputs(is_note ? "<p class=\"note\">" : "<p>", out);
    markup_write(out, MARKUP_XML, text);
    fputs("</p>\n", out);
}

/* As an image, a drawing keeps its ids and styles to itself. */
static void write_image(FILE *out, const char *title, const char *svg) {
    fprintf(out, "<img alt=\"%s\" src=\"data:image/svg+xml,", title);
    for (const unsigned char *c = (const unsigned char *)svg; *c; c++)
        if (*c < 0x80 && (isalnum(*c) || strchr(" ./,:;=()'-_", *c)))
            fputc(*c, out);
        else
            fprintf(out, "%%%02X", *c);
    fputs("\">\n", out);
}

static void write_figure(FILE *out, const figure *drawn, const char *svg) {
    fprintf(out, "<section id=\"figure-%s\">\n<h2>%s</h2>\n", drawn->name, drawn->title);
    write_paragraph(out, drawn->note ? drawn->note : json_string_value(drawn->caption),
                    drawn->note);
    if (!drawn->note)
        write_image(out, drawn->title, svg);
    fputs("</section>\n", out);
}

static void write_table(FILE *out, const summary *about, const json_t *table) {
    bool empty = json_array_size(table) < 2;
    fprintf(out, "<section class=\"table\" id=\"table-%s\">\n<h2>%s</h2>\n", about->name,
            about->title);
    write_paragraph(out, empty ? about->note : about->caption, empty);
    if (!empty)
        table_write(out, MARKUP_XML, table);
    fputs("</section>\n", out);
}

void page_write(FILE *out, const figure figures[FIGURES], char *const drawings[FIGURES],
                const json_t *tables) {
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<title>ropelab report</title>\n<style>\n%s</style>\n<h1>ropelab report</h1>\n",
            embedded_text("page"));
    write_table(out, &summaries[0], json_array_get(tables, 0));
    fputs("<div class=\"figures\">\n", out);
    for (int i = 0; i < FIGURES; i++)
        write_figure(out, &figures[i], drawings[i]);
    fputs("</div>\n", out);
    for (size_t i = 1; i < SUMMARIES; i++)
        write_table(out, &summaries[i], json_array_get(tables, i));
    fputs("</html>\n", out);
}
