/* Messages in every mode. Each member sends a random distance to the right. */
#include "completion.h"
#include "data.h"
#include "forms.h"

typedef struct {
    Buffer out, in;
    int to, from, tag;
    MPI_Status status;
} Shift;

#define SEND(p, s) (s).out.data, (s).out.count, (s).out.type, (s).to, (s).tag, (p)->comm
#define RECEIVE(p, s) (s).in.data, (s).in.count, (s).in.type, (s).from, (s).tag, (p)->comm
#define BOTH(p, s)                                                                         \
    (s).out.data, (s).out.count, (s).out.type, (s).to, (s).tag, (s).in.data, (s).in.count, \
        (s).in.type, (s).from, (s).tag, (p)->comm
#define REPLACE(p, s) \
    (s).in.data, (s).in.count, (s).in.type, (s).to, (s).tag, (s).from, (s).tag, (p)->comm

/* The receive may have room to spare. The distance may be 0. */
static Shift new_shift(Player *p)
{
    const int distance = pick(p, p->size), units = pick_units(p), spare = pick(p, 3);
    Shift s = {.to = (p->rank + distance) % p->size,
               .from = (p->rank + p->size - distance) % p->size,
               .tag = pick(p, 30000)};
    s.out = new_buffer(p, pick_layout(p), 1, units);
    s.in = new_buffer(p, pick_layout(p), 1, units + spare);
    return s;
}

static void note_status(const Player *p, const MPI_Status *status, MPI_Datatype type)
{
    int elements = -1;
    MPI_Get_elements(status, type, &elements);
    note(p, "from %d with tag %d: count %d, %d elements", status->MPI_SOURCE, status->MPI_TAG,
         count_of(status, type), elements);
}

static void note_buffers(const Player *p, Shift *s)
{
    note_and_free(p, &s->out);
    note_and_free(p, &s->in);
}

static void note_shift(const Player *p, Shift *s)
{
    note_status(p, &s->status, s->in.type);
    note_buffers(p, s);
}

