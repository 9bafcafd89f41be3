/* Writing a figure's script, and running it. */
#ifndef ROPELAB_REPORT_GNUPLOT_H
#define ROPELAB_REPORT_GNUPLOT_H

#include "report/figure.h"

/* Every script starts with this. */
#define GNUPLOT_SIGNATURE "# Written by ropelab report."

/* The figure's variables, then its script from plots/. */
void gnuplot_write_script(FILE *out, const figure *drawn);

/* Runs NAME.gp in `folder`, and copies what it draws to `out`. The format is pdf, svg or png. */
bool gnuplot_draw(const char *folder, const char *name, const char *format, FILE *out, reason *why);

#endif
