/* The entry points of the collectives with a datatype for each side. */
#include "comm/comm.h"
#include "entry/collectives.h"

#include <lwgrp/blocks.h>

static inline bool check_shape(lw_call *call, const char *name, const lwgrp_blocks *side,
                               lwgrp_shape least, lwgrp_shape most)
{
    return lw_given(call, name, side) &&
           (side->buf == MPI_IN_PLACE || (side->shape >= least && side->shape <= most) ||
            LW_REFUSE(call, MPI_ERR_ARG, "%s has the shape %d, which this call cannot take there",
                      name, (int)side->shape));
}

static inline lw_call *open_call(lw_call *call, const char *function, const lwgrp_comm *comm,
                                 lwgrp_request *request)
{
    return request ? lw_start_on_comm(call, function, comm, request)
                   : lw_on_comm(call, function, comm);
}

static inline lw_layout *layout_of(const lwgrp_blocks *side, lw_layout *layout)
{
    layout->buf = side->buf;
    layout->count = side->count;
    layout->varied = side->shape != LWGRP_EQUAL_BLOCKS;
    layout->arrays = (lw_arrays){side->counts, side->displs, side->wide_counts, side->wide_displs};
    layout->types = NULL;
    return layout;
}

static inline bool check_one_and_all(lw_call *call, const lwgrp_blocks *one,
                                     const lwgrp_blocks *all, bool one_sends)
{
    return check_shape(call, one_sends ? "send" : "recv", one, LWGRP_EQUAL_BLOCKS,
                       LWGRP_EQUAL_BLOCKS) &&
           check_shape(call, one_sends ? "recv" : "send", all, LWGRP_EQUAL_BLOCKS,
                       LWGRP_VARIED_BLOCKS);
}

int lwgrp_comm_gather_blocks(const lwgrp_blocks *send, const lwgrp_blocks *recv, int root,
                             const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    lw_layout all;
    if (!check_one_and_all(open_call(&call, __func__, comm, request), send, recv, true))
        return lw_close(&call);
    return lw_gather(&call, send->buf, send->count, layout_of(recv, &all),
                     (lw_types){send->type, recv->type}, root, LW_AUTO);
}

int lwgrp_comm_scatter_blocks(const lwgrp_blocks *send, const lwgrp_blocks *recv, int root,
                              const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    lw_layout all;
    if (!check_one_and_all(open_call(&call, __func__, comm, request), recv, send, false))
        return lw_close(&call);
    return lw_scatter(&call, layout_of(send, &all), recv->buf, recv->count,
                      (lw_types){send->type, recv->type}, root);
}

int lwgrp_comm_allgather_blocks(const lwgrp_blocks *send, const lwgrp_blocks *recv,
                                const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    lw_layout all;
    if (!check_one_and_all(open_call(&call, __func__, comm, request), send, recv, true))
        return lw_close(&call);
    return lw_allgather_from(&call, send->buf, &send->count, layout_of(recv, &all),
                             (lw_types){send->type, recv->type}, LW_AUTO);
}

int lwgrp_comm_alltoall_blocks(const lwgrp_blocks *send, const lwgrp_blocks *recv,
                               const lwgrp_comm *comm, lwgrp_request *request)
{
    lw_call call;
    lw_layout out;
    lw_layout in;
    if (!check_shape(open_call(&call, __func__, comm, request), "recv", recv, LWGRP_EQUAL_BLOCKS,
                     LWGRP_TYPED_BLOCKS) ||
        !check_shape(&call, "send", send, recv->shape, recv->shape))
        return lw_close(&call);
    layout_of(send, &out);
    layout_of(recv, &in);
    if (recv->shape != LWGRP_TYPED_BLOCKS)
        return lw_alltoall(&call, &out, &in, (lw_types){send->type, recv->type}, LW_AUTO);
    out.type = in.type = lw_packed(NULL, 0).type;
    return lw_alltoallw(&call, &out, send->types, &in, recv->types);
}
