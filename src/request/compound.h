/* Requests that are made of others. A persistent one gets new parts at each start. */
#ifndef LW_REQUEST_COMPOUND_H
#define LW_REQUEST_COMPOUND_H

#include "request/request.h"

/* A compound at the start of a block of `bytes`. It is persistent and inactive if it has a `start`,
 * and otherwise open. NULL after an error. */
void *lw_new_compound(lw_error *error, size_t bytes, int (*start)(lw_compound *compound),
                      const char *function, lw_group *group);

/* Free the parts of a persistent one that has finished, and make it inactive. */
void lw_deactivate(lw_compound *compound);

#endif
