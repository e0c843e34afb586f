/* The tags on which data follows an IN_MPI record.
 *
 * Receives may be posted in any order, so each message needs a tag of its own. The sender takes the
 * next from a counter, and sends synchronously. The tag is free again when that send has ended.
 */
#ifndef LW_TRANSPORT_MPI_DATA_TAGS_H
#define LW_TRANSPORT_MPI_DATA_TAGS_H

#include "base/error.h"
#include "util/queues.h"

typedef struct {
    int first, count;
} lw_tag_range;

/* Take a tag that no other data to this address has, and keep it in `holder`. */
bool lw_take_data_tag(lw_error *error, lw_tag_range range, int address, lw_queued *holder,
                      int *tag);

void lw_give_data_tag(lw_queued *holder);

#endif
