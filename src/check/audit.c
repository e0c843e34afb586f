#include "check/audit.h"

#include "call/runtime.h"

#include <stdio.h>
#include <stdlib.h>

atomic_long lw_alive[LW_RESOURCES];

/* A range or list with operations in flight. */
typedef struct use {
    struct use *next;
    const lw_group *group;
    int size;
    long operations;
} use;

static use *uses;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static int report(MPI_Comm comm, int key, void *value, void *extra)
{
    static const char *const what[LW_RESOURCES][2] = {
        [LW_GROUPS] = {"group", "lwgrp_comm_free"},
        [LW_LOG_LISTS] = {"log list", "lwgrp_logring_free or lwgrp_logchain_free"},
        [LW_REQUESTS] = {"request", "lwgrp_wait or lwgrp_test"},
    };
    (void)comm;
    (void)key;
    (void)value;
    (void)extra;
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (lw_resource resource = 0; resource < LW_RESOURCES; resource++) {
        const long left = atomic_load(&lw_alive[resource]);
        if (left > 0)
            fprintf(
                stderr,
                "lwgrp: LWGRP_CHECK: process %d has %ld %s%s left at MPI_Finalize; each needs %s\n",
                rank, left, what[resource][0], left == 1 ? "" : "s", what[resource][1]);
    }
    return MPI_SUCCESS;
}

void lw_audit_at_finalize(void)
{
    /* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF. */
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, report, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Comm_free_keyval(&key);
}

static bool has_id(const lw_group *group)
{
    return group && group->channel >= LW_FIRST_ID_CHANNEL && group->channel < LW_FIRST_FREE_CHANNEL;
}

static use **find(const lw_group *group)
{
    use **link = &uses;
    while (*link && (*link)->group != group)
        link = &(*link)->next;
    return link;
}

static bool apart(lw_error *error, const lw_group *group, int size, const use *other)
{
    if (other->group->family != group->family || other->group->channel != group->channel)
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
                           group->channel - LW_FIRST_ID_CHANNEL, common, address);
        common = address;
    }
    return true;
}

static bool enter(lw_error *error, const lw_group *group, int size)
{
    use **link = find(group);
    if (!*link) {
        for (const use *other = uses; other; other = other->next)
            if (!apart(error, group, size, other))
                return false;
        *link = lw_malloc(error, sizeof **link);
        if (!*link)
            return false;
        **link = (use){.group = group, .size = size};
    }
    (*link)->operations++;
    return true;
}

bool lw_audit_enter(lw_error *error, const lw_group *group, int size)
{
    if (!has_id(group))
        return true;
    lw_lock(&mutex);
    const bool entered = enter(error, group, size);
    lw_unlock(&mutex);
    return entered;
}

void lw_audit_leave(const lw_group *group)
{
    lw_lock(&mutex);
    use **link = find(group);
    use *found = *link;
    if (found && --found->operations == 0) {
        *link = found->next;
        free(found);
    }
    lw_unlock(&mutex);
}
