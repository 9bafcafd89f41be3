/* The scripts of plots/ and the page's style sheet, built into the program. */
#ifndef ROPELAB_REPORT_EMBEDDED_H
#define ROPELAB_REPORT_EMBEDDED_H

/* The text of the file with this name, less its ending. */
const char *embedded_text(const char *name);

#endif
