#include "logring/logring.h"

#include "base/leaks.h"
#include "ring/link.h"

#include <stdlib.h>

static int no_neighbour = MPI_PROC_NULL;

static lw_call *attach(lw_call *call, const char *name, const lwgrp_logchain *lists)
{
    lw_view *view = &call->task.whole;
    if (!lw_live(call))
        return call;
    if (!lists) {
        lw_record(&call->task.error, MPI_ERR_COMM, "%s is NULL", name);
    } else if (lists->left_size <= lw_depth(view, LW_LEFT) ||
               lists->right_size <= lw_depth(view, LW_RIGHT)) {
        lw_record(&call->task.error, MPI_ERR_ARG,
                  "%s has lists of %d and %d entries, too few for rank %d of %d", name,
                  lists->left_size, lists->right_size, view->rank, view->size);
    } else {
        view->place = NULL;
        view->addresses[LW_LEFT] = lists->left_list;
        view->addresses[LW_RIGHT] = lists->right_list;
    }
    return call;
}

lw_call *lw_on_logchain(lw_call *call, const char *function, const lwgrp_chain *chain,
                        const lwgrp_logchain *logchain)
{
    return attach(lw_on_chain(call, function, chain), "logchain", logchain);
}

lw_call *lw_on_logring(lw_call *call, const char *function, const lwgrp_ring *ring,
                       const lwgrp_logring *logring)
{
    return attach(lw_on_ring(call, function, ring), "logring", logring);
}

lwgrp_logring lw_null_lists(void)
{
    return (lwgrp_logring){1, 1, &no_neighbour, &no_neighbour};
}

lwgrp_logring lw_lists_of(lw_error *error, const lw_view *view)
{
    if (error->code != LWGRP_SUCCESS || view->size == 0)
        return lw_null_lists();
    const int sizes[2] = {lw_depth(view, LW_LEFT) + 1, lw_depth(view, LW_RIGHT) + 1};
    int *cells = lw_malloc(error, (size_t)(sizes[LW_LEFT] + sizes[LW_RIGHT]) * sizeof *cells);
    if (!cells)
        return lw_null_lists();
    int *lists[2] = {cells, cells + sizes[LW_LEFT]};
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++) {
        for (int scale = 0; scale < sizes[side] - 1; scale++)
            lists[side][scale] = lw_neighbour(view, side, scale).address;
        lists[side][sizes[side] - 1] = MPI_PROC_NULL;
    }
    lw_count_alive(LW_LOG_LISTS, 1);
    return (lwgrp_logring){sizes[LW_LEFT], sizes[LW_RIGHT], lists[LW_LEFT], lists[LW_RIGHT]};
}

static int close_lists(lw_call *call, lwgrp_logchain *out)
{
    if (lw_given(call, "out", out))
        *out = lw_lists_of(&call->task.error, &call->task.whole);
    return lw_close(call);
}

static int link_lists(lw_call *call, lwgrp_logchain *out)
{
    lw_given(call, "out", out);
    return close_lists(lw_linked(call), out);
}

int lwgrp_logchain_build_from_chain(const lwgrp_chain *chain, lwgrp_logchain *out)
{
    lw_call call;
    return link_lists(lw_on_chain(&call, __func__, chain), out);
}

int lwgrp_logchain_build_from_logring(const lwgrp_ring *ring, const lwgrp_logring *logring,
                                      lwgrp_logchain *out)
{
    lw_call call;
    lw_on_logring(&call, __func__, ring, logring)->task.whole.wraps = false;
    return close_lists(&call, out);
}

int lwgrp_logchain_build_from_mpicomm(MPI_Comm comm, lwgrp_logchain *out)
{
    lw_call call;
    lw_on_mpicomm(&call, __func__, comm)->task.whole.wraps = false;
    return close_lists(&call, out);
}

int lwgrp_logchain_free(lwgrp_logchain *logchain)
{
    if (!logchain)
        return LWGRP_SUCCESS;
    if (logchain->left_list && logchain->left_list != &no_neighbour) {
        free(logchain->left_list);
        lw_count_alive(LW_LOG_LISTS, -1);
    }
    *logchain = lw_null_lists();
    return LWGRP_SUCCESS;
}

int lwgrp_logring_build_from_ring(const lwgrp_ring *ring, lwgrp_logring *out)
{
    lw_call call;
    return link_lists(lw_on_ring(&call, __func__, ring), out);
}

int lwgrp_logring_build_from_mpicomm(MPI_Comm comm, lwgrp_logring *out)
{
    lw_call call;
    return close_lists(lw_on_mpicomm(&call, __func__, comm), out);
}

int lwgrp_logring_build_from_list(MPI_Comm comm, int size, const int addresses[],
                                  lwgrp_logring *out)
{
    lw_call call;
    return close_lists(lw_on_list(&call, __func__, comm, size, addresses), out);
}

int lwgrp_logring_free(lwgrp_logring *logring)
{
    return lwgrp_logchain_free(logring);
}
