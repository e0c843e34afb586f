/* The public functions that make chains and rings without splitting one. */
#include "ring/ring.h"

int lwgrp_chain_set_null(lwgrp_chain *out)
{
    if (out)
        *out = lw_null_chain();
    return LWGRP_SUCCESS;
}

int lwgrp_ring_set_null(lwgrp_ring *out)
{
    return lwgrp_chain_set_null(out);
}

int lwgrp_chain_free(lwgrp_chain *chain)
{
    return lwgrp_chain_set_null(chain);
}

int lwgrp_ring_free(lwgrp_ring *ring)
{
    return lwgrp_chain_set_null(ring);
}

static int copy(const char *function, const lwgrp_chain *in, lwgrp_chain *out)
{
    if (!out) {
        lw_call call;
        lw_open(&call, function);
        call.task.whole.comm = in ? in->comm : MPI_COMM_NULL;
        return lw_close_chain(&call, out);
    }
    *out = in ? *in : lw_null_chain();
    return LWGRP_SUCCESS;
}

int lwgrp_chain_copy(const lwgrp_chain *in, lwgrp_chain *out)
{
    return copy(__func__, in, out);
}

int lwgrp_ring_copy(const lwgrp_ring *in, lwgrp_ring *out)
{
    return copy(__func__, in, out);
}

int lwgrp_chain_build_from_ring(const lwgrp_ring *ring, lwgrp_chain *out)
{
    /* The result is a chain, so the links that join the ends of the ring are not checked. */
    lw_call call;
    return lw_close_chain(
        ring ? lw_on_chain(&call, __func__, ring) : lw_on_ring(&call, __func__, ring), out);
}

int lwgrp_chain_build_from_mpicomm(MPI_Comm comm, lwgrp_chain *out)
{
    lw_call call;
    lw_on_mpicomm(&call, __func__, comm)->task.whole.wraps = false;
    return lw_close_chain(&call, out);
}

int lwgrp_chain_build_from_vals(MPI_Comm comm, int left, int right, int size, int rank,
                                lwgrp_chain *out)
{
    lw_call call;
    if (!lw_live(lw_on_mpicomm(&call, __func__, size == 0 ? MPI_COMM_NULL : comm)))
        return lw_close_chain(&call, out);
    const lwgrp_chain chain = {comm, call.task.whole.self.address, left, right, size, rank};
    if (!lw_check_chain(&call, &chain, false) || !out)
        return lw_close_chain(&call, out);
    *out = chain;
    return LWGRP_SUCCESS;
}

int lwgrp_ring_build_from_chain(const lwgrp_chain *chain, lwgrp_ring *out)
{
    lw_call call;
    if (lw_live(lw_on_chain(&call, __func__, chain)) && lw_given(&call, "out", out))
        lw_join_ends(&call);
    return lw_close_chain(&call, out);
}

int lwgrp_ring_build_from_mpicomm(MPI_Comm comm, lwgrp_ring *out)
{
    lw_call call;
    return lw_close_chain(lw_on_mpicomm(&call, __func__, comm), out);
}

int lwgrp_ring_build_from_list(MPI_Comm comm, int size, const int addresses[], lwgrp_ring *out)
{
    lw_call call;
    return lw_close_chain(lw_on_list(&call, __func__, comm, size, addresses), out);
}
