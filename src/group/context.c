#include "group/context.h"

#include "util/map.h"

#include <string.h>
#include <time.h>

/* Each step can be undone, so different numbers give different children. */
lw_context lw_child_context(lw_context parent, uint64_t number)
{
    lw_context c = {parent.high, parent.low ^ lw_scramble(number)};
    for (uint64_t round = 1; round <= 2; round++) {
        c.high ^= lw_scramble(c.low + round * 0x9e3779b97f4a7c15U);
        c.low ^= lw_scramble(c.high + round);
    }
    return c;
}

/* No group has so many children that their numbers could be the first one here. */
lw_context lw_named_context(lw_context parent, int channel, const char *name)
{
    lw_context context = lw_child_context(parent, UINT64_MAX - (uint32_t)channel);
    const size_t length = strlen(name);
    for (size_t at = 0; at < length; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, name + at, length - at < sizeof word ? length - at : sizeof word);
        context = lw_child_context(context, word);
    }
    return context;
}

/* The address and the count make it unique in a family. The time keeps it from another family's,
 * whose unreceived messages MPI may deliver on a later communicator. */
lw_context lw_fresh_context(int address)
{
    static atomic_ullong made;
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    const lw_context seed = {(uint64_t)now.tv_sec << 30 | (uint64_t)now.tv_nsec, ++made};
    return lw_child_context(lw_child_context(seed, 0), (uint64_t)address);
}

/* The addresses are described by the first, and by each place where the step changes. */
uint64_t lw_digest_of_members(const lw_index *index, int size)
{
    int address = lw_index_address(index, 0);
    uint64_t digest = lw_scramble((uint64_t)size << 32 | (uint32_t)address);
    int step = 0;
    for (int rank = 1; rank < size && (rank == 1 || index->table); rank++) {
        const int next = lw_index_address(index, rank);
        if (next - address != step) {
            step = next - address;
            digest = lw_scramble(digest + lw_scramble((uint64_t)rank << 32 | (uint32_t)step));
        }
        address = next;
    }
    return digest ? digest : 1;
}