typedef int BlockingSend(const void *, Count, MPI_Datatype, int, int, MPI_Comm);
typedef int StartedSend(const void *, Count, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

enum { STANDARD, SYNCHRONOUS, BUFFERED, READY, MODES };

/* The caller has posted its receive. A ready send must wait until all members have. */
static int pick_mode(Player *p)
{
    const int mode = pick(p, MODES);
    note(p, "mode %d", mode);
    if (mode == READY)
        MPI_Barrier(p->comm);
    return mode;
}

static void blocking_send(Player *p)
{
    BlockingSend *const sends[MODES] = {SIZED(MPI_Send), SIZED(MPI_Ssend), SIZED(MPI_Bsend),
                                        SIZED(MPI_Rsend)};
    Shift s = new_shift(p);
    MPI_Request receive;
    SIZED(MPI_Irecv)(RECEIVE(p, s), &receive);
    sends[pick_mode(p)](SEND(p, s));
    interlude(p);
    MPI_Wait(&receive, &s.status);
    note_shift(p, &s);
}

static void complete_pair(Player *p, Shift *s, MPI_Request requests[2])
{
    MPI_Status statuses[2];
    interlude(p);
    expect_eq(complete_all((Completion)pick(p, COMPLETIONS), 2, requests, statuses), MPI_SUCCESS);
    s->status = statuses[0];
}

static void nonblocking_send(Player *p)
{
    StartedSend *const sends[MODES] = {SIZED(MPI_Isend), SIZED(MPI_Issend), SIZED(MPI_Ibsend),
                                       SIZED(MPI_Irsend)};
    Shift s = new_shift(p);
    MPI_Request requests[2];
    SIZED(MPI_Irecv)(RECEIVE(p, s), &requests[0]);
    sends[pick_mode(p)](SEND(p, s), &requests[1]);
    complete_pair(p, &s, requests);
    note_shift(p, &s);
}

static void persistent_send(Player *p)
{
    StartedSend *const sends[MODES] = {SIZED(MPI_Send_init), SIZED(MPI_Ssend_init),
                                       SIZED(MPI_Bsend_init), SIZED(MPI_Rsend_init)};
    Shift s = new_shift(p);
    MPI_Request requests[2];
    const int mode = pick(p, MODES);
    SIZED(MPI_Recv_init)(RECEIVE(p, s), &requests[0]);
    /* When Open MPI starts a buffered send again, it sends the old data. */
    sends[!is_light(p->comm) && mode == BUFFERED ? STANDARD : mode](SEND(p, s), &requests[1]);
    for (int round = 0; round < 3; round++) {
        s.out.data[0] = round;
        MPI_Startall(mode == READY ? 1 : 2, requests);
        if (mode == READY) {
            MPI_Barrier(p->comm);
            MPI_Start(&requests[1]);
        }
        complete_pair(p, &s, requests);
        note(p, "the first int is %d", s.in.data[0]);
    }
    finish(p, 2, requests);
    note_shift(p, &s);
}

/* The sender learns from an answer that its buffer is free. MPI libraries differ in which sends
 * they can cancel, so only a light send that has been received is cancelled. */
static void unfinished_send(Player *p)
{
    Shift s = new_shift(p);
    const bool is_cancelled = pick(p, 2), is_freed = pick(p, 3);
    MPI_Request requests[2];
    (pick(p, 2) ? SIZED(MPI_Isend) : SIZED(MPI_Issend))(SEND(p, s), &requests[1]);
    /* MPICH 4.0 loses a freed send that has no receive yet, on a communicator of one process. */
    if (is_freed && !is_cancelled && (p->size > 1 || is_light(p->comm)))
        MPI_Request_free(&requests[1]);
    SIZED(MPI_Irecv)(RECEIVE(p, s), &requests[0]);
    interlude(p);
    MPI_Wait(&requests[0], &s.status);
    if (pick(p, 2))
        MPI_Barrier(p->comm);
    else
        MPI_Sendrecv(NULL, 0, MPI_INT, s.from, s.tag + 1, NULL, 0, MPI_INT, s.to, s.tag + 1,
                     p->comm, MPI_STATUS_IGNORE);
    if (is_cancelled && is_light(p->comm))
        MPI_Cancel(&requests[1]);
    if (is_freed && is_cancelled)
        MPI_Request_free(&requests[1]);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    note_shift(p, &s);
}

static void sendrecv(Player *p)
{
    Shift s = new_shift(p);
    /* Sometimes the ring is cut open. */
    if (pick(p, 2)) {
        s.to = s.to < p->rank ? MPI_PROC_NULL : s.to;
        s.from = s.from > p->rank ? MPI_PROC_NULL : s.from;
    }
    if (pick(p, 2))
        SIZED(MPI_Sendrecv)(BOTH(p, s), &s.status);
    else
        SIZED(MPI_Sendrecv_replace)(REPLACE(p, s), &s.status);
    /* The value of MPI_PROC_NULL differs between MPI libraries. */
    expect_eq(s.status.MPI_SOURCE, s.from);
    note(p, "count %d", count_of(&s.status, s.in.type));
    note_buffers(p, &s);
}

/* MPICH 4.0 gives these no status, and loses a derived datatype, so neither is tried here. */
static void isendrecv(Player *p)
{
    Shift s = {.to = (p->rank + 1) % p->size, .from = (p->rank + p->size - 1) % p->size};
    const int units = pick_units(p);
    s.out = new_buffer(p, layouts[PLAIN], 1, units);
    s.in = new_buffer(p, layouts[PLAIN], 1, units);
    MPI_Request request = MPI_REQUEST_NULL;
#ifdef HAS_MPI_4_CALLS
    if (pick(p, 2))
        SIZED(MPI_Isendrecv)(BOTH(p, s), &request);
    else
        SIZED(MPI_Isendrecv_replace)(REPLACE(p, s), &request);
#else
    if (pick(p, 2))
        MPI_Sendrecv(BOTH(p, s), MPI_STATUS_IGNORE);
    else
        MPI_Sendrecv_replace(REPLACE(p, s), MPI_STATUS_IGNORE);
#endif
    finish(p, 1, &request);
    note_buffers(p, &s);
}

static void probe_and_receive(Player *p, Shift *s)
{
    if (pick(p, 2))
        MPI_Probe(s->from, MPI_ANY_TAG, p->comm, &s->status);
    else
        for (int found = false; !found;)
            MPI_Iprobe(s->from, MPI_ANY_TAG, p->comm, &found, &s->status);
    note_status(p, &s->status, s->in.type);
    SIZED(MPI_Recv)(RECEIVE(p, *s), &s->status);
}

static void match_and_receive(Player *p, Shift *s)
{
    MPI_Message message = MPI_MESSAGE_NULL;
    MPI_Request request;
    if (pick(p, 2))
        MPI_Mprobe(s->from, s->tag, p->comm, &message, &s->status);
    else
        for (int found = false; !found;)
            MPI_Improbe(s->from, s->tag, p->comm, &found, &message, &s->status);
    note_status(p, &s->status, s->in.type);
    if (pick(p, 2)) {
        SIZED(MPI_Mrecv)(s->in.data, s->in.count, s->in.type, &message, &s->status);
    } else {
        SIZED(MPI_Imrecv)(s->in.data, s->in.count, s->in.type, &message, &request);
        MPI_Wait(&request, &s->status);
    }
    expect(message == MPI_MESSAGE_NULL);
}

static void probe(Player *p)
{
    Shift s = new_shift(p);
    MPI_Request send;
    SIZED(MPI_Isend)(SEND(p, s), &send);
    (pick(p, 2) ? probe_and_receive : match_and_receive)(p, &s);
    finish(p, 1, &send);
    note_shift(p, &s);
}

/* Each member sends a few messages to every member. Those of one sender must keep their order. */
static void wildcards(Player *p)
{
    enum { EACH = 2 };
    MPI_Request sends[EACH * MAX_RANKS];
    Buffer out[EACH];
    for (int k = 0; k < EACH; k++) {
        out[k] = new_buffer(p, layouts[PLAIN], 1, pick_units(p));
        for (int to = 0; to < p->size; to++)
            SIZED(MPI_Isend)
        (out[k].data, out[k].count, MPI_INT, to, k, p->comm, &sends[k * p->size + to]);
    }
    Buffer in = new_buffer(p, layouts[PLAIN], 1, (int)(out[0].count + out[1].count) / 2);
    int arrived[MAX_RANKS] = {0};
    long sum = 0;
    for (int i = 0; i < EACH * p->size; i++) {
        MPI_Status status;
        SIZED(MPI_Recv)(in.data, in.count, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, p->comm, &status);
        expect_eq(status.MPI_TAG, arrived[status.MPI_SOURCE]++);
        for (int k = count_of(&status, MPI_INT) - 1; k >= 0; k--)
            sum += (long)in.data[k] * (status.MPI_SOURCE + 1);
    }
    note(p, "the sum is %ld", sum);
    finish(p, EACH * p->size, sends);
    /* The messages of the next step must not meet these wildcards. */
    MPI_Barrier(p->comm);
    in.length = 0;
    note_and_free(p, &in);
    for (int k = 0; k < EACH; k++)
        note_and_free(p, &out[k]);
}

const Step message_steps[] = {STEP(blocking_send), STEP(nonblocking_send), STEP(persistent_send),
                              STEP(sendrecv),      STEP(isendrecv),        STEP(probe),
                              STEP(wildcards),     STEP(unfinished_send),  {0}};
