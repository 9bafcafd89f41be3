/* The steps of resolving a description. For use within io/ only. */
#ifndef ROPELAB_IO_SPEC_H
#define ROPELAB_IO_SPEC_H

#include "io/config.h"
#include "io/description.h"

extern const option_row *const spec_tables[];

/* ---- spec.c ---- */

/* Lays the user's options over the config's, and refuses those that would have no effect. */
bool settings_override(json_t *settings, const json_t *options, reason *why);

/* Does any option speak of angles or gain, which tables would otherwise supply? */
bool options_have_ladder(const json_t *options);

/* Fills d->spec from d->settings. `frequencies` may be NULL. */
bool spec_read(description *d, const array *frequencies, reason *why);

/* ---- axes.c ---- */

bool axes_given(const json_t *options);
void axes_forget(json_t *settings);
bool axes_read(description *d, reason *why);
void axes_add_options(json_t *options, const ropelab_axes *axes, int64_t pairs);

/* ---- tables.c ---- */

/* Fills d->tables, and the setting "rotary_dim" if only the tables give it. */
bool tables_read(description *d, const array *cos, const array *sin, reason *why);

#endif
