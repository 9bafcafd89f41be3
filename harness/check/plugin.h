/* Loading a plug-in, and putting a library call in its terms. */
#ifndef ROPELAB_CHECK_PLUGIN_H
#define ROPELAB_CHECK_PLUGIN_H

#include "check/sweep.h"
#include "ropelab_plugin.h"

#include <stddef.h>

enum { PLUGIN_MAX_NAME = 63, PLUGIN_DEFAULT_MAX_POSITION = 131071 };

/* Loads the library into this process for good, or returns NULL if it is no valid plug-in. */
const ropelab_plugin_info *plugin_load(const char *path, reason *why);

/* What it declares, or the defaults. */
const char *plugin_layout(const ropelab_plugin_info *plugin);
double plugin_max_position(const ropelab_plugin_info *plugin);

/* The ROPELAB_PLUGIN_ features that a description needs. */
uint32_t plugin_description_features(const ropelab_spec *spec);

/* Whether the plug-in declares all that the call needs. It may still skip the call. */
bool plugin_supports(const ropelab_plugin_info *plugin, const ropelab_spec *spec,
                     const ropelab_call *call);

/* The argument for plugin->rotate, on the call's own tensors. It is one block, for free(). */
ropelab_plugin_call *plugin_call_create(const ropelab_spec *spec, const ropelab_call *call,
                                        reason *why);
size_t plugin_call_size(const ropelab_plugin_call *call);

/* What the value returned by plugin->rotate means. */
kernel_outcome plugin_outcome(int status, reason *why);

#endif
