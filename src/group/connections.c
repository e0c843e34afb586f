#include "group/connections.h"

#include "base/lock.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* A value of the map has the channel in its high half, and the address plus 1 in its low half. */
bool lw_find_connection(lw_connections *const *table, int rank, lw_peer *peer)
{
    lw_lock(&mutex);
    const uint64_t value = lw_map_get(*table, (uint64_t)rank);
    lw_unlock(&mutex);
    if (value != 0)
        *peer = (lw_peer){(int)((uint32_t)value - 1), (int)(value >> 32)};
    return value != 0;
}

bool lw_add_connection(lw_error *error, lw_connections **table, int rank, lw_peer peer)
{
    lw_lock(&mutex);
    const bool added = lw_map_set(table, (uint64_t)rank,
                                  (uint64_t)peer.channel << 32 | ((uint32_t)peer.address + 1));
    lw_unlock(&mutex);
    return added || LW_FAIL(error, MPI_ERR_NO_MEM, "out of memory: cannot record a connection");
}
