#include "coll/gather/gather.h"
#include "coll/alltoall/sizes.h"
#include "entry/collectives.h"
#include "levels/collectives.h"
#include "logring/logring.h"

#include <lwgrp/algorithms.h>

static lw_phase *begin_regular(lw_task *task, void *args)
{
    const lw_gather_args *a = args;
    const size_t block = lw_bytes(&a->own);
    if (block == 0)
        return NULL;
    /* With longer blocks the root's link sets the time. A gather gets there sooner, since that link
     * is idle while the nodes collect their blocks. */
    if (lw_tries_nodes(task, a->algorithm, 0) &&
        block <= lw_limit(LW_RELAYED_MOST) / (a->gathers ? 8 : 1))
        return lw_gather_or_scatter_by_levels(task, a);
    return lw_gather_or_scatter_flat(task, a, a->algorithm);
}

static lw_phase *begin_varied(lw_task *task, void *args)
{
    const lw_gather_args *a = args;
    lw_phase *phase = lw_tries_nodes(task, a->algorithm, 0)
                          ? lw_gather_or_scatter_through_leaders(task, a)
                          : lw_gather_or_scatter_direct(task, a);
    if (!lw_checking)
        return phase;
    const lw_block_sizes one = {.only = a->root, .bytes = lw_bytes(&a->own)};
    const lw_block_sizes many = {.layout = task->view->rank == a->root ? &a->all : NULL};
    return lw_sequence(
        task, lw_compare_sizes(task, a->gathers ? one : many, a->gathers ? many : one), phase);
}

/* A member's own block, as it was given. */
typedef struct {
    bool gathers;
    int root;
    void *buf;
    MPI_Count count;
} part;

static bool check_own(lw_call *call, const part *own, const lw_layout *all)
{
    const char *name = own->gathers ? "sendcount" : "recvcount";
    return lw_check_count(call, all->varied ? name : "count", own->count, 1, &all->type) &&
           lw_check_bytes(call, own->gathers ? "send" : "recv", own->buf,
                          (size_t)own->count * all->type.size, all->type.true_lb);
}

static bool check_on_root(lw_call *call, part *own, lw_layout *all)
{
    static const lw_names names[] = {{"send", "sendcounts", "displs", NULL},
                                     {"recv", "recvcounts", "displs", NULL}};
    if (!lw_check_layout(call, all, &names[own->gathers], NULL))
        return false;
    const MPI_Count listed = lw_block_count(all, own->root);
    if (own->buf == MPI_IN_PLACE) {
        own->buf = lw_block_of(&call->task.error, all, own->root).buf;
        own->count = listed;
        return true;
    }
    const bool fits = own->gathers ? own->count <= listed : own->count >= listed;
    return check_own(call, own, all) &&
           (fits || all->type.size == 0 ||
            LW_REFUSE(call, MPI_ERR_TRUNCATE, "the root's %s is %lld, but %s[%d] is %lld",
                      own->gathers ? "sendcount" : "recvcount", (long long)own->count,
                      names[own->gathers].counts, own->root, (long long)listed));
}

static int rooted(lw_call *call, lw_kind kind, part *own, lw_layout *all, MPI_Datatype type,
                  lw_algorithm named)
{
    const bool in_place = own->buf == MPI_IN_PLACE;
    const bool is_root = call->task.whole.rank == own->root;
    if (in_place || own->count == 0)
        type = is_root ? lw_type_for_layout(call, all, type) : lw_type_for_count(0, type);
    if (!lw_live(call) || !lw_check_root(call, own->root) ||
        !lw_check_type(call, type, &all->type) ||
        !(is_root ? check_on_root(call, own, all) : check_own(call, own, all)))
        return lw_close(call);
    const lw_call_signature signature = {.call = lw_kind_name(kind),
                                         .algorithm = lw_wanted(kind, named),
                                         .root = own->root,
                                         .bytes =
                                             all->varied ? 0 : (size_t)own->count * all->type.size};
    lw_gather_args a = {.gathers = own->gathers,
                        .root = own->root,
                        .all = *all,
                        .own = {own->buf, own->count, all->type},
                        .in_place = in_place,
                        .algorithm = signature.algorithm,
                        .takes_less = all->varied};
    lw_launch(call, &signature, all->varied ? begin_varied : begin_regular, &a, sizeof a);
    return lw_close(call);
}

int lw_gather(lw_call *call, const void *send, MPI_Count count, lw_layout *recv, MPI_Datatype type,
              int root, lw_algorithm named)
{
    return rooted(call, recv->varied ? LW_GATHERV : LW_GATHER,
                  &(part){true, root, (void *)send, count}, recv, type, named);
}

int lw_scatter(lw_call *call, lw_layout *send, void *recv, MPI_Count count, MPI_Datatype type,
               int root)
{
    return rooted(call, send->varied ? LW_SCATTERV : LW_SCATTER, &(part){false, root, recv, count},
                  send, type, LW_AUTO);
}

int lwgrp_logring_gather(const void *send, void *recv, MPI_Count count, MPI_Datatype type, int root,
                         const lwgrp_ring *ring, const lwgrp_logring *logring)
{
    lw_call call;
    return lw_gather(lw_on_logring(&call, __func__, ring, logring), send, count,
                     LW_REGULAR(recv, count), type, root, LW_AUTO);
}

int lwgrp_logring_gather_brucks(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                                int root, const lwgrp_ring *ring, const lwgrp_logring *logring)
{
    lw_call call;
    return lw_gather(lw_on_logring(&call, __func__, ring, logring), send, count,
                     LW_REGULAR(recv, count), type, root, LW_BINOMIAL);
}

int lwgrp_logring_scatter(const void *send, void *recv, MPI_Count count, MPI_Datatype type,
                          int root, const lwgrp_ring *ring, const lwgrp_logring *logring)
{
    lw_call call;
    return lw_scatter(lw_on_logring(&call, __func__, ring, logring), LW_REGULAR(send, count), recv,
                      count, type, root);
}

int lwgrp_logring_gatherv(const void *send, MPI_Count sendcount, void *recv, const int recvcounts[],
                          const int displs[], MPI_Datatype type, int root, const lwgrp_ring *ring,
                          const lwgrp_logring *logring)
{
    lw_call call;
    return lw_gather(lw_on_logring(&call, __func__, ring, logring), send, sendcount,
                     LW_VARIED(recv, lw_ints(recvcounts, displs)), type, root, LW_AUTO);
}

int lwgrp_logring_scatterv(const void *send, const int sendcounts[], const int displs[], void *recv,
                           MPI_Count recvcount, MPI_Datatype type, int root, const lwgrp_ring *ring,
                           const lwgrp_logring *logring)
{
    lw_call call;
    return lw_scatter(lw_on_logring(&call, __func__, ring, logring),
                      LW_VARIED(send, lw_ints(sendcounts, displs)), recv, recvcount, type, root);
}
