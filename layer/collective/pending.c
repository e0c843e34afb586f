/* A request keeps a copy of the arguments, with a hold on the datatypes and the operation, because
 * the program may free those at once.
 *
 * Members may start persistent collectives in different orders. So each has a group of its own. The
 * non-blocking ones share another, since MPI's libraries let members differ in the order of a
 * blocking and a non-blocking collective.
 */
#include "collective/pending.h"

#include "base/references.h"
#include "collective/neighbours.h"
#include "request/request.h"

typedef struct {
    request_owner owner;
    const collective_kind *kind;
    collective call;
    int sent_blocks, received_blocks;
    const lwgrp_comm *group;
    lwgrp_comm own_group;
} pending;

static void release(void *data, int error)
{
    pending *p = data;
    forget_blocks(&p->call.send, p->sent_blocks);
    forget_blocks(&p->call.recv, p->received_blocks);
    if (p->call.op != MPI_OP_NULL)
        release_op(&p->call.op);
    if (p->own_group.group)
        lwgrp_comm_free(&p->own_group);
    release_owner(p, error);
}

static int launch(const pending *p, lwgrp_request *request)
{
    return p->kind->launch(&p->call, &(collective_run){p->owner.comm, p->group, request});
}

static int keep_arguments(pending *p, const collective *call)
{
    const bool is_root = rank_in(p->owner.comm) == call->root;
    const collective_flow flow = p->kind->flow;
    const bool reads_send = (is_root || flow != FROM_THE_ROOT) && call->send.buf != MPI_IN_PLACE;
    /* A reduce needs the count and datatype on all members, whatever they pass as the buffer. */
    const bool reads_recv =
        p->kind->reduces || ((is_root || flow != TO_THE_ROOT) && call->recv.buf != MPI_IN_PLACE);
    p->call = (collective){call->send, call->recv, MPI_OP_NULL, call->root};
    const int first = keep_blocks(&p->call.send, reads_send, p->sent_blocks);
    int result = keep_blocks(&p->call.recv, reads_recv && first == MPI_SUCCESS, p->received_blocks);
    if (first != MPI_SUCCESS)
        return first;
    if (result == MPI_SUCCESS && p->kind->reduces && (result = hold_op(call->op)) == MPI_SUCCESS)
        p->call.op = call->op;
    return result;
}

static int new_pending(communicator *comm, const collective_kind *kind, const collective *call,
                       pending **out)
{
    const bool is_local = kind->flow == TO_NEIGHBOURS;
    const lwgrp_comm *group = &comm->group;
    int result = is_local ? find_neighbourhood(comm, &group) : find_nonblocking(comm, &group);
    if (result != MPI_SUCCESS)
        return result;
    pending *p = *out = new_owner(sizeof *p, comm, true);
    if (!p)
        return refuse_for_memory();
    p->kind = kind;
    p->sent_blocks = is_local ? comm->topology->destinations.count : size_of(comm);
    p->received_blocks = is_local ? comm->topology->sources.count : size_of(comm);
    p->group = group;
    result = keep_arguments(p, call);
    if (result != MPI_SUCCESS)
        release(p, MPI_SUCCESS);
    return result;
}

int start_collective(communicator *comm, const collective_kind *kind, const collective *call,
                     MPI_Request *handle)
{
    static const lwgrp_request_hooks hooks = {.release = release};
    lwgrp_request request = LWGRP_REQUEST_NULL;
    pending *p = NULL;
    int result = new_pending(comm, kind, call, &p);
    if (result != MPI_SUCCESS)
        return result;
    result = launch(p, &request);
    return hand_over_with(&hooks, p, result, request, handle);
}

static int start_again(lwgrp_request request, void *data)
{
    lwgrp_request part = LWGRP_REQUEST_NULL;
    const int result = launch(data, &part);
    lwgrp_request_add(request, &part);
    lwgrp_request_close(request);
    return result;
}

int init_collective(communicator *comm, const collective_kind *kind, const collective *call,
                    MPI_Request *handle)
{
    static const lwgrp_request_hooks hooks = {.start = start_again, .release = release};
    if (call->root < 0 || call->root >= size_of(comm))
        return REFUSE(MPI_ERR_ROOT, "root is %d, but the communicator's ranks are 0 to %d",
                      call->root, size_of(comm) - 1);
    pending *p = NULL;
    int result = new_pending(comm, kind, call, &p);
    if (result != MPI_SUCCESS)
        return result;
    result = open_space(p->group, "persistent", comm->extras->persistent++, &p->own_group);
    p->group = &p->own_group;
    if (result == MPI_SUCCESS)
        return hand_over_compound(&hooks, p, handle);
    release(p, MPI_SUCCESS);
    return result;
}
