/* Gathers, scatters and allgathers.
 *
 * MPI gives a member two datatypes, and lwgrp takes one. A member that uses both has a single block
 * of the one, and a buffer with all blocks of the other. If the two differ, the layer copies the
 * member's own block, and lwgrp is told that it is in place.
 */
#include "collective/collective.h"

typedef enum { INTO_ALL, OUT_OF_ALL } direction;

static int copy_own_block(const blocks *single, const blocks *all, int rank, direction way)
{
    const typed_data own = data_at(single->buf, single->count, single->type);
    typed_data place;
    const int result = find_block(all, rank, &place);
    if (result != MPI_SUCCESS)
        return result;
    return way == INTO_ALL ? copy_data(place, own) : copy_data(own, place);
}

/* Gives what lwgrp is to take as the buffer of the single block. */
static inline int settle_own_block(const collective_run *run, const blocks *single,
                                   const blocks *all, direction way, void **buf)
{
    const int rank = rank_in(run->comm);
    *buf = single->buf;
    /* lwgrp reports a misplaced MPI_IN_PLACE and a missing array. */
    if (single->buf == MPI_IN_PLACE || all->buf == MPI_IN_PLACE ||
        (all->shape != EQUAL_BLOCKS && (!all->counts || !all->displs)) ||
        (single->type == all->type && single->count == count_of_block(all, rank)))
        return MPI_SUCCESS;
    *buf = MPI_IN_PLACE;
    return copy_own_block(single, all, rank, way);
}

/* What a member passes to lwgrp in a call with a root. */
typedef struct {
    int result;
    void *single_buf;
    const blocks *described; /* the side whose count and datatype it gives */
} rooted;

static inline rooted prepare(const collective *call, const collective_run *run, direction way)
{
    const blocks *single = way == INTO_ALL ? &call->send : &call->recv;
    const blocks *all = way == INTO_ALL ? &call->recv : &call->send;
    if (rank_in(run->comm) != call->root)
        return (rooted){MPI_SUCCESS, single->buf, single};
    rooted root = {.described = all};
    root.result = settle_own_block(run, single, all, way, &root.single_buf);
    return root;
}

static int gather(const collective *call, collective_run *run)
{
    const rooted r = prepare(call, run, INTO_ALL);
    if (r.result != MPI_SUCCESS)
        return r.result;
    return LAUNCH(run, gather, r.single_buf, call->recv.buf, r.described->count, r.described->type,
                  call->root);
}

static int scatter(const collective *call, collective_run *run)
{
    const rooted r = prepare(call, run, OUT_OF_ALL);
    if (r.result != MPI_SUCCESS)
        return r.result;
    return LAUNCH(run, scatter, call->send.buf, r.single_buf, r.described->count, r.described->type,
                  call->root);
}

static int gatherv(const collective *call, collective_run *run)
{
    const rooted r = prepare(call, run, INTO_ALL);
    if (r.result != MPI_SUCCESS)
        return r.result;
    const blocks *all = &call->recv;
    return LAUNCH_BY_WIDTH(run, all, gatherv, r.single_buf, call->send.count, all->buf, all->counts,
                           all->displs, r.described->type, call->root);
}

static int scatterv(const collective *call, collective_run *run)
{
    const rooted r = prepare(call, run, OUT_OF_ALL);
    if (r.result != MPI_SUCCESS)
        return r.result;
    const blocks *all = &call->send;
    return LAUNCH_BY_WIDTH(run, all, scatterv, all->buf, all->counts, all->displs, r.single_buf,
                           call->recv.count, r.described->type, call->root);
}

static int allgather(const collective *call, collective_run *run)
{
    const blocks *all = &call->recv;
    void *send = NULL;
    const int result = settle_own_block(run, &call->send, all, INTO_ALL, &send);
    if (result != MPI_SUCCESS)
        return result;
    if (all->shape == EQUAL_BLOCKS)
        return LAUNCH(run, allgather, send, all->buf, all->count, all->type);
    return LAUNCH_BY_WIDTH(run, all, allgatherv, send, all->buf, all->counts, all->displs,
                           all->type);
}

const collective_kind gather_kind = {.launch = gather, .flow = TO_THE_ROOT};
const collective_kind gatherv_kind = {.launch = gatherv, .flow = TO_THE_ROOT};
const collective_kind scatter_kind = {.launch = scatter, .flow = FROM_THE_ROOT};
const collective_kind scatterv_kind = {.launch = scatterv, .flow = FROM_THE_ROOT};
const collective_kind allgather_kind = {.launch = allgather};
