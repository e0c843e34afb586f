/* Messages and collectives on device memory. Each must give what the world gives on host memory. */
#include "driver.h"
#include "suite.h"

enum { SHORT = 3, LONG = 20000, INTS = 2 * LONG * MAX_RANKS, BYTES = INTS * sizeof(int) };

typedef enum { BLOCKING, NONBLOCKING, PERSISTENT, FORMS } Form;

typedef struct {
    void *out, *in;
    int count, counts[MAX_RANKS], places[MAX_RANKS];
    MPI_Datatype type;
    MPI_Op op;
    MPI_Comm comm;
    int me, next, previous;
    Form form;
    MPI_Request request;
} Call;

#define OUT(c) (c)->out, (c)->count, (c)->type
#define IN(c) (c)->in, (c)->count, (c)->type
#define OUT_BLOCKS(c) (c)->out, (c)->counts, (c)->places, (c)->type
#define IN_BLOCKS(c) (c)->in, (c)->counts, (c)->places, (c)->type
#define IN_PLACE MPI_IN_PLACE, 0, MPI_DATATYPE_NULL

/* Define a step that runs a collective in the call's form. The arguments may use `c`. */
#define COLLECTIVE(step, Name, name, ...)                                        \
    static void step(Call *c)                                                    \
    {                                                                            \
        if (c->form == BLOCKING)                                                 \
            MPI_##Name(__VA_ARGS__, c->comm);                                    \
        else if (c->form == NONBLOCKING)                                         \
            MPI_I##name(__VA_ARGS__, c->comm, &c->request);                      \
        else                                                                     \
            MPI_##Name##_init(__VA_ARGS__, c->comm, MPI_INFO_NULL, &c->request); \
        finish(c);                                                               \
    }

static void finish(Call *c)
{
    if (c->form == PERSISTENT)
        MPI_Start(&c->request);
    MPI_Wait(&c->request, MPI_STATUS_IGNORE);
    if (c->form == PERSISTENT)
        MPI_Request_free(&c->request);
}

COLLECTIVE(bcast, Bcast, bcast, IN(c), 1)
COLLECTIVE(gather, Gather, gather, OUT(c), IN(c), 1)
COLLECTIVE(gatherv, Gatherv, gatherv, OUT(c), IN_BLOCKS(c), 1)
COLLECTIVE(scatter, Scatter, scatter, OUT(c), IN(c), 1)
COLLECTIVE(scatterv, Scatterv, scatterv, OUT_BLOCKS(c), IN(c), 1)
COLLECTIVE(allgather, Allgather, allgather, OUT(c), IN(c))
COLLECTIVE(allgather_in_place, Allgather, allgather, IN_PLACE, IN(c))
COLLECTIVE(allgatherv, Allgatherv, allgatherv, OUT(c), IN_BLOCKS(c))
COLLECTIVE(alltoall, Alltoall, alltoall, OUT(c), IN(c))
COLLECTIVE(alltoall_in_place, Alltoall, alltoall, IN_PLACE, IN(c))
COLLECTIVE(alltoallv, Alltoallv, alltoallv, OUT_BLOCKS(c), IN_BLOCKS(c))
COLLECTIVE(reduce, Reduce, reduce, c->out, IN(c), c->op, 1)
COLLECTIVE(allreduce, Allreduce, allreduce, c->out, IN(c), c->op)
COLLECTIVE(allreduce_in_place, Allreduce, allreduce, MPI_IN_PLACE, IN(c), c->op)
COLLECTIVE(reduce_scatter_block, Reduce_scatter_block, reduce_scatter_block, c->out, IN(c), c->op)
COLLECTIVE(scan, Scan, scan, c->out, IN(c), c->op)

static void neighbor_alltoall(Call *c)
{
    MPI_Comm ring;
    MPI_Cart_create(c->comm, 1, &size, (int[]){true}, false, &ring);
    if (c->form == BLOCKING)
        MPI_Neighbor_alltoall(OUT(c), IN(c), ring);
    else if (c->form == NONBLOCKING)
        MPI_Ineighbor_alltoall(OUT(c), IN(c), ring, &c->request);
    else
        MPI_Neighbor_alltoall_init(OUT(c), IN(c), ring, MPI_INFO_NULL, &c->request);
    finish(c);
    MPI_Comm_free(&ring);
}

/* Define a step that sends round a ring in one mode. The barrier allows the ready mode. */
#define MESSAGE(step, Name, name)                                        \
    static void step(Call *c)                                            \
    {                                                                    \
        MPI_Request receive;                                             \
        MPI_Irecv(IN(c), c->previous, 0, c->comm, &receive);             \
        MPI_Barrier(c->comm);                                            \
        if (c->form == BLOCKING)                                         \
            MPI_##Name(OUT(c), c->next, 0, c->comm);                     \
        else if (c->form == NONBLOCKING)                                 \
            MPI_I##name(OUT(c), c->next, 0, c->comm, &c->request);       \
        else                                                             \
            MPI_##Name##_init(OUT(c), c->next, 0, c->comm, &c->request); \
        finish(c);                                                       \
        MPI_Wait(&receive, MPI_STATUS_IGNORE);                           \
    }

MESSAGE(standard, Send, send)
MESSAGE(synchronous, Ssend, ssend)
MESSAGE(ready, Rsend, rsend)
MESSAGE(buffered, Bsend, bsend)

