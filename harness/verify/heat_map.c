/* Errors over their bounds, by token and pair and by token and head. */
#include "verify/locate.h"

#include "io/output.h"

enum { WIDTH = 760, LEFT = 64, PLOT_WIDTH = 672, PLOT_HEIGHT = 192, PANEL = 262, TOP = 84 };

/* Blues within the bound and oranges beyond it, darkening so that they survive greyscale. */
static const struct {
    double up_to;
    const char *colour, *label;
} shades[] = {{0.1, "#f7fbff", "to 0.1"}, {1, "#c6dbef", "to 1"},
              {3, "#fdae6b", "to 3"},     {10, "#f16913", "to 10"},
              {100, "#a63603", "to 100"}, {INFINITY, "#3b1000", "more"}};

static int shade_of(double excess) {
    int k = 0;
    while (k + 1 < COUNT(shades) && excess > shades[k].up_to * shades[k].up_to)
        k++;
    return k;
}

static void draw_cells(FILE *out, const error_map *map) {
    fprintf(out, "<g transform='scale(%g %g)' shape-rendering='crispEdges'>\n",
            PLOT_WIDTH / larger(map->columns, 1), PLOT_HEIGHT / larger(map->rows, 1));
    for (int y = 0; y < map->rows; y++)
        for (int x = 0, end = 0; x < map->columns; x = end) {
            const int shade = shade_of(map->excess[x][y]);
            while (end < map->columns && shade_of(map->excess[end][y]) == shade)
                end++;
            fprintf(out, "<rect x='%d' y='%d' width='%d' height='1' fill='%s'/>\n", x, y, end - x,
                    shades[shade].colour);
        }
    fputs("</g>\n", out);
}

/* Up to five labels, each at the middle of its entry. */
static void draw_ticks(FILE *out, int64_t count, int64_t tokens) {
    const int64_t ticks = fewer(count, 5);
    for (int64_t k = 0; k < ticks; k++) {
        const long long index = ticks > 1 ? k * (count - 1) / (ticks - 1) : 0;
        const double middle = ((double)index + 0.5) / (double)count;
        if (tokens == 0) {
            fprintf(out, "<text x='-6' y='%.1f' text-anchor='end'>%lld</text>\n",
                    middle * PLOT_HEIGHT + 4, index);
            continue;
        }
        fprintf(out, "<text x='%.1f' y='%d' text-anchor='middle'>", middle * PLOT_WIDTH,
                PLOT_HEIGHT + 16);
        if (count > tokens)
            fprintf(out, "%lld:", index / tokens);
        fprintf(out, "%lld</text>\n", index % tokens);
    }
}

static void draw_panel(FILE *out, int top, const error_map *map, const subject *s, const char *noun,
                       int64_t count) {
    fprintf(out, "<g transform='translate(%d %d)'>\n", LEFT, top);
    draw_cells(out, map);
    fprintf(out, "<rect width='%d' height='%d' fill='none' stroke='#555'/>\n", PLOT_WIDTH,
            PLOT_HEIGHT);
    draw_ticks(out, count, 0);
    draw_ticks(out, s->batches * s->tokens, s->tokens);
    fprintf(out, "<text transform='translate(-44 %d) rotate(-90)' text-anchor='middle'>%s</text>\n",
            PLOT_HEIGHT / 2, noun);
    fprintf(out, "<text x='%d' y='%d' text-anchor='middle'>%s</text>\n</g>\n", PLOT_WIDTH / 2,
            PLOT_HEIGHT + 36, s->batches > 1 ? "batch row:token" : "token");
}

bool heat_map_save(const char *path, const error_places *places, const model *m, reason *why) {
    const char *suffix = strrchr(path, '.');
    if (!suffix || strcmp(suffix, ".svg") != 0) /* which also keeps it off the tensors' files */
        return refuse(why, "--heat-map writes SVG, so %s must end in .svg", path);
    output file;
    if (!output_open(&file, path, why))
        return false;
    FILE *out = file.stream;
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
            "font-family='sans-serif' font-size='13'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n"
            "<text x='%d' y='26' font-size='16'>Worst error as a multiple of its bound; above 1 "
            "fails</text>\n",
            WIDTH, TOP + 2 * PANEL - 16, LEFT);
    for (int k = 0; k < COUNT(shades); k++)
        fprintf(out,
                "<rect x='%d' y='46' width='22' height='16' fill='%s' stroke='#555'/><text x='%d' "
                "y='59'>%s</text>\n",
                LEFT + 96 * k, shades[k].colour, LEFT + 96 * k + 28, shades[k].label);
    draw_panel(out, TOP, &places->by_pair, m->subject, "pair", m->rungs.pairs);
    draw_panel(out, TOP + PANEL, &places->by_head, m->subject, "head", m->subject->heads);
    fputs("</svg>\n", out);
    return output_commit(&file, why);
}
