#include "coll/gather/gather.h"
#include "coll/alltoall/sizes.h"
#include "entry/collectives.h"
#include "levels/collectives.h"

/* MPI's libraries let the root send less than its block, or have room for more. */
static void settle_own_block(lw_task *task, lw_gather_args *a)
{
    const lw_data block = lw_block_of(&task->error, &a->all, a->root);
    lw_copy_into_room(task, a->gathers ? &block : &a->own, a->gathers ? &a->own : &block);
    a->own = block;
    a->in_place = true;
}

static lw_phase *begin_regular(lw_task *task, void *args)
{
    lw_gather_args *a = args;
    if (task->view->rank == a->root && lw_bytes(&a->own) != (size_t)a->all.count * a->all.type.size)
        settle_own_block(task, a);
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

static bool check_own(lw_call *call, const lw_gather_args *a)
{
    const char *name = a->gathers ? "sendcount" : "recvcount";
    return lw_check_count(call, a->all.varied ? name : "count", a->own.count, 1, &a->own.type) &&
           lw_check_bytes(call, a->gathers ? "send" : "recv", a->own.buf, lw_bytes(&a->own),
                          a->own.type.true_lb);
}

static bool check_on_root(lw_call *call, lw_gather_args *a, MPI_Datatype own_type,
                          MPI_Datatype all_type)
{
    static const lw_names names[] = {{"send", "sendcounts", "displs", NULL},
                                     {"recv", "recvcounts", "displs", NULL}};
    all_type = lw_type_for_layout(call, &a->all, all_type);
    if (!lw_check_type(call, all_type, &a->all.type) ||
        !lw_check_layout(call, &a->all, &names[a->gathers], NULL))
        return false;
    if (a->in_place) {
        a->own = lw_block_of(&call->task.error, &a->all, a->root);
        return true;
    }
    if (!lw_check_second_type(call, own_type, &a->own.type, all_type, &a->all.type) ||
        !check_own(call, a))
        return false;
    const MPI_Count listed = lw_block_count(&a->all, a->root);
    const size_t bytes = (size_t)listed * a->all.type.size;
    return (a->gathers ? lw_bytes(&a->own) <= bytes : lw_bytes(&a->own) >= bytes) ||
           LW_REFUSE(call, MPI_ERR_TRUNCATE,
                     "the root's %s is %lld, or %zu bytes, but %s[%d] is %lld, or %zu",
                     a->gathers ? "sendcount" : "recvcount", (long long)a->own.count,
                     lw_bytes(&a->own), names[a->gathers].counts, a->root, (long long)listed,
                     bytes);
}

static bool check_elsewhere(lw_call *call, lw_gather_args *a, MPI_Datatype own_type)
{
    if (!lw_check_type(call, own_type, &a->own.type))
        return false;
    a->all.type = a->own.type;
    return check_own(call, a);
}

/* `a` has the direction, the root, and the buffers with their counts. */
static int rooted(lw_call *call, lw_kind kind, lw_gather_args *a, MPI_Datatype own_type,
                  MPI_Datatype all_type, lw_algorithm named)
{
    const bool is_root = call->task.whole.rank == a->root;
    own_type = lw_type_for_count(a->own.count, own_type);
    a->in_place = a->own.buf == MPI_IN_PLACE;
    a->takes_less = a->all.varied;
    if (!lw_live(call) || !lw_check_root(call, a->root) ||
        !(is_root ? check_on_root(call, a, own_type, all_type)
                  : check_elsewhere(call, a, own_type)))
        return lw_close(call);
    const size_t block = is_root ? (size_t)a->all.count * a->all.type.size : lw_bytes(&a->own);
    const lw_call_signature signature = {.call = lw_kind_name(kind),
                                         .algorithm = a->algorithm = lw_wanted(kind, named),
                                         .root = a->root,
                                         .bytes = a->all.varied ? 0 : block};
    lw_launch(call, &signature, a->all.varied ? begin_varied : begin_regular, a, sizeof *a);
    return lw_close(call);
}

int lw_gather(lw_call *call, const void *send, MPI_Count count, lw_layout *recv, lw_types types,
              int root, lw_algorithm named)
{
    lw_gather_args a = {
        .gathers = true, .root = root, .all = *recv, .own = {.buf = (void *)send, .count = count}};
    return rooted(call, recv->varied ? LW_GATHERV : LW_GATHER, &a, types.send, types.recv, named);
}

int lw_scatter(lw_call *call, lw_layout *send, void *recv, MPI_Count count, lw_types types,
               int root)
{
    lw_gather_args a = {.root = root, .all = *send, .own = {.buf = recv, .count = count}};
    return rooted(call, send->varied ? LW_SCATTERV : LW_SCATTER, &a, types.recv, types.send,
                  LW_AUTO);
}
