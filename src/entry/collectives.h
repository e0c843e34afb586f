/* The collectives, on a call that is open on any kind of group.
 *
 * Each checks its arguments, picks an algorithm unless one is named, launches it, and closes the
 * call. A layout argument has no type yet, and is given it.
 */
#ifndef LW_ENTRY_COLLECTIVES_H
#define LW_ENTRY_COLLECTIVES_H

#include "coll/pattern/layout.h"

typedef struct {
    MPI_Datatype send, recv;
} lw_types;

static inline lw_types lw_one_type(MPI_Datatype type)
{
    return (lw_types){type, type};
}

int lw_barrier(lw_call *call, lw_algorithm named);
int lw_bcast(lw_call *call, void *buf, MPI_Count count, MPI_Datatype type, int root,
             lw_algorithm named);
int lw_reduce(lw_call *call, const void *send, void *recv, MPI_Count count, MPI_Datatype type,
              MPI_Op op, int root, lw_algorithm named);
int lw_allreduce(lw_call *call, const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                 MPI_Op op, lw_algorithm named);
int lw_scan(lw_call *call, const void *send, void *recv, MPI_Count count, MPI_Datatype type,
            MPI_Op op, lw_algorithm named);
int lw_exscan(lw_call *call, const void *send, void *recv, MPI_Count count, MPI_Datatype type,
              MPI_Op op, lw_algorithm named);
int lw_double_exscan(lw_call *call, const void *sendleft, void *recvright, const void *sendright,
                     void *recvleft, MPI_Count count, MPI_Datatype type, MPI_Op op,
                     lw_algorithm named);

/* These serve the regular and the varied form. */
int lw_reduce_scatter(lw_call *call, lw_layout *send, void *recv, MPI_Datatype type, MPI_Op op,
                      lw_algorithm named);
int lw_gather(lw_call *call, const void *send, MPI_Count count, lw_layout *recv, lw_types types,
              int root, lw_algorithm named);
int lw_scatter(lw_call *call, lw_layout *send, void *recv, MPI_Count count, lw_types types,
               int root);
int lw_alltoall(lw_call *call, lw_layout *send, lw_layout *recv, lw_types types,
                lw_algorithm named);

/* `count` is NULL if `send` has the count of the caller's block in `recv`. */
int lw_allgather_from(lw_call *call, const void *send, const MPI_Count *count, lw_layout *recv,
                      lw_types types, lw_algorithm named);

static inline int lw_allgather(lw_call *call, const void *send, lw_layout *recv, MPI_Datatype type,
                               lw_algorithm named)
{
    return lw_allgather_from(call, send, NULL, recv, lw_one_type(type), named);
}

int lw_alltoallw(lw_call *call, lw_layout *send, const MPI_Datatype sendtypes[], lw_layout *recv,
                 const MPI_Datatype recvtypes[]);

#endif
