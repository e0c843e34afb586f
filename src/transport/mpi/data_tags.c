#include "transport/mpi/data_tags.h"

/* It serves all families, since a send from the outbox may outlive its own. */
static lw_queues in_use;

bool lw_take_data_tag(lw_error *error, lw_tag_range range, int address, lw_queued *holder, int *tag)
{
    static unsigned counter;
    for (int tries = 0; tries < range.count; tries++) {
        *tag = range.first + (int)(counter++ % (unsigned)range.count);
        const uint64_t key = (uint64_t)address << 32 | (unsigned)*tag;
        lw_queued **queue = lw_queue_of(&in_use, key);
        if (!*queue) {
            lw_enqueue(&in_use, queue, key, holder);
            return true;
        }
    }
    return LW_FAIL(error, MPI_ERR_OTHER,
                   "%d sends to address %d wait for their receives, and MPI_TAG_UB leaves no tag "
                   "for another",
                   range.count, address);
}

void lw_give_data_tag(lw_queued *holder)
{
    lw_remove_entry(&in_use, holder);
}
