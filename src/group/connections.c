/* Open addressing, in a table that is at most half full. */
#include "group/connections.h"

#include "base/lock.h"

#include <stdlib.h>

enum { VACANT = -1, FIRST_BITS = 3 };

typedef struct {
    int rank;
    lw_peer peer;
} connection;

struct lw_connections {
    size_t count;
    int bits;
    connection slots[];
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static size_t slot_count(int bits)
{
    return (size_t)1 << bits;
}

/* The slot that holds rank, or the vacant one where it belongs. */
static connection *slot_of(lw_connections *table, int rank)
{
    size_t at = (size_t)((uint64_t)rank * 0x9e3779b97f4a7c15U >> (64 - table->bits));
    while (table->slots[at].rank != rank && table->slots[at].rank != VACANT)
        at = (at + 1) & (slot_count(table->bits) - 1);
    return &table->slots[at];
}

bool lw_find_connection(lw_connections *const *table, int rank, lw_peer *peer)
{
    lw_lock(&mutex);
    const connection *slot = *table ? slot_of(*table, rank) : NULL;
    const bool found = slot && slot->rank != VACANT;
    if (found)
        *peer = slot->peer;
    lw_unlock(&mutex);
    return found;
}

static bool grow(lw_error *error, lw_connections **table)
{
    lw_connections *old = *table;
    const int bits = old ? old->bits + 1 : FIRST_BITS;
    lw_connections *grown = lw_malloc(error, sizeof *grown + slot_count(bits) * sizeof(connection));
    if (!grown)
        return false;
    grown->count = old ? old->count : 0;
    grown->bits = bits;
    for (size_t i = 0; i < slot_count(bits); i++)
        grown->slots[i].rank = VACANT;
    for (size_t i = 0; old && i < slot_count(old->bits); i++)
        if (old->slots[i].rank != VACANT)
            *slot_of(grown, old->slots[i].rank) = old->slots[i];
    free(old);
    *table = grown;
    return true;
}

static bool add(lw_error *error, lw_connections **table, int rank, lw_peer peer)
{
    if (*table && slot_of(*table, rank)->rank == rank)
        return true;
    if ((!*table || 2 * (*table)->count == slot_count((*table)->bits)) && !grow(error, table))
        return false;
    *slot_of(*table, rank) = (connection){rank, peer};
    (*table)->count++;
    return true;
}

bool lw_add_connection(lw_error *error, lw_connections **table, int rank, lw_peer peer)
{
    lw_lock(&mutex);
    const bool added = add(error, table, rank, peer);
    lw_unlock(&mutex);
    return added;
}
