/* The forms, each over a run of rows. */
#ifndef ROPELAB_KERNEL_ROWS_H
#define ROPELAB_KERNEL_ROWS_H

#include "kernel/reach.h"
#include "kernel/run.h"

#define fused_rows INSTANCE(fused_rows)
/*@ requires \valid_read(run) && usable_rows(*run);
    requires apart: rows_apart(*run);
    assigns { *p | element *p; in_rows(p, *run) }; */
void fused_rows(const rows *run);

/* One of the four document forms. */
#define document_rows INSTANCE(document_rows)
/*@ requires \valid_read(run) && usable_rows(*run);
    requires apart: rows_apart(*run);
    assigns { *p | element *p; in_rows(p, *run) }; */
void document_rows(const rows *run, ropelab_form form);

#endif
