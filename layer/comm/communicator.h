/* What the layer keeps for a light communicator, and for MPI_COMM_WORLD and MPI_COMM_SELF. */
#ifndef LAYER_COMM_COMMUNICATOR_H
#define LAYER_COMM_COMMUNICATOR_H

#include "base/error.h"
#include "base/handles.h"
#include "base/map.h"
#include "comm/topology.h"

/* What few communicators need. */
typedef struct {
    char *name;
    MPI_Info hints;
    MPI_Group members;        /* MPI_GROUP_NULL until the program asks for it */
    lwgrp_comm neighbourhood; /* carries the messages of neighbourhood collectives */
    lwgrp_comm nonblocking;   /* carries the non-blocking collectives */
    uint64_t persistent;      /* how many persistent collectives it has had */
    map partitioned[2];       /* how many sends and receives each partner and tag has had */
    MPI_Count buffer_size;    /* from MPI_Comm_attach_buffer, or NO_BUFFER */
    void *buffer;
} communicator_extras;

enum { NO_BUFFER = -1 };

typedef struct {
    slot slot;
    lwgrp_comm group; /* indexed; an address is a rank of MPI_COMM_WORLD */
    MPI_Comm handle;
    MPI_Errhandler errhandler;
    struct attribute *attributes; /* the newest first */
    topology *topology;
    communicator_extras *extras;
    atomic_int holders;               /* the program's handle, and each request */
    uint8_t collectives_before_index; /* see collective/blocking.c */
    bool is_like_world;               /* it is known to have the world's members, in their order */
} communicator;

extern communicator world, self;
extern slot_table communicators;

/* Guards the error handler, attributes and extras of all communicators. No callback of the
 * program's runs under it. */
extern pthread_mutex_t communicator_mutex;

/* Whether the layer serves the collectives and constructors of this handle. */
static inline bool is_served(MPI_Comm comm)
{
    return is_light_comm(comm) ||
           ((comm == MPI_COMM_WORLD || comm == MPI_COMM_SELF) && serves_caller());
}

/* For a handle that is served. Returns NULL if it has been freed. */
static inline communicator *find_communicator(MPI_Comm comm)
{
    if (!is_light_comm(comm))
        return comm == MPI_COMM_WORLD ? &world : &self;
    return (communicator *)find_slot(&communicators, sizeof(communicator),
                                     number_of_handle((uintptr_t)comm));
}

static inline int rank_in(const communicator *comm)
{
    return comm->group.ring.group_rank;
}

static inline int size_of(const communicator *comm)
{
    return comm->group.ring.group_size;
}

/* A light communicator with one holder, the parent's error handler, and the null group. */
int new_communicator(const communicator *parent, communicator **out);

static inline void hold_communicator(communicator *comm)
{
    add_to(&comm->holders, 1);
}

void destroy_communicator(communicator *comm);

/* Its attributes must be gone before the last release. */
static inline void release_communicator(communicator *comm)
{
    if (add_to(&comm->holders, -1) == 0)
        destroy_communicator(comm);
}

/* Make the extras if there are none. The caller holds the mutex. NULL means no memory. */
communicator_extras *extras_of(communicator *comm);

/* Free the groups that the program has left, after MPI has ended. */
void free_all_groups(void);

/* The predefined handlers live for ever, so a communicator counts no reference to them. */
static inline bool is_predefined_errhandler(MPI_Errhandler errhandler)
{
    return errhandler == MPI_ERRORS_ARE_FATAL || errhandler == MPI_ERRORS_RETURN;
}

#endif
