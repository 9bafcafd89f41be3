/* Loading a plug-in, and putting a library call in its terms. */
#ifndef ROPELAB_CHECK_PLUGIN_H
#define ROPELAB_CHECK_PLUGIN_H

#include "io/reason.h"
#include "ropelab_plugin.h"

/* Loads the library into this process for good, or returns NULL if it is no valid plug-in. */
const ropelab_plugin_info *plugin_load(const char *path, reason *why);

/* The ROPELAB_PLUGIN_ features that a call needs, if dense tensors are in `layout`. */
uint32_t plugin_features_needed(const ropelab_spec *spec, const ropelab_call *call,
                                const char *layout);

/* Whether the plug-in declares all that the call needs. It may still skip the call. */
bool plugin_supports(const ropelab_plugin_info *plugin, const ropelab_spec *spec,
                     const ropelab_call *call);

/* The argument for plugin->rotate, on the call's own tensors. Release it with free(). */
ropelab_plugin_call *plugin_call_create(const ropelab_spec *spec, const ropelab_call *call,
                                        reason *why);

#endif
