#include "check/plugin.h"

#include "io/implied.h"
#include "oracle/oracle.h"
#include "positions.h"

#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The plug-in header stands alone, so it repeats these as flags. */
_Static_assert(ROPELAB_PLUGIN_F32 == 1 << ROPELAB_F32 && ROPELAB_PLUGIN_F64 == 1 << ROPELAB_F64 &&
                   ROPELAB_PLUGIN_F16 == 1 << ROPELAB_F16 &&
                   ROPELAB_PLUGIN_BF16 == 1 << ROPELAB_BF16,
               "dtypes");
_Static_assert(ROPELAB_PLUGIN_ADJACENT == 1 << ROPELAB_ADJACENT &&
                   ROPELAB_PLUGIN_HALF == 1 << ROPELAB_HALF &&
                   ROPELAB_PLUGIN_ADJACENT_TO_HALF == 1 << ROPELAB_ADJACENT_TO_HALF,
               "pairings");

const char *plugin_layout(const ropelab_plugin_info *plugin) {
    return plugin->layout ? plugin->layout : "bthd";
}

double plugin_max_position(const ropelab_plugin_info *plugin) {
    return plugin->max_position != 0 ? plugin->max_position : PLUGIN_DEFAULT_MAX_POSITION;
}

static bool is_some_of(uint32_t flags, uint32_t known) {
    return flags != 0 && (flags & ~known) == 0;
}

static const char *declaration_problem(const ropelab_plugin_info *plugin) {
    const char *order = plugin_layout(plugin);
    if (!plugin->name || !plugin->name[0] || strlen(plugin->name) > PLUGIN_MAX_NAME)
        return "its name must have from 1 to 63 bytes";
    if (!plugin->rotate)
        return "it has no rotate function";
    if (!is_some_of(plugin->dtypes, (1 << ROPELAB_DTYPES) - 1))
        return "its dtypes must be one or more ROPELAB_PLUGIN_ flags";
    if (!is_some_of(plugin->pairings, (1 << ROPELAB_PAIRINGS) - 2))
        return "its pairings must be one or more ROPELAB_PLUGIN_ flags";
    if (plugin->features >= 2 * ROPELAB_PLUGIN_AXES)
        return "it declares an unknown feature";
    if (strcmp(order, "bthd") != 0 && strcmp(order, "bhtd") != 0 && strcmp(order, "tbhd") != 0)
        return "its layout must be bthd, bhtd or tbhd";
    if (!(plugin->max_position >= 0 && plugin->max_position <= ROPELAB_MAX_POSITION))
        return "its max_position must be from 0 to 2^31";
    return NULL;
}

const ropelab_plugin_info *plugin_load(const char *path, reason *why) {
    char *file = realpath(path, NULL); /* dlopen would search for a bare name */
    if (!file) {
        reason_format(why, "%s: %s", path, strerror(errno));
        return NULL;
    }
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    free(file);
    const ropelab_plugin_info *plugin = library ? dlsym(library, "ropelab_plugin") : NULL;
    if (!library)
        reason_format(why, "%s is not a plug-in: %s", path, dlerror());
    else if (!plugin)
        reason_format(why, "%s is not a plug-in: it does not export ropelab_plugin", path);
    else if (plugin->version != ROPELAB_PLUGIN_VERSION)
        reason_format(why, "%s is a plug-in of version %u, and this ropelab takes version %d", path,
                      plugin->version, ROPELAB_PLUGIN_VERSION);
    else if (declaration_problem(plugin))
        reason_format(why, "%s is not a valid plug-in: %s", path, declaration_problem(plugin));
    else
        return plugin;
    return NULL;
}

static bool is_dense(const ropelab_tensor *x, const char *order) {
    const int64_t *n = x->shape;
    const ropelab_tensor dense = ropelab_dense(x->data, x->dtype, order, n[0], n[1], n[2], n[3]);
    for (int axis = 0; axis < ROPELAB_RANK; axis++)
        if (n[axis] > 1 && x->stride[axis] != dense.stride[axis])
            return false;
    return true;
}

static uint32_t flag_if(bool condition, uint32_t flag) {
    return condition ? flag : 0;
}

static uint32_t position_features(const ropelab_call *call, int axes) {
    uint32_t needed = 0;
    for (int axis = 0; axis < axes; axis++)
        for (int64_t b = 0; b < call->q.shape[ROPELAB_BATCH]; b++)
            for (int64_t t = 0; t < call->q.shape[ROPELAB_TOKEN]; t++) {
                const ropelab_positions *all = &call->positions;
                const double p = position_at(all, axis, b, t);
                needed |= flag_if(p < 0 || p != floor(p), ROPELAB_PLUGIN_REAL_POSITIONS) |
                          flag_if(p != position_at(all, axis, 0, t), ROPELAB_PLUGIN_ROW_POSITIONS) |
                          flag_if(p != position_at(all, axis, b, 0) + (double)t,
                                  ROPELAB_PLUGIN_ANY_ORDER);
            }
    const bool implied = axes > 1 || (needed & ROPELAB_PLUGIN_REAL_POSITIONS);
    return implied ? needed & ~ROPELAB_PLUGIN_ANY_ORDER : needed;
}

