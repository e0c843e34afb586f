#include "team.h"

#include "support.h"

#include <stdlib.h>

const char *const layout_names[LAYOUTS] = {"whole", "split", "apart", "permuted", "indexed"};

static int *shuffled(int size)
{
    int *order = allocate((size_t)size, sizeof *order);
    /* Sattolo's shuffle moves everyone, so that even two members change places. */
    for (int i = 1; i < size; i++) {
        const uint32_t other = draw(UINT32_MAX, (uint32_t)i) % (uint32_t)i;
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

/* An MPI library may finish setting a communicator up in its first collective. */
static MPI_Comm warmed(MPI_Comm comm)
{
    int nothing = 0;
    MPI_Allreduce(MPI_IN_PLACE, &nothing, 1, MPI_INT, MPI_SUM, comm);
    return comm;
}

MPI_Comm communicator_of(MPI_Group members)
{
    MPI_Comm comm;
    MPI_Comm_create(job, members, &comm);
    return warmed(comm);
}

static void permute(struct team *team)
{
    const int address = team->rank;
    team->addresses = shuffled(team->size);
    for (int rank = 0; rank < team->size; rank++)
        if (team->addresses[rank] == address)
            team->rank = rank;
}

static void make_group(struct team *team)
{
    lwgrp_comm root;
    lwgrp_comm_create(team->layout == APART ? job : MPI_COMM_WORLD, &root);
    if (team->layout != WHOLE)
        lwgrp_comm_split(&root, job == MPI_COMM_NULL ? MPI_UNDEFINED : 0, team->rank, &team->group);
    else if (job != MPI_COMM_WORLD)
        lwgrp_comm_range(&root, 0, team->size - 1, 1, 0, &team->group);
    else
        lwgrp_comm_copy(&root, &team->group);
    lwgrp_comm_free(&root);
}

static MPI_Comm matching_communicator(const struct team *team)
{
    if (!team->addresses)
        return warmed(job);
    MPI_Group world, members;
    MPI_Comm_group(job, &world);
    MPI_Group_incl(world, team->size, team->addresses, &members);
    MPI_Comm comm = communicator_of(members);
    MPI_Group_free(&members);
    MPI_Group_free(&world);
    return comm;
}

void team_create(enum layout layout, bool with_peer, struct team *team)
{
    *team = (struct team){.layout = layout, .comm = MPI_COMM_NULL};
    if (job != MPI_COMM_NULL) {
        MPI_Comm_rank(job, &team->rank);
        MPI_Comm_size(job, &team->size);
    }
    if (layout == PERMUTED || layout == INDEXED)
        permute(team);
    make_group(team);
    if (layout == INDEXED)
        lwgrp_comm_index(&team->group);
    if (with_peer && job != MPI_COMM_NULL)
        team->comm = matching_communicator(team);
}

void team_warm_up(const struct team *team)
{
    enum { BYTES = 64 << 10 };
    void *vector = allocate(BYTES, 1);
    lwgrp_comm_bcast(vector, BYTES, MPI_BYTE, 0, &team->group);
    free(vector);
}

void team_free(struct team *team)
{
    if (team->comm != MPI_COMM_NULL && team->comm != job)
        MPI_Comm_free(&team->comm);
    lwgrp_comm_free(&team->group);
    free(team->addresses);
}

int team_address(const struct team *team, int rank)
{
    return team->addresses ? team->addresses[rank] : rank;
}

MPI_Group team_reversed(const struct team *team)
{
    MPI_Group members, reversed;
    int backwards[1][3] = {{team->size - 1, 0, -1}};
    MPI_Comm_group(team->comm, &members);
    MPI_Group_range_incl(members, 1, backwards, &reversed);
    MPI_Group_free(&members);
    return reversed;
}
