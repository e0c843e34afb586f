#include "sched/message.h"

#include "base/settings.h"

#include <stdio.h>

/* Messages come from the far end of the arena, where no rewind reaches them. */
static inline lw_message *new_message(lw_task *task)
{
    lw_message *m = task->spare;
    if (m) {
        task->spare = m->newer;
    } else if (sizeof *m <= (size_t)(task->arena_end - task->scratch.next)) {
        task->arena_end -= sizeof *m;
        m = (lw_message *)task->arena_end;
        m->on_heap = false;
    } else {
        m = lw_pool_take(&task->error, sizeof *m);
        if (m)
            m->on_heap = true;
    }
    return m;
}

static inline void free_message(lw_task *task, lw_message *m)
{
    if (m->on_heap) {
        lw_pool_give(m, sizeof *m);
    } else {
        m->newer = task->spare;
        task->spare = m;
    }
}

__attribute__((cold)) static void refuse_length(lw_task *task, const lw_transfer *t)
{
    const bool too_long = t->length > t->payload.bytes;
    lw_record(&task->error, too_long ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
              "a message of %zu bytes came from address %d, where %s%zu were expected; %sthe "
              "members' counts or datatypes differ, and LWGRP_CHECK=1 says how",
              t->length, t->address, too_long ? "only " : "", t->payload.bytes,
              too_long ? "" : "its sender's call has failed, or ");
}

/* MPI does not say how long a message was that it has cut. */
__attribute__((cold)) static void refuse_result(lw_task *task, const lw_transfer *t)
{
    char what[96] = "a send";
    if (t->receives)
        snprintf(what, sizeof what, "a receive of %zu bytes from address %d", t->payload.bytes,
                 t->address);
    lw_record_mpi(&task->error, t->event.result, what, true);
}

/* A direct receive keeps the size of its room, and any other shrinks to that of its message. */
static inline bool has_right_length(const lw_transfer *t)
{
    return t->length == t->payload.bytes || (!t->endpoint && lw_room_takes(&t->payload, t->length));
}

void lw_retire_oldest(lw_task *task)
{
    lw_message *m = task->oldest;
    const lw_transfer *t = &m->transfer;
    const lw_folding *f = &m->folding;

    task->oldest = m->newer;
    if (t->event.result != MPI_SUCCESS)
        refuse_result(task, t);
    if (!lw_failed(task)) {
        if (!has_right_length(t))
            refuse_length(task, t);
        else if (f->fold)
            lw_combine_from(task, f->fold, f->side, f->out, f->operand, f->landing, t->length);
        else if (m->unpack_to)
            lw_unpack_into_room(task, m->unpack_to, t->payload.buf, t->length);
    }
    lw_poster_forget(&task->poster, t);
    free_message(task, m);
}

static inline lw_pipe *pipe_to(const lw_task *task, int address)
{
    return task->whole.endpoint ? lw_pipe_to(task->whole.endpoint->node, address) : NULL;
}

/* Whether a message through MPI can have its channel as its tag. */
static inline bool can_be_direct(const lw_task *task, int channel)
{
    const lw_endpoint *endpoint = task->whole.endpoint;
    return !endpoint || (!task->view->scope && channel <= endpoint->last_channel);
}

static void put_in_envelope(const lw_task *task, lw_transfer *t)
{
    const lw_context *scope = task->view->scope;
    lw_endpoint *e = task->whole.endpoint;
    const int sender = t->address == MPI_ANY_SOURCE ? LW_ANY : t->address;
    t->endpoint = e;
    t->envelope = lw_envelope_of_channel(scope ? *scope : e->root, t->channel,
                                         t->receives ? sender : e->address);
    t->attention = task->queued ? LW_LEAVES : LW_WAITS;
    t->synchronous = false;
    if (scope)
        t->channel = LW_NO_CHANNEL;
}

/* In a direct transfer, `typed` may give the data in the caller's own datatype. Returns the
 * message, to which the caller may add what follows its arrival, or NULL after an error. */
static inline lw_message *post(lw_task *task, bool receives, lw_pipe *pipe, lw_peer peer,
                               const lw_payload *payload, const lw_data *typed,
                               lw_multicast *multicast)
{
    lw_message *m = lw_failed(task) ? NULL : new_message(task);
    if (!m)
        return NULL;
    lw_transfer *t = &m->transfer;
    lw_event_clear(&t->event, pipe);
    t->payload = *payload;
    t->address = peer.address;
    t->channel = peer.channel;
    t->receives = receives;
    bool posted = false;
    if (pipe || !can_be_direct(task, peer.channel)) {
        put_in_envelope(task, t);
        t->multicast = multicast;
        posted = lw_transfer_post(&task->error, t);
    } else {
        t->endpoint = NULL;
        task->poster.of_comm = task->whole.endpoint ? task->whole.endpoint->handler : LW_NO_HANDLER;
        t->mpi.comm = task->whole.comm;
        t->mpi.type = typed ? typed->type.handle : MPI_PACKED;
        t->mpi.count = typed ? typed->count : (MPI_Count)payload->bytes;
        posted = lw_post_direct(&task->error, &task->poster, t);
    }
    if (!posted) {
        free_message(task, m);
        return NULL;
    }
    m->newer = NULL;
    m->number = task->posted++;
    m->unpack_to = NULL;
    m->folding.fold = NULL;
    *(task->oldest ? &task->newest->newer : &task->oldest) = m;
    task->newest = m;
    return m;
}

