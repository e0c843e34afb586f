#include "comm/real_groups.h"

#include "real_mpi.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

communicator *world;
MPI_Group world_members;
int node_size;

int translate_members(MPI_Group from, int count, MPI_Group to, int **ranks)
{
    int *out = calloc(2 * (size_t)count + 1, sizeof *out);
    if (!out)
        return refuse_for_memory();
    int *in = out + count;
    for (int i = 0; i < count; i++)
        in[i] = i;
    const int result = from_mpi(real_Group_translate_ranks(from, count, in, to, out));
    if (result == MPI_SUCCESS)
        *ranks = out;
    else
        free(out);
    return result;
}

int open_space(const lwgrp_comm *group, const char *purpose, uint64_t number, lwgrp_comm *space)
{
    char name[64];
    snprintf(name, sizeof name, "%s %" PRIx64, purpose, number);
    return lwgrp_comm_dup_named(group, name, space);
}

int list_processes(MPI_Group members, int count, lwgrp_comm *list)
{
    int *addresses = NULL;
    list->group = NULL;
    int result = translate_members(members, count, world_members, &addresses);
    if (result == MPI_SUCCESS)
        result = lwgrp_comm_incl(&world->group, count, addresses, 0, list);
    free(addresses);
    return result;
}

int rename_list(lwgrp_comm *list, const char *purpose, uint64_t number)
{
    lwgrp_comm unnamed = *list;
    const int result = open_space(&unnamed, purpose, number, list);
    lwgrp_comm_free(&unnamed);
    return result;
}

static int make_list(communicator *comm)
{
    real_record *real = comm->real;
    if (comm->is_like_world)
        return open_space(&world->group, "real", real->name, &real->list);
    MPI_Group members = MPI_GROUP_NULL;
    real_Comm_group(comm->handle, &members);
    const int result = list_processes(members, size_of(comm), &real->list);
    real_Group_free(&members);
    return result == MPI_SUCCESS ? rename_list(&real->list, "real", real->name) : result;
}

/* Threads may be in MPI_Comm_create_group on one communicator at once. */
int find_list(communicator *comm, const lwgrp_comm **list)
{
    static pthread_mutex_t making = PTHREAD_MUTEX_INITIALIZER;
    *list = comm->real ? &comm->real->list : &comm->group;
    if (!comm->real)
        return MPI_SUCCESS;
    lock(&making);
    const int result = comm->real->list.group ? MPI_SUCCESS : make_list(comm);
    unlock(&making);
    return result;
}

int open_space_once(communicator *comm, const char *purpose, lwgrp_comm *space)
{
    const lwgrp_comm *list = NULL;
    if (space->group)
        return MPI_SUCCESS;
    const int result = find_list(comm, &list);
    return result == MPI_SUCCESS ? open_space(list, purpose, 0, space) : result;
}

int find_nonblocking(communicator *comm, const lwgrp_comm **space)
{
    communicator_extras *extras = NULL;
    const int result = find_extras(comm, &extras);
    if (result != MPI_SUCCESS)
        return result;
    *space = &extras->nonblocking;
    return open_space_once(comm, "nonblocking", &extras->nonblocking);
}

/* A true duplicate has channels of its own, which make its collectives and its children quicker. */
int make_group_of_real(communicator *comm)
{
    const lwgrp_comm *list = NULL;
    const int result = find_list(comm, &list);
    comm->collectives_before_index = COLLECTIVES_BEFORE_INDEX;
    return result == MPI_SUCCESS ? lwgrp_comm_dup(list, &comm->group) : result;
}

static int count_members_on_node(const lwgrp_comm *group)
{
    int count = 0;
    for (int rank = 0; rank < group->ring.group_size; rank++) {
        int flag = 0;
        lwgrp_comm_shares_memory(group, rank, &flag);
        count += flag;
    }
    return count;
}

/* A member that guessed would not agree with the others, so a lack of memory stops the job. */
placement find_placement(communicator *comm)
{
    const lwgrp_comm *list = NULL;
    if (size_of(comm) == 1 || size_of(comm) > node_size)
        return comm->real->place = size_of(comm) == 1 ? ALONE : ON_NETWORK;
    if (node_size == size_of(world))
        return comm->real->place = ON_NODE;
    if (find_list(comm, &list) != MPI_SUCCESS)
        stop_job("a collective", MPI_ERR_NO_MEM);
    return comm->real->place = count_members_on_node(list) == size_of(comm) ? ON_NODE : ON_NETWORK;
}

int make_group_of_world(MPI_Comm all)
{
    real_Comm_group(MPI_COMM_WORLD, &world_members);
    const int result = lwgrp_comm_create(all, &world->group);
    if (result != MPI_SUCCESS)
        return result;
    record_errors_on(&world->group);
    node_size = count_members_on_node(&world->group);
    return MPI_SUCCESS;
}
