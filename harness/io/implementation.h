/* The options that choose which of our implementations makes a call. */
#ifndef ROPELAB_IO_IMPLEMENTATION_H
#define ROPELAB_IO_IMPLEMENTATION_H

#include "io/options.h"

extern const option_row implementation_options[]; /* --form, --isa, --recipe, --threads */

/* Sets those four fields. The ISA is the one that will run, except in the blas form. */
bool implementation_read(ropelab_call *call, const json_t *options, reason *why);

#endif
