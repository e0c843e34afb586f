#include "comm/members.h"

#include "base/references.h"
#include "comm/errhandlers.h"
#include "real_mpi.h"

#include <stdlib.h>

int check_rank(const communicator *comm, const char *name, int rank)
{
    if (rank >= 0 && rank < size_of(comm))
        return MPI_SUCCESS;
    return REFUSE(MPI_ERR_RANK, "%s is %d, but the communicator's ranks are 0 to %d", name, rank,
                  size_of(comm) - 1);
}

int make_mpi_group(const lwgrp_comm *members, MPI_Group *group)
{
    const int size = members->ring.group_size;
    int *addresses = malloc((size_t)size * sizeof *addresses);
    if (!addresses)
        return refuse_for_memory();
    for (int rank = 0; rank < size; rank++)
        lwgrp_comm_address(members, rank, &addresses[rank]);
    const int result = from_mpi(real_Group_incl(world_members, size, addresses, group));
    free(addresses);
    return result;
}

/* Give the group that the communicator keeps. If it has none, it keeps `made`, which may be null.
 */
static MPI_Group kept_group(communicator *comm, MPI_Group made)
{
    lock(&communicator_mutex);
    communicator_extras *extras = extras_of(comm);
    if (extras && extras->members == MPI_GROUP_NULL)
        extras->members = made;
    MPI_Group kept = extras ? extras->members : MPI_GROUP_NULL;
    unlock(&communicator_mutex);
    return kept;
}

/* MPI takes O(P) time to make a group, and programs ask again and again. */
int light_comm_group(communicator *comm, MPI_Group *group)
{
    if (comm->is_like_world)
        return from_mpi(real_Comm_group(MPI_COMM_WORLD, group));
    *group = kept_group(comm, MPI_GROUP_NULL);
    if (*group != MPI_GROUP_NULL)
        return hold_group(*group);
    const int result = make_mpi_group(&comm->group, group);
    /* If another thread has been quicker, this group is just the caller's. */
    return result == MPI_SUCCESS && kept_group(comm, *group) == *group ? hold_group(*group)
                                                                       : result;
}

static int compare_with(communicator *light, MPI_Comm other, int *answer)
{
    int is_inter = 0;
    if (other == MPI_COMM_NULL)
        return REFUSE(MPI_ERR_COMM, "one of the communicators is MPI_COMM_NULL");
    if (!is_light_comm(other))
        real_Comm_test_inter(other, &is_inter);
    if (other == light->handle || is_inter) {
        *answer = is_inter ? MPI_UNEQUAL : MPI_IDENT;
        return MPI_SUCCESS;
    }

    MPI_Group groups[2];
    int result = light_comm_group(light, &groups[0]);
    if (result != MPI_SUCCESS)
        return result;
    result = is_light_comm(other) ? light_comm_group(find_light(other), &groups[1])
                                  : from_mpi(real_Comm_group(other, &groups[1]));
    if (result == MPI_SUCCESS) {
        real_Group_compare(groups[0], groups[1], answer);
        *answer = *answer == MPI_IDENT ? MPI_CONGRUENT : *answer;
        release_group(&groups[1]);
    }
    release_group(&groups[0]);
    return result;
}

int compare_communicators(const char *function, MPI_Comm first, MPI_Comm second, int *answer)
{
    MPI_Comm other = is_light_comm(first) ? second : first;
    communicator *light = find_light(is_light_comm(first) ? first : second);
    if (!light || (is_light_comm(other) && !find_light(other)))
        return raise_for_freed(function);
    return conclude(light, function,
                    answer ? compare_with(light, other, answer) : refuse_null("result"));
}
