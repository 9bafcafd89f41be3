/* Descriptions that cover every schedule and every kind of position axes, at any even width. */
#ifndef ROPELAB_CHECK_CATALOGUE_H
#define ROPELAB_CHECK_CATALOGUE_H

#include "check/scenario.h"

enum { MODEL_PLAIN, MODELS = 20 };

const char *catalogue_name(int model);
ropelab_spec catalogue_model(int model); /* with nothing that depends on the width */

/* The scenario's description. It points into `lists` and `of_pair`, which have room for head_dim
 * values each. A schedule that follows the sequence length is left without one. */
ropelab_spec catalogue_spec(const scenario *s, double *lists, uint8_t *of_pair);

#endif
