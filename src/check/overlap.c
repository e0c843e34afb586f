#include "check/overlap.h"

#include "base/lock.h"
#include "util/queues.h"

#include <stdlib.h>

/* A range or list with tasks in flight. */
typedef struct {
    lw_queued entry;
    const lw_group *group;
    int size;
    long tasks;
} use;

/* By scope and id. Groups that are rightly under one key share only the caller, so they are fewer
 * than the family's members. */
static lw_queues uses;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static bool has_id(const lw_group *group)
{
    return group && group->family && lw_is_made_locally(group);
}

static uint64_t key_of(const lw_group *group)
{
    return (uint64_t)group->channel << 40 ^ group->context.low;
}

static use *find(const lw_group *group)
{
    lw_queued *entry = *lw_queue_of(&uses, key_of(group));
    while (entry && ((use *)entry)->group != group)
        entry = entry->next;
    return (use *)entry;
}

static bool apart(lw_error *error, const lw_group *group, int size, const use *other)
{
    if (other->group->channel != group->channel ||
        !lw_same_context(other->group->context, group->context))
        return true;
    int common = -1;
    for (int rank = 0; rank < size; rank++) {
        const int address = lw_index_address(&group->index, rank);
        if (lw_index_rank(&other->group->index, other->size, address) == MPI_UNDEFINED)
            continue;
        if (common >= 0)
            return LW_FAIL(error, MPI_ERR_OTHER,
                           "LWGRP_CHECK: two groups with id %d are in use at once, and overlap in "
                           "addresses %d and %d; give them different ids",
                           lw_number_of_channel(group->channel), common, address);
        common = address;
    }
    return true;
}

static use *add(lw_error *error, const lw_group *group, int size)
{
    lw_queued **queue = lw_queue_of(&uses, key_of(group));
    for (const lw_queued *other = *queue; other; other = other->next)
        if (!apart(error, group, size, (const use *)other))
            return NULL;
    use *added = lw_malloc(error, sizeof *added);
    if (added) {
        *added = (use){.group = group, .size = size};
        lw_enqueue(&uses, queue, key_of(group), &added->entry);
    }
    return added;
}

bool lw_begin_use_of_id(lw_error *error, const lw_group *group, int size)
{
    /* A lone member overlaps nothing. */
    if (!has_id(group) || size < 2)
        return true;
    lw_lock(&mutex);
    use *found = find(group);
    if (!found)
        found = add(error, group, size);
    if (found)
        found->tasks++;
    lw_unlock(&mutex);
    return found;
}

void lw_end_use_of_id(const lw_group *group)
{
    if (!has_id(group))
        return;
    lw_lock(&mutex);
    use *found = find(group);
    if (found && --found->tasks == 0) {
        lw_remove_entry(&uses, &found->entry);
        free(found);
    }
    lw_unlock(&mutex);
}