static void late_receive(Call *c)
{
    MPI_Request send;
    MPI_Message message;
    MPI_Isend(OUT(c), c->next, 0, c->comm, &send);
    if (c->form == BLOCKING) {
        MPI_Recv(IN(c), c->previous, 0, c->comm, MPI_STATUS_IGNORE);
    } else if (c->form == NONBLOCKING) {
        MPI_Mprobe(c->previous, 0, c->comm, &message, MPI_STATUS_IGNORE);
        MPI_Imrecv(IN(c), &message, &c->request);
    } else {
        MPI_Recv_init(IN(c), c->previous, 0, c->comm, &c->request);
    }
    finish(c);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
}

static void sendrecv(Call *c)
{
    MPI_Sendrecv(OUT(c), c->me, 0, IN(c), c->me, 0, c->comm, MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(IN(c), c->next, 0, c->previous, 0, c->comm, MPI_STATUS_IGNORE);
}

static void expect_as_on_the_host(void (*step)(Call *), Call c)
{
    static int out[INTS], in[INTS], got[INTS];
    static void *device_out, *device_in;
    if (!device_out)
        expect(cuMemAlloc_v2(&device_out, BYTES) == 0 && cuMemAlloc_v2(&device_in, BYTES) == 0);
    c.me = rank_in(c.comm);
    c.next = (c.me + 1) % size;
    c.previous = (c.me + size - 1) % size;
    c.request = MPI_REQUEST_NULL;
    for (int i = 0; i < size; i++) {
        c.counts[i] = c.count;
        c.places[i] = (size - 1 - i) * c.count;
    }
    const int ints = 2 * c.count * size;
    const size_t bytes = (size_t)ints * sizeof(int);
    for (int i = 0; i < ints; i++) {
        out[i] = 10 * i + c.me;
        in[i] = -out[i];
    }
    cuMemcpyAsync(c.out = device_out, out, bytes, NULL);
    cuMemcpyAsync(c.in = device_in, in, bytes, NULL);
    step(&c);
    cuMemcpyAsync(got, device_in, bytes, NULL);

    c.out = out;
    c.in = in;
    c.comm = MPI_COMM_WORLD;
    c.form = BLOCKING;
    step(&c);
    for (int i = 0; i < ints; i++)
        expect_eq(got[i], in[i]);
}

/* Short and long, on the world and on a dup, in the forms before @p end. */
static void try_steps(int n, void (*const steps[])(Call *), Form end, MPI_Datatype type, MPI_Op op)
{
    MPI_Comm comms[] = {MPI_COMM_WORLD, dup_of(MPI_COMM_WORLD)};
    for (int i = 0; i < n; i++)
        for (Form form = 0; form < end; form++)
            for (int k = 0; k < 4; k++) {
                expect_as_on_the_host(steps[i], (Call){.count = k % 2 ? LONG : SHORT,
                                                       .type = type,
                                                       .op = op,
                                                       .comm = comms[k / 2],
                                                       .form = form});
            }
    MPI_Comm_free(&comms[1]);
}

static void try_with_and_without_holes(int n, void (*const steps[])(Call *))
{
    MPI_Datatype spaced;
    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    try_steps(n, steps, FORMS, MPI_INT, MPI_OP_NULL);
    try_steps(n, steps, FORMS, spaced, MPI_OP_NULL);
    MPI_Type_free(&spaced);
}

static void messages_of_every_mode_take_device_buffers(MPI_Comm comm)
{
    (void)comm;
    static char space[4 * BYTES];
    void (*const steps[])(Call *) = {standard, synchronous,  ready,
                                     buffered, late_receive, sendrecv};
    MPI_Buffer_attach(space, sizeof space);
    try_with_and_without_holes(LENGTH(steps), steps);
    MPI_Buffer_detach(&(void *){NULL}, &(int){0});
}

static void collectives_of_every_form_take_device_buffers(MPI_Comm comm)
{
    (void)comm;
    void (*const steps[])(Call *) = {bcast,
                                     gather,
                                     gatherv,
                                     scatter,
                                     scatterv,
                                     allgather,
                                     allgather_in_place,
                                     allgatherv,
                                     alltoall,
                                     alltoall_in_place,
                                     alltoallv,
                                     neighbor_alltoall};
    try_with_and_without_holes(LENGTH(steps), steps);
}

/* This runs on the processor, so it must be given copies in host memory. */
static void exclusive_or(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        ((int *)inout)[i] ^= ((const int *)in)[i];
}

/* Open MPI itself crashes in the other forms. */
static void blocking_reductions_take_device_buffers(MPI_Comm comm)
{
    (void)comm;
    void (*const steps[])(Call *) = {reduce, allreduce, allreduce_in_place, reduce_scatter_block,
                                     scan};
    MPI_Op own;
    MPI_Op_create(exclusive_or, true, &own);
    try_steps(LENGTH(steps), steps, NONBLOCKING, MPI_INT, MPI_SUM);
    try_steps(LENGTH(steps), steps, NONBLOCKING, MPI_INT, own);
    MPI_Op_free(&own);
}

SUITE(MPI_THREAD_SINGLE, TEST(messages_of_every_mode_take_device_buffers),
      TEST(collectives_of_every_form_take_device_buffers),
      TEST(blocking_reductions_take_device_buffers))