/* The sender's address, and the channel that the caller receives on. */
static inline lw_peer source(const lw_task *task, lw_peer from)
{
    return (lw_peer){from.address, task->view->self.channel};
}

static inline void post_send(lw_task *task, lw_pipe *pipe, lw_peer to, const void *packed,
                             size_t bytes)
{
    post(task, false, pipe, to, &(lw_payload){.buf = (char *)packed, .bytes = bytes}, NULL, NULL);
}

__attribute__((noinline)) static lw_message *post_receive(lw_task *task, lw_pipe *pipe,
                                                          lw_peer from, const lw_payload *room)
{
    return post(task, true, pipe, source(task, from), room, NULL, NULL);
}

/* A post starts with the attempt to finish at once. Where that needs no lock and no envelope, it is
 * made before there is a transfer. */
static inline bool tries_early(const lw_task *task, const lw_pipe *pipe)
{
    return pipe && !task->view->scope && !lw_threaded && !lw_failed(task);
}

/* A message that fits one slot gets its own copy of that attempt, which then calls nothing. */
static inline lw_pipe *pipe_for_one_slot(const lw_task *task, int address, size_t bytes)
{
    const lw_endpoint *endpoint = task->whole.endpoint;
    lw_pipe *pipe =
        endpoint && bytes <= LW_SLOT_BYTES ? lw_pipe_by_arithmetic(endpoint->node, address) : NULL;
    return tries_early(task, pipe) ? pipe : NULL;
}

__attribute__((noinline)) static void send_any(lw_task *task, lw_peer to, const void *packed,
                                               size_t bytes)
{
    lw_pipe *pipe = pipe_to(task, to.address);
    if (tries_early(task, pipe) && lw_send_on_channel(pipe, to.channel, packed, bytes))
        task->posted++;
    else
        post_send(task, pipe, to, packed, bytes);
}

void lw_send(lw_task *task, lw_peer to, const void *packed, size_t bytes)
{
    lw_pipe *pipe = pipe_for_one_slot(task, to.address, bytes);
    if (pipe && lw_send_on_channel(pipe, to.channel, packed, bytes))
        task->posted++;
    else
        send_any(task, to, packed, bytes);
}

/* NULL where separate copies are no worse. */
static lw_multicast *new_multicast(lw_task *task, const lw_peer to[], int count, const void *packed,
                                   size_t bytes)
{
    unsigned readers = 0;
    for (int i = 0; i < count && bytes >= lw_limit(LW_MULTICAST_LEAST); i++)
        readers += pipe_to(task, to[i].address) != NULL;
    if (readers < 2)
        return NULL;
    const lw_multicast multicast =
        lw_multicast_of(packed, bytes, readers, bytes >= lw_limit(LW_SHARED_BYPASS),
                        task->queued ? LW_UNASKED : LW_ASKED_FOR);
    return lw_keep(task, &multicast, sizeof multicast);
}

void lw_send_to_many(lw_task *task, const lw_peer to[], int count, const void *packed, size_t bytes)
{
    const lw_payload data = {.buf = (char *)packed, .bytes = bytes};
    lw_multicast *multicast = new_multicast(task, to, count, packed, bytes);
    for (int i = 0; i < count; i++) {
        lw_pipe *pipe = multicast ? pipe_to(task, to[i].address) : NULL;
        if (pipe)
            post(task, false, pipe, to[i], &data, NULL, multicast);
        else
            lw_send(task, to[i], packed, bytes);
    }
    if (multicast)
        lw_close_multicast(task->whole.endpoint->node, multicast);
}

static inline void receive(lw_task *task, lw_pipe *pipe, lw_peer from, lw_payload *room)
{
    if (tries_early(task, pipe) && lw_receive_on_channel(pipe, task->view->self.channel, room))
        task->posted++;
    else
        post_receive(task, pipe, from, room);
}

__attribute__((noinline)) static void receive_any(lw_task *task, lw_peer from, void *packed,
                                                  size_t bytes, bool takes_less)
{
    receive(task, pipe_to(task, from.address), from,
            &(lw_payload){.buf = packed, .bytes = bytes, .takes_less = takes_less});
}

