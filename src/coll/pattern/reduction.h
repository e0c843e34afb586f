/* What reduce, allreduce and the scans share: one vector from each member, folded element-wise.
 *
 * Their algorithms see packed data. This module packs it, cuts long vectors into slabs so that
 * scratch memory stays bounded, and runs a double exscan's two directions side by side.
 */
#ifndef LW_COLL_PATTERN_REDUCTION_H
#define LW_COLL_PATTERN_REDUCTION_H

#include "call/arguments.h"
#include "sched/message.h"

/* Into how many slabs to cut a vector. An algorithm takes at most four times a slab's size in
 * scratch memory, so four are enough. */
static inline int lw_slabs(size_t bytes)
{
    const size_t slabs = bytes <= lw_limit(LW_SLAB) ? 1 : (bytes - 1) / lw_limit(LW_SLAB) + 1;
    return slabs < 4 ? (int)slabs : 4;
}

typedef struct {
    const char *in;
    char *out; /* may be `in`; NULL on a member that gets no result */
    size_t bytes;
    const lw_fold *fold;
    int root;       /* of a reduce */
    lw_side from;   /* where a scan's operands come from */
    bool inclusive; /* false in an exclusive scan */
} lw_reduce_args;

/* The group has at least two members, and the vector at least one element. The arguments stay in
 * place until the phase ends. */
typedef lw_phase *lw_reduce_algorithm(lw_task *task, const lw_reduce_args *vector);

/* Run an algorithm on a copy of its arguments. The group may have one member, and the vector may be
 * empty. */
lw_phase *lw_reduce_with(lw_task *task, lw_reduce_algorithm *algorithm,
                         const lw_reduce_args *vector);

typedef struct {
    lw_fold fold;
    MPI_Count count;
    lw_reduce_algorithm *algorithm;
    int vectors;
    bool takes_both;          /* the algorithm runs once, on the array of two vectors */
    lw_reduce_args vector[2]; /* with the caller's buffers, either of which may be MPI_BOTTOM */
    bool receives[2];
} lw_reduction;

/* Check the arguments that all reductions have, and fill in the signature. */
static inline bool lw_check_reduction(lw_call *call, lw_reduction *r, MPI_Count count,
                                      MPI_Datatype type, MPI_Op op, lw_call_signature *signature)
{
    if (!lw_live(call) || !lw_check_fold(call, type, op, &r->fold, signature) ||
        !lw_check_count(call, "count", count, 1, &r->fold.type))
        return false;
    r->count = count;
    r->vectors = 0;
    r->takes_both = false;
    signature->bytes = (size_t)count * r->fold.type.size;
    return true;
}

/* One vector's buffers, and their names. An in-place `send` is read from `home`. */
typedef struct {
    const void *send;
    void *recv;
    bool receives;
    const void *home;
    const char *send_name, *recv_name, *home_name;
} lw_reduce_buffers;

static inline lw_reduce_buffers lw_send_and_recv(const void *send, void *recv, bool receives)
{
    return (lw_reduce_buffers){send, recv, receives, recv, "send", "recv", "recv"};
}

/* Check the buffers and add their vector, which has the other fields of `vector`. */
static inline bool lw_add_vector(lw_call *call, lw_reduction *r, lw_reduce_buffers buffers,
                                 lw_reduce_args vector)
{
    const bool in_place = buffers.send == MPI_IN_PLACE;
    const size_t bytes = (size_t)r->count * r->fold.type.size;
    const MPI_Aint true_lb = r->fold.type.true_lb;
    vector.in = in_place ? buffers.home : buffers.send;
    vector.out = buffers.receives ? buffers.recv : NULL;
    r->receives[r->vectors] = buffers.receives;
    r->vector[r->vectors++] = vector;
    return lw_check_bytes(call, in_place ? buffers.home_name : buffers.send_name, vector.in, bytes,
                          true_lb) &&
           (!buffers.receives ||
            lw_check_bytes(call, buffers.recv_name, vector.out, bytes, true_lb));
}

lw_begin lw_begin_reduction;

static inline void lw_launch_reduction(lw_call *call, const lw_call_signature *signature,
                                       lw_reduction *r)
{
    lw_launch(call, signature, lw_begin_reduction, r, sizeof *r);
}

#endif