uint32_t plugin_description_features(const ropelab_spec *spec) {
    const bool plain = spec->schedule.kind == ROPELAB_PLAIN && !spec->clockwise &&
                       (spec->gain == 0 || spec->gain == 1) &&
                       spec->axes.kind != ROPELAB_AXIS_LADDERS;
    const bool partial = spec->rotary_dim != 0 && spec->rotary_dim < spec->head_dim;
    return flag_if(!plain, ROPELAB_PLUGIN_SCHEDULES) |
           flag_if(spec->axes.kind != ROPELAB_ONE_AXIS, ROPELAB_PLUGIN_AXES) |
           (spec->rotary_start > 0 ? ROPELAB_PLUGIN_ROTARY_START
                                   : flag_if(partial, ROPELAB_PLUGIN_PARTIAL));
}

bool plugin_supports(const ropelab_plugin_info *plugin, const ropelab_spec *spec,
                     const ropelab_call *call) {
    const ropelab_tensor *tensors[] = {&call->q, &call->q_out, &call->k, &call->k_out};
    uint32_t needed = plugin_description_features(spec) |
                      position_features(call, spec_axis_count(spec)) |
                      flag_if(call->k.data, ROPELAB_PLUGIN_Q_AND_K) |
                      flag_if(call->backward, ROPELAB_PLUGIN_BACKWARD);
    for (int i = 0; i < (call->k.data ? 4 : 2); i++) {
        if (tensors[i]->stride[ROPELAB_CHANNEL] != 1)
            return false;
        needed |= flag_if(!is_dense(tensors[i], plugin_layout(plugin)), ROPELAB_PLUGIN_STRIDES);
    }
    const bool in_place = call->q.data == call->q_out.data;
    if (!(plugin->features & ROPELAB_PLUGIN_ONLY_IN_PLACE))
        needed |= flag_if(in_place, ROPELAB_PLUGIN_IN_PLACE);
    else if (!in_place)
        return false;
    return !call->tables.cos && (plugin->dtypes >> call->q.dtype & 1) &&
           (plugin->pairings >> spec->pairing & 1) && (needed & ~plugin->features) == 0;
}

static ropelab_plugin_tensor plugin_tensor(const ropelab_tensor *x) {
    ropelab_plugin_tensor out = {.data = x->data};
    memcpy(out.shape, x->shape, sizeof out.shape);
    memcpy(out.stride, x->stride, sizeof out.stride);
    return out;
}

size_t plugin_call_size(const ropelab_plugin_call *call) {
    return (const char *)call->axis + call->rotary_dim / 2 - (const char *)call;
}

/* Frequencies, positions and axes follow the structure in its block. */
static void append_arrays(ropelab_plugin_call *out, const ladder *rungs, const ropelab_call *call) {
    double *next = (double *)(out + 1);
    out->frequencies = next;
    for (int64_t i = 0; i < rungs->pairs; i++)
        *next++ = rungs->frequency[i].hi;
    out->positions = next;
    for (int axis = 0; axis < rungs->axes; axis++)
        for (int64_t b = 0; b < call->q.shape[ROPELAB_BATCH]; b++)
            for (int64_t t = 0; t < call->q.shape[ROPELAB_TOKEN]; t++)
                *next++ = position_at(&call->positions, axis, b, t);
    out->axis = memcpy(next, rungs->axis, rungs->pairs);
}

ropelab_plugin_call *plugin_call_create(const ropelab_spec *spec, const ropelab_call *call,
                                        reason *why) {
    ladder rungs;
    if (!ladder_create(spec, &rungs, why))
        return NULL;
    const int64_t positions =
        rungs.axes * call->q.shape[ROPELAB_BATCH] * call->q.shape[ROPELAB_TOKEN];
    ropelab_plugin_call *out =
        malloc(sizeof *out + (rungs.pairs + positions) * sizeof(double) + rungs.pairs);
    if (out) {
        *out = (ropelab_plugin_call){.dtype = 1U << call->q.dtype,
                                     .pairing = 1U << spec->pairing,
                                     .q = plugin_tensor(&call->q),
                                     .q_out = plugin_tensor(&call->q_out),
                                     .k = plugin_tensor(&call->k),
                                     .k_out = plugin_tensor(&call->k_out),
                                     .rotary_start = spec->rotary_start,
                                     .rotary_dim = 2 * rungs.pairs,
                                     .theta = spec->theta,
                                     .gain = rungs.gain,
                                     .axes = rungs.axes,
                                     .backward = call->backward,
                                     .threads = call->threads > 1 ? call->threads : 1};
        append_arrays(out, &rungs, call);
    } else {
        reason_format(why, "out of memory");
    }
    ladder_destroy(&rungs);
    return out;
}

kernel_outcome plugin_outcome(int status, reason *why) {
    if (status == ROPELAB_PLUGIN_DONE)
        return KERNEL_DONE;
    reason_format(why, "it returned %d", status);
    return status == ROPELAB_PLUGIN_SKIPPED ? KERNEL_SKIPPED : KERNEL_FAILED;
}
