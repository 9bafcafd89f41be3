/* Making a ropelab_status. */
#ifndef ROPELAB_STATUS_H
#define ROPELAB_STATUS_H

#include "ropelab.h"

/*@ assigns \nothing;
    ensures \result.code == ROPELAB_OK; */
static inline ropelab_status status_ok(void) {
    return (ropelab_status){ROPELAB_OK, "ok"};
}

/* Checks return what is wrong, or NULL. */
/*@ assigns \nothing;
    ensures problem != \null ==> \result.code == code; */
static inline ropelab_status status_of(ropelab_code code, const char *problem) {
    return problem ? (ropelab_status){code, problem} : status_ok();
}

#endif
