#include "coll/alltoall/alltoall.h"
#include "coll/alltoall/sizes.h"
#include "entry/collectives.h"
#include "levels/collectives.h"
#include "ring/link.h"

typedef struct {
    lw_layout send, recv;
    bool in_place;
    lw_algorithm algorithm;
} arguments;

static lw_phase *begin(lw_task *task, void *args)
{
    const arguments *a = args;
    const lw_layout *send = a->in_place ? &a->recv : &a->send;
    if (a->recv.varied) {
        lw_phase *check = lw_checking ? lw_compare_sizes(task, (lw_block_sizes){.layout = send},
                                                         (lw_block_sizes){.layout = &a->recv})
                                      : NULL;
        return lw_sequence(task, check, lw_alltoall_flat(task, send, &a->recv, a->algorithm));
    }
    const size_t block = (size_t)a->recv.count * a->recv.type.size;
    if (block == 0)
        return NULL;
    if (block < lw_limit(LW_ALLTOALL_LONG) &&
        lw_tries_nodes(task, a->algorithm, block * (size_t)task->view->size))
        return lw_alltoall_by_levels(task, send, &a->recv);
    return lw_alltoall_flat(task, send, &a->recv,
                            a->algorithm == LW_AUTO ? lw_choose_alltoall(task->view, block)
                                                    : a->algorithm);
}

static size_t own_bytes(lw_call *call, const lw_layout *layout)
{
    const lw_data block = lw_block_of(&call->task.error, layout, call->task.whole.rank);
    return lw_bytes(&block);
}

static bool check_own_block(lw_call *call, const lw_layout *send, const lw_layout *recv)
{
    const int rank = call->task.whole.rank;
    const size_t sent = own_bytes(call, send);
    const size_t expected = own_bytes(call, recv);
    return sent <= expected ||
           LW_REFUSE(call, MPI_ERR_TRUNCATE,
                     "sendcounts[%d] gives the caller %zu bytes, but recvcounts[%d] expects %zu",
                     rank, sent, rank, expected);
}

static bool check_equal_blocks(lw_call *call, const lw_layout *send, const lw_layout *recv)
{
    const size_t sent = (size_t)send->count * send->type.size;
    const size_t expected = (size_t)recv->count * recv->type.size;
    return sent == expected ||
           LW_REFUSE(call, sent > expected ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
                     "a block that is sent has %zu bytes, but one that is received has %zu", sent,
                     expected);
}

static int launch(lw_call *call, lw_kind kind, lw_layout *given, lw_layout *recv,
                  lw_algorithm named)
{
    static const lw_names names[][2] = {
        {{"send", "sendcounts", "senddispls", NULL}, {"recv", "recvcounts", "recvdispls", NULL}},
        {{"send", "sendcounts", "senddispls", "sendtypes"},
         {"recv", "recvcounts", "recvdispls", "recvtypes"}}};
    const bool typed = kind == LW_ALLTOALLW;
    const bool in_place =
        given->buf == MPI_IN_PLACE ||
        (kind == LW_ALLTOALL && given->buf == recv->buf && given->type.handle == recv->type.handle);
    lw_call_signature signature = {.call = lw_kind_name(kind), .algorithm = lw_wanted(kind, named)};
    if (!lw_check_layout(call, recv, &names[typed][1], kind == LW_ALLTOALL ? &signature : NULL) ||
        (!in_place && !lw_check_layout(call, given, &names[typed][0], NULL)))
        return lw_close(call);

    const lw_layout *send = in_place ? recv : given;
    if (!(recv->varied ? check_own_block : check_equal_blocks)(call, send, recv))
        return lw_close(call);
    arguments a = {*send, *recv, in_place, signature.algorithm};
    if (lw_ok(call->task.whole.place ? lw_linked(call) : call))
        lw_launch(call, &signature, begin, &a, sizeof a);
    return lw_close(call);
}

int lw_alltoall(lw_call *call, lw_layout *send, lw_layout *recv, lw_types types, lw_algorithm named)
{
    if (!lw_live(call))
        return lw_close(call);
    MPI_Datatype received = lw_type_for_layout(call, recv, types.recv);
    MPI_Datatype sent =
        send->buf == MPI_IN_PLACE ? received : lw_type_for_layout(call, send, types.send);
    if (!lw_check_type(call, received, &recv->type) ||
        !lw_check_second_type(call, sent, &send->type, received, &recv->type))
        return lw_close(call);
    return launch(call, recv->varied ? LW_ALLTOALLV : LW_ALLTOALL, send, recv, named);
}

int lw_alltoallw(lw_call *call, lw_layout *send, const MPI_Datatype sendtypes[], lw_layout *recv,
                 const MPI_Datatype recvtypes[])
{
    send->types = sendtypes;
    recv->types = recvtypes;
    return lw_live(call) ? launch(call, LW_ALLTOALLW, send, recv, LW_AUTO) : lw_close(call);
}
