/* A neighbourhood collective is a receive from each source and a send to each destination.
 *
 * Repeated edges of a graph match in their order. In a periodic dimension of 1 or 2, both
 * neighbours are one process, and what it sends upwards must arrive as the block from below. So in
 * a grid a block's tag is its place at the sender:
 *
 *     sent as block 2d (downwards)   ->  received as block 2d + 1 (from above)
 *     sent as block 2d + 1 (upwards) ->  received as block 2d (from below)
 *
 * A run posts all its messages at its start, so those of successive runs match in order too.
 */
#include "collective/neighbours.h"

int find_neighbourhood(communicator *comm, const lwgrp_comm **group)
{
    communicator_extras *extras = NULL;
    if (!comm->topology)
        return REFUSE(MPI_ERR_TOPOLOGY, "the communicator has no topology");
    const int result = find_extras(comm, &extras);
    if (result != MPI_SUCCESS)
        return result;
    *group = &extras->neighbourhood;
    return open_space_once(comm, "neighbours", &extras->neighbourhood);
}

typedef enum { SAME_BLOCK, OWN_BLOCKS } what_is_sent;

static int post_receives(const lwgrp_blocks *side, const collective_run *run, lwgrp_request whole)
{
    const topology *shape = run->comm->topology;
    int result = MPI_SUCCESS;
    for (int i = 0; i < shape->sources.count && result == MPI_SUCCESS; i++) {
        typed_data block;
        lwgrp_request part;
        result = find_block(side, i, &block);
        if (result == MPI_SUCCESS)
            result = lwgrp_comm_irecv(block.buf, block.count, block.type, shape->sources.ranks[i],
                                      shape->kind == MPI_CART ? i ^ 1 : 0, run->group,
                                      MPI_STATUS_IGNORE, &part);
        if (result == MPI_SUCCESS)
            result = lwgrp_request_add(whole, &part);
    }
    return result;
}

static int post_sends(const lwgrp_blocks *side, what_is_sent what, const collective_run *run,
                      lwgrp_request whole)
{
    const neighbours *targets = &run->comm->topology->destinations;
    const bool is_grid = run->comm->topology->kind == MPI_CART;
    int result = MPI_SUCCESS;
    for (int i = 0; i < targets->count && result == MPI_SUCCESS; i++) {
        typed_data block;
        lwgrp_request part;
        result = find_block(side, what == SAME_BLOCK ? 0 : i, &block);
        if (result == MPI_SUCCESS)
            result = lwgrp_comm_isend(block.buf, block.count, block.type, targets->ranks[i],
                                      is_grid ? i : 0, run->group, &part);
        if (result == MPI_SUCCESS)
            result = lwgrp_request_add(whole, &part);
    }
    return result;
}

static int exchange(const collective *call, what_is_sent what, const collective_run *run)
{
    lwgrp_request whole = LWGRP_REQUEST_NULL;
    if (call->send.buf == MPI_IN_PLACE || call->recv.buf == MPI_IN_PLACE)
        return REFUSE(MPI_ERR_BUFFER, "a neighbourhood collective cannot take MPI_IN_PLACE");
    int result = lwgrp_request_create(NULL, NULL, &whole);
    if (result == MPI_SUCCESS)
        result = post_receives(&call->recv, run, whole);
    if (result == MPI_SUCCESS)
        result = post_sends(&call->send, what, run, whole);
    if (result != MPI_SUCCESS) {
        lwgrp_request_abandon(&whole);
        return result;
    }
    lwgrp_request_close(whole);
    if (!run->request)
        return lwgrp_wait(&whole);
    *run->request = whole;
    return MPI_SUCCESS;
}

static int allgather(const collective *call, const collective_run *run)
{
    return exchange(call, SAME_BLOCK, run);
}

static int alltoall(const collective *call, const collective_run *run)
{
    return exchange(call, OWN_BLOCKS, run);
}

const collective_kind neighbor_allgather_kind = {.launch = allgather, .flow = TO_NEIGHBOURS};
const collective_kind neighbor_alltoall_kind = {.launch = alltoall, .flow = TO_NEIGHBOURS};
