/* The lwgrp groups of real communicators. They are made when they are first needed, since most
 * communicators between nodes never need them. */
#ifndef LAYER_COMM_REAL_GROUPS_H
#define LAYER_COMM_REAL_GROUPS_H

#include "comm/communicator.h"

/* The record of MPI_COMM_WORLD and its MPI group, while the layer is on. */
extern communicator *world;
extern MPI_Group world_members;

/* Collective over `all`, which has the members of MPI_COMM_WORLD. The others descend from this. */
int make_group_of_world(MPI_Comm all);

/* Local: a group of the members that never changes, from which named duplicates are made. */
int find_list(communicator *comm, const lwgrp_comm **list);

/* Local: a named duplicate of a group, which meets no other purpose or number. */
int open_space(const lwgrp_comm *group, const char *purpose, uint64_t number, lwgrp_comm *space);

/* Replace a group by such a duplicate of it. */
int rename_list(lwgrp_comm *list, const char *purpose, uint64_t number);

/* Local: a list of the first `count` processes of an MPI group. All such lists have one id, which
 * serves blocking calls in a job with no threads. */
int list_processes(MPI_Group members, int count, lwgrp_comm *list);

/* Local: a named duplicate of a communicator's members, unless `*space` is such a group already. */
int open_space_once(communicator *comm, const char *purpose, lwgrp_comm *space);

/* Local: the space for the collectives that do not block. */
int find_nonblocking(communicator *comm, const lwgrp_comm **space);

/* Collective and blocking: give a real communicator its group. */
int make_group_of_real(communicator *comm);

static inline int need_group(communicator *comm)
{
    return comm->group.group ? MPI_SUCCESS : make_group_of_real(comm);
}

/* How many processes of the job share memory with this one, itself included. */
extern int node_size;

/* Local, and the same on all members. */
placement find_placement(communicator *comm);

static inline placement placement_of(communicator *comm)
{
    return comm->real->place < PLACEMENTS ? comm->real->place : find_placement(comm);
}

/* The ranks in `to` of the first `count` members of `from`, as an array that the caller frees. A
 * process that is not in `to` gets MPI_UNDEFINED. */
int translate_members(MPI_Group from, int count, MPI_Group to, int **ranks);

#endif