void lw_recv(lw_task *task, lw_peer from, void *packed, size_t bytes)
{
    lw_pipe *pipe = pipe_for_one_slot(task, from.address, bytes);
    if (pipe && lw_receive_on_channel(pipe, task->view->self.channel,
                                      &(lw_payload){.buf = packed, .bytes = bytes}))
        task->posted++;
    else
        receive_any(task, from, packed, bytes, false);
}

void lw_recv_up_to(lw_task *task, lw_peer from, void *packed, size_t room)
{
    receive_any(task, from, packed, room, true);
}

/* A receive from anyone must find all its messages in one place: in MPI, or in the matcher. */
void lw_send_to_mailbox(lw_task *task, int address, const void *packed, size_t bytes)
{
    post_send(task, can_be_direct(task, LW_MAILBOX_CHANNEL) ? NULL : pipe_to(task, address),
              (lw_peer){address, LW_MAILBOX_CHANNEL}, packed, bytes);
}

void lw_recv_from_mailbox(lw_task *task, void *packed, size_t bytes)
{
    post(task, true, NULL, (lw_peer){MPI_ANY_SOURCE, LW_MAILBOX_CHANNEL},
         &(lw_payload){.buf = packed, .bytes = bytes}, NULL, NULL);
}

static_assert((int)LW_LONGEST_WITHOUT_ROWS >= (int)LW_LONGEST_WHOLE, "a send of rows must stream");

/* Make the payload the data's rows, if it has such. */
__attribute__((noinline)) static bool use_rows(lw_task *task, const lw_data *data,
                                               lw_payload *payload)
{
    lw_rows rows;
    if (!lw_find_rows(&task->error, data, &rows))
        return false;
    payload->buf = lw_first_row(data);
    payload->rows = lw_keep(task, &rows, sizeof rows);
    return true;
}

/* MPI takes the caller's datatype as it is, and shared memory takes rows. A non-blocking call needs
 * a packed copy there, which its receiver can pull while the caller is away. */
void lw_send_with_holes(lw_task *task, lw_peer to, lw_data data)
{
    lw_payload payload = {.buf = data.buf, .bytes = lw_bytes(&data)};
    lw_pipe *pipe = pipe_to(task, to.address);
    if (pipe && !task->queued && use_rows(task, &data, &payload))
        post(task, false, pipe, to, &payload, NULL, NULL);
    else if (pipe || !can_be_direct(task, to.channel))
        lw_send(task, to, lw_packed_copy(task, &data), payload.bytes);
    else
        post(task, false, NULL, to, &payload, &data, NULL);
}

/* MPICH 4.0 cuts a packed message without regard to the values in it, and then takes it for too
 * long if it is received as a struct. */
#if defined(MPICH_NUMVERSION) && MPICH_NUMVERSION < 50000000
enum { UNPACKS_ON_ARRIVAL = false };
#else
enum { UNPACKS_ON_ARRIVAL = true };
#endif

void lw_recv_with_holes(lw_task *task, lw_peer from, lw_data data, bool takes_less)
{
    lw_payload room = {.buf = data.buf, .bytes = lw_bytes(&data), .takes_less = takes_less};
    lw_pipe *pipe = pipe_to(task, from.address);
    if (UNPACKS_ON_ARRIVAL && !pipe && can_be_direct(task, task->view->self.channel)) {
        post(task, true, NULL, source(task, from), &room, &data, NULL);
        return;
    }
    if (pipe && use_rows(task, &data, &room)) {
        post_receive(task, pipe, from, &room);
        return;
    }
    const lw_data *target = lw_keep(task, &data, sizeof data);
    room.buf = lw_alloc(task, room.bytes);
    lw_message *m = post_receive(task, pipe, from, &room);
    if (m)
        m->unpack_to = target;
}

/* Whether a fold into `out` can begin before the messages in flight have finished. */
static inline bool independent(const lw_task *task, const char *out, size_t bytes)
{
    for (const lw_message *m = task->oldest; m; m = m->newer) {
        const lw_transfer *t = &m->transfer;
        const uintptr_t sent = (uintptr_t)t->payload.buf;
        if (t->receives || t->payload.rows ||
            (sent < (uintptr_t)out + bytes && (uintptr_t)out < sent + t->payload.bytes &&
             !lw_transfer_done(t)))
            return false;
    }
    return true;
}

void lw_recv_fold(lw_task *task, lw_peer from, const lw_folding *folding, size_t bytes)
{
    lw_pipe *pipe = pipe_to(task, from.address);
    const lw_fold *fold = folding->fold;
    if (pipe && fold->streams && independent(task, folding->out, bytes)) {
        receive(task, pipe, from,
                &(lw_payload){.buf = folding->out,
                              .bytes = bytes,
                              .kernel = fold->kernel,
                              .operand = folding->operand,
                              .arrives_left = folding->side == LW_LEFT});
        return;
    }
    lw_message *m =
        post_receive(task, pipe, from, &(lw_payload){.buf = folding->landing, .bytes = bytes});
    if (m)
        m->folding = *folding;
}
