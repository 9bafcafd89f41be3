/* Choosing an instance of the kernels at run time. */
#ifndef ROPELAB_CALL_DISPATCH_H
#define ROPELAB_CALL_DISPATCH_H

#include "kernel/kernel.h"

/* For the ISA and dtype of a valid call. */
const kernel *ropelab_kernel_of(const ropelab_call *call);

#endif
