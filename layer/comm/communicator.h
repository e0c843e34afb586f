/* The record that the layer keeps for a light communicator, and for a real one that may get light
 * children. comm/real.h says which those are. */
#ifndef LAYER_COMM_COMMUNICATOR_H
#define LAYER_COMM_COMMUNICATOR_H

#include "base/error.h"
#include "base/handles.h"
#include "base/settings.h"
#include "comm/topology.h"
#include "util/map.h"

/* What few communicators need. */
typedef struct {
    char *name;
    MPI_Info hints;
    MPI_Group members;        /* MPI_GROUP_NULL until the program asks for it */
    lwgrp_comm nonblocking;   /* carries the collectives that do not block */
    lwgrp_comm neighbourhood; /* carries the messages of neighbourhood collectives */
    uint64_t persistent;      /* how many persistent collectives it has had */
    lw_map *partitioned[2];   /* how many sends and receives each partner and tag has had */
    struct partitioned *first_unnumbered, *last_unnumbered;
    struct stand_in *stand_in; /* or NULL */
    MPI_Count buffer_size;     /* from MPI_Comm_attach_buffer, or NO_BUFFER */
    void *buffer;
} communicator_extras;

enum { NO_BUFFER = -1 };

/* What only the record of a real communicator has. All but `list` and `freeing_thread` are the same
 * on all its members. */
typedef struct {
    uint64_t name;   /* no other communicator of a member has it */
    lwgrp_comm list; /* the members, or the null group until they are needed */
    placement place; /* PLACEMENTS until it is needed */
    bool knows_topology;
    bool is_being_freed;
    pthread_t freeing_thread;
    /* See real/credit.c for these, and real/meeting.c for the last two. */
    int streak; /* of equal verdicts; it is negative for light ones */
    int light_without_vote, real_without_vote, real_idups_left;
    bool is_promised; /* it was made with no vote */
    uint64_t unvoted; /* how many children it has had with no vote */
    int circle;
    bool owes_circle;
} real_record;

typedef struct {
    /* It is indexed, and an address is a rank of MPI_COMM_WORLD. A real communicator gets it in the
     * first blocking collective that needs it. */
    lwgrp_comm group;
    int rank, size;
    MPI_Comm handle;
    MPI_Errhandler errhandler;    /* MPI keeps that of a real communicator */
    struct attribute *attributes; /* the newest first */
    topology *topology;
    communicator_extras *extras;
    real_record *real;                /* NULL in a light communicator */
    atomic_int holders;               /* the program's handle, and each request */
    uint8_t collectives_before_index; /* see collective/blocking.c */
    bool is_like_world;               /* it is known to have the world's members, in their order */
} communicator;

enum { COLLECTIVES_BEFORE_INDEX = 8 };

extern lw_handles communicators;

/* How many light records there are. Every light operation holds one. */
extern atomic_int light_communicators;

/* Guards the error handler, attributes and extras of all communicators. No callback of the
 * program's runs under it. */
extern pthread_mutex_t communicator_mutex;

/* For a light handle. Returns NULL if it has been freed. */
__attribute__((always_inline)) static inline communicator *find_light(MPI_Comm comm)
{
    return lw_find_handle(&communicators, number_of_handle((uintptr_t)comm));
}

static inline int rank_in(const communicator *comm)
{
    return comm->rank;
}

static inline int size_of(const communicator *comm)
{
    return comm->size;
}

/* A light communicator with one holder, the null group, and its parent's rank, size and handler. */
int new_communicator(communicator *parent, communicator **out);

static inline void hold_communicator(communicator *comm)
{
    add_to(&comm->holders, 1);
}

/* Make a light communicator's handle stale. */
void drop_handle_of(const communicator *comm);

void destroy_communicator(communicator *comm);

/* Its attributes must be gone before the last release. */
static inline void release_communicator(communicator *comm)
{
    if (add_to(&comm->holders, -1) == 0)
        destroy_communicator(comm);
}

/* Make the extras if there are none. The caller holds the mutex. NULL means no memory. */
communicator_extras *extras_of(communicator *comm);

/* The same for a caller that does not hold it. */
int find_extras(communicator *comm, communicator_extras **extras);

/* Free a record's groups. MPI may have ended. */
void free_groups_of(communicator *comm);

/* Do that for the light communicators that the program has left, and make their handles invalid. */
void end_light_communicators(void);

/* The predefined handlers live for ever, so a communicator counts no reference to them. */
static inline bool is_predefined_errhandler(MPI_Errhandler errhandler)
{
    return errhandler == MPI_ERRORS_ARE_FATAL || errhandler == MPI_ERRORS_RETURN;
}

/* Give a communicator's handler, with a reference unless it is predefined. */
int share_errhandler(communicator *comm, MPI_Errhandler *errhandler);
void unshare_errhandler(MPI_Errhandler errhandler);

#endif
