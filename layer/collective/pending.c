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
#include "collective/staging.h"
#include "request/request.h"

#include <stdlib.h>

typedef struct {
    const collective_kind *kind;
    collective call;
    int sent_blocks, received_blocks;
    collective_run run;
    lwgrp_comm own_group;
    lwgrp_request parts[];
} pending;

static void release(void *data)
{
    pending *p = data;
    if (p->run.staging)
        end_staging(&p->call, &p->run, MPI_ERR_OTHER);
    forget_blocks(&p->call.send, p->sent_blocks);
    forget_blocks(&p->call.recv, p->received_blocks);
    if (p->call.op != MPI_OP_NULL)
        release_op(&p->call.op);
    if (p->own_group.group)
        lwgrp_comm_free(&p->own_group);
    free(p);
}

static int launch(light_request *request)
{
    pending *p = request->data;
    /* A run that failed has left its staging. */
    if (p->run.staging)
        end_staging(&p->call, &p->run, MPI_ERR_OTHER);
    return p->kind->launch(&p->call, &p->run);
}

static int finish(light_request *request)
{
    pending *p = request->data;
    return p->run.staging ? end_staging(&p->call, &p->run, MPI_SUCCESS) : MPI_SUCCESS;
}

static int keep_side(blocks *kept, const blocks *side, bool is_read, int n)
{
    *kept = is_read && side->buf != MPI_IN_PLACE ? *side : unread_blocks(side);
    return keep_blocks(kept, n);
}

/* The arguments that it has not reached after an error stay empty. */
static int keep_arguments(pending *p, const collective *call)
{
    const bool is_root = rank_in(p->run.comm) == call->root;
    const collective_flow flow = p->kind->flow;
    int result =
        keep_side(&p->call.send, &call->send, is_root || flow != FROM_THE_ROOT, p->sent_blocks);
    /* A reduce needs the count and datatype on all members, whatever they pass as the buffer. */
    if (result == MPI_SUCCESS && p->kind->reduces) {
        p->call.recv = call->recv;
        result = keep_blocks(&p->call.recv, p->received_blocks);
    } else if (result == MPI_SUCCESS) {
        result = keep_side(&p->call.recv, &call->recv, is_root || flow != TO_THE_ROOT,
                           p->received_blocks);
    }
    if (result == MPI_SUCCESS && p->kind->reduces && (result = hold_op(call->op)) == MPI_SUCCESS)
        p->call.op = call->op;
    return result;
}

static int make_request(communicator *comm, const collective_kind *kind, const collective *call,
                        const request_kind *form, light_request **out)
{
    const bool is_local = kind->flow == TO_NEIGHBOURS;
    const lwgrp_comm *group = &comm->group;
    int result = is_local ? find_neighbourhood(comm, &group) : find_nonblocking(comm, &group);
    if (result != MPI_SUCCESS)
        return result;
    const int parts = is_local ? parts_for_neighbours(comm) : 1;
    pending *p = malloc(sizeof *p + (size_t)parts * sizeof(lwgrp_request));
    if (!p)
        return refuse_for_memory();
    p->kind = kind;
    p->call = (collective){unread_blocks(&call->send), unread_blocks(&call->recv), MPI_OP_NULL,
                           call->root};
    p->sent_blocks = is_local ? comm->topology->destinations.count : size_of(comm);
    p->received_blocks = is_local ? comm->topology->sources.count : size_of(comm);
    p->run = (collective_run){comm, group, p->parts, NULL};
    p->own_group.group = NULL;
    for (int i = 0; i < parts; i++)
        p->parts[i] = LWGRP_REQUEST_NULL;

    result = keep_arguments(p, call);
    if (result != MPI_SUCCESS) {
        release(p);
        return result;
    }
    result = new_request(comm, COLLECTIVE, form, p, out);
    if (result == MPI_SUCCESS) {
        (*out)->parts = p->parts;
        (*out)->part_count = parts;
    }
    return result;
}

int start_collective(communicator *comm, const collective_kind *kind, const collective *call,
                     MPI_Request *handle)
{
    static const request_kind once = {.finish = finish, .release = release};
    light_request *request = NULL;
    const int result = make_request(comm, kind, call, &once, &request);
    return result == MPI_SUCCESS ? hand_over(request, launch(request), handle) : result;
}

int init_collective(communicator *comm, const collective_kind *kind, const collective *call,
                    MPI_Request *handle)
{
    static const request_kind repeated = {.start = launch, .finish = finish, .release = release};
    if (call->root < 0 || call->root >= size_of(comm))
        return REFUSE(MPI_ERR_ROOT, "root is %d, but the communicator's ranks are 0 to %d",
                      call->root, size_of(comm) - 1);
    light_request *request = NULL;
    int result = make_request(comm, kind, call, &repeated, &request);
    if (result != MPI_SUCCESS)
        return result;
    pending *p = request->data;
    const lwgrp_comm *shared = p->run.group;
    p->run.group = &p->own_group;
    result = open_space(shared, "persistent", comm->extras->persistent++, &p->own_group);
    return hand_over(request, result, handle);
}
