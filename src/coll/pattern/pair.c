#include "coll/pattern/pair.h"

#include "sched/engine.h"

typedef struct {
    lw_phase phase;
    const lw_pair *pair;
    void *landing;
} swap;

/* Up to here a send returns at once, so a copy after it costs no more than one beside it. */
enum { SHORT_BYTES = 4096 };

static lw_peer other(const lw_view *view)
{
    return lw_neighbour(view, view->rank == 0 ? LW_RIGHT : LW_LEFT, 0);
}

/* Whether the message cannot arrive where it belongs. */
static bool occupied(const lw_pair *p)
{
    return p->recv.bytes > 0 &&
           (p->recv.at == p->operand || (p->recv.at == p->send.at && p->send.bytes > 0));
}

static void absorb(const lw_view *view, const lw_pair *p, const void *arrived)
{
    if (!p->kernel)
        lw_copy_bytes(p->recv.at, arrived, p->recv.bytes);
    else if (view->rank == 0)
        p->kernel(p->recv.at, p->operand, arrived, p->recv.bytes);
    else
        p->kernel(p->recv.at, arrived, p->operand, p->recv.bytes);
}

static lw_next step(lw_op *op, void *state, int turn)
{
    const swap *s = state;
    const lw_pair *p = s->pair;
    if (turn > 0) {
        absorb(op->view, p, s->landing);
        return LW_DONE;
    }
    /* The send goes first, since the other member is waiting for it. */
    if (p->send.bytes > 0 || p->signal)
        lw_send(op, other(op->view), p->send.at, p->send.bytes);
    if (p->recv.bytes > 0 || p->signal)
        lw_recv(op, other(op->view), s->landing, p->recv.bytes);
    lw_copy_bytes(p->home, p->own.at, p->own.bytes);
    return LW_MORE;
}

lw_phase *lw_pair_phase(lw_op *op, const lw_pair *pair)
{
    return LW_PHASE(op, swap, step, .pair = pair,
                    .landing = occupied(pair) ? lw_alloc(op, pair->recv.bytes) : pair->recv.at);
}

static lw_phase *begin(lw_op *op, void *pair)
{
    return lw_pair_phase(op, pair);
}

/* With one round and nothing else pending, MPI's blocking calls are all the driver it needs. */
static void swap_at_once(lw_job *job, const lw_pair *p)
{
    alignas(max_align_t) char spare[SHORT_BYTES];
    const lw_view *view = &job->view;
    const lw_peer peer = other(view);
    const int out = (int)p->send.bytes;
    const int in = (int)p->recv.bytes;
    void *landing = occupied(p) ? spare : p->recv.at;
    MPI_Request request = MPI_REQUEST_NULL;
    bool ok = true;
    if (out > 0 && in == 0)
        ok = lw_mpi(&job->error,
                    MPI_Send(p->send.at, out, MPI_PACKED, peer.address, peer.channel, view->comm),
                    "a send");
    else if (out > 0 || p->signal)
        ok = lw_mpi(&job->error,
                    MPI_Isend(p->send.at, out, MPI_PACKED, peer.address, peer.channel, view->comm,
                              &request),
                    "MPI_Isend");
    lw_copy_bytes(p->home, p->own.at, p->own.bytes);
    if (ok && (in > 0 || p->signal))
        ok = lw_mpi(&job->error,
                    MPI_Recv(landing, in, MPI_PACKED, peer.address, view->self.channel, view->comm,
                             MPI_STATUS_IGNORE),
                    "a receive");
    if (request != MPI_REQUEST_NULL)
        ok = lw_mpi(&job->error, MPI_Wait(&request, MPI_STATUS_IGNORE), "a send") && ok;
    if (ok)
        absorb(view, p, landing);
    else if (job->group)
        job->group->broken = true;
}

int lw_run_pair(lw_call *call, lw_pair *pair)
{
    if (call->request || !lw_alone() || pair->send.bytes > SHORT_BYTES ||
        pair->recv.bytes > SHORT_BYTES)
        lw_launch(call, NULL, begin, pair, sizeof *pair);
    else if (lw_job_check_group(&call->job))
        swap_at_once(&call->job, pair);
    return lw_close(call);
}
