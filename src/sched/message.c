#include "sched/message.h"
#include "data/known.h"
#include "transport/mpi/data.h"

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

/* A direct receive keeps the size of its room, and any other shrinks to that of its message. */
static inline bool has_right_length(const lw_transfer *t)
{
    return t->length == t->payload.bytes || (!t->endpoint && lw_room_takes(&t->payload, t->length));
}

void lw_retire_oldest(lw_task *task)
{
    lw_message *m = task->oldest;
    const lw_transfer *t = &m->transfer;
    task->oldest = m->newer;
    if (t->event.result != MPI_SUCCESS)
        lw_refuse_result(task, t->event.result, t->receives, t->payload.bytes, t->address);
    else if (!has_right_length(t))
        lw_refuse_length(task, t->length, t->payload.bytes, t->address);
    if (!lw_failed(task))
        lw_do_follow_up(task, &m->then, t->payload.buf, t->length);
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
    t->synchronous = t->uses_alias = false;
    t->typed = NULL;
    if (scope)
        t->channel = LW_NO_CHANNEL;
}

static inline lw_message *describe(lw_task *task, bool receives, lw_pipe *pipe, lw_peer peer,
                                   const lw_payload *payload)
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
    return m;
}

static inline lw_follow_up *put_in_flight(lw_task *task, lw_message *m, bool is_posted)
{
    if (!is_posted) {
        free_message(task, m);
        return NULL;
    }
    m->newer = NULL;
    m->number = task->posted++;
    *(task->oldest ? &task->newest->newer : &task->oldest) = m;
    task->newest = m;
    return lw_no_follow_up(&m->then);
}

__attribute__((noinline)) static lw_follow_up *post_as_transfer(lw_task *task,
                                                                const lw_direct_message *d)
{
    lw_message *m =
        describe(task, d->receives, NULL, d->peer,
                 &(lw_payload){.buf = d->buf, .bytes = d->bytes, .takes_less = d->takes_less});
    if (!m)
        return NULL;
    lw_transfer *t = &m->transfer;
    t->endpoint = NULL;
    lw_mpi_describe(t, task->whole.comm, NULL, d->bytes);
    t->mpi.type = d->type;
    t->mpi.count = d->count;
    return put_in_flight(
        task, m,
        lw_post_direct(&task->error, &task->poster, t, d->receives && lw_must_probe(task)));
}

void lw_post_listed(lw_task *task)
{
    const lw_direct_message *end = task->list + task->listed;
    uint64_t posted = task->posted;
    task->listed = 0;
    for (const lw_direct_message *d = task->list; d < end; d++) {
        lw_follow_up *then = post_as_transfer(task, d);
        if (then) {
            *then = d->then;
            task->newest->number = d->number;
        }
        posted -= !then;
    }
    task->posted = posted;
}

/* These two return what is to follow the message's arrival, to which the caller may add. That is
 * NULL after an error. `typed` is NULL for packed data. */
__attribute__((always_inline)) static inline lw_follow_up *post_direct(lw_task *task, bool receives,
                                                                       lw_peer peer,
                                                                       const lw_payload *payload,
                                                                       const lw_data *typed)
{
    const bool is_listed = task->list && !task->oldest && task->listed < LW_MOST_IN_SHORT_ROUND &&
                           payload->bytes <= LW_LONGEST_SHORT_DIRECT;
    lw_direct_message unlisted;
    lw_direct_message *d = is_listed ? &task->list[task->listed++] : &unlisted;
    d->buf = payload->buf;
    d->bytes = payload->bytes;
    d->count = typed ? typed->count : (MPI_Count)payload->bytes;
    d->type = typed ? typed->type.handle : MPI_PACKED;
    d->peer = peer;
    d->receives = receives;
    d->takes_less = payload->takes_less;
    if (is_listed) {
        d->number = task->posted++;
        return lw_no_follow_up(&d->then);
    }
    if (task->listed > 0)
        lw_post_listed(task);
    return post_as_transfer(task, d);
}

__attribute__((noinline)) static lw_follow_up *post_in_envelope(lw_task *task, bool receives,
                                                                lw_pipe *pipe, lw_peer peer,
                                                                const lw_payload *payload,
                                                                lw_multicast *multicast)
{
    if (task->listed > 0)
        lw_post_listed(task);
    lw_message *m = describe(task, receives, pipe, peer, payload);
    if (!m)
        return NULL;
    put_in_envelope(task, &m->transfer);
    m->transfer.multicast = multicast;
    return put_in_flight(task, m, lw_transfer_post(&task->error, &m->transfer));
}

__attribute__((always_inline)) static inline lw_follow_up *
post(lw_task *task, bool receives, lw_pipe *pipe, lw_peer peer, const lw_payload *payload)
{
    return pipe || !can_be_direct(task, peer.channel)
               ? post_in_envelope(task, receives, pipe, peer, payload, NULL)
               : post_direct(task, receives, peer, payload, NULL);
}

/* The sender's address, and the channel that the caller receives on. */
static inline lw_peer source(const lw_task *task, lw_peer from)
{
    return (lw_peer){from.address, task->view->self.channel};
}

static inline void post_send(lw_task *task, lw_pipe *pipe, lw_peer to, const void *packed,
                             size_t bytes)
{
    post(task, false, pipe, to, &(lw_payload){.buf = (char *)packed, .bytes = bytes});
}

__attribute__((noinline)) static lw_follow_up *post_receive(lw_task *task, lw_pipe *pipe,
                                                            lw_peer from, const lw_payload *room)
{
    return post(task, true, pipe, source(task, from), room);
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
            post_in_envelope(task, false, pipe, to[i], &data, multicast);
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
         &(lw_payload){.buf = packed, .bytes = bytes});
}

static_assert((int)LW_LONGEST_WITHOUT_ROWS >= (int)LW_LONGEST_WHOLE, "a send of rows must stream");

/* Make the payload the data's rows, if it has such. */
__attribute__((noinline)) static bool use_rows(lw_task *task, const lw_data *data,
                                               lw_payload *payload)
{
    lw_rows rows;
    if (!lw_find_long_rows(&task->error, data, &rows))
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
        post_in_envelope(task, false, pipe, to, &payload, NULL);
    else if (pipe || !can_be_direct(task, to.channel))
        lw_send(task, to, lw_packed_copy(task, &data), payload.bytes);
    else
        post_direct(task, false, to, &payload, &data);
}

void lw_recv_with_holes(lw_task *task, lw_peer from, lw_data data, bool takes_less)
{
    lw_payload room = {.buf = data.buf, .bytes = lw_bytes(&data), .takes_less = takes_less};
    lw_pipe *pipe = pipe_to(task, from.address);
    if (LW_MPI_UNPACKS && !pipe && can_be_direct(task, task->view->self.channel)) {
        post_direct(task, true, source(task, from), &room, &data);
        return;
    }
    if (pipe && use_rows(task, &data, &room)) {
        post_receive(task, pipe, from, &room);
        return;
    }
    const lw_data *target = lw_keep(task, &data, sizeof data);
    room.buf = lw_alloc(task, room.bytes);
    lw_follow_up *then = post_receive(task, pipe, from, &room);
    if (then)
        then->unpack_to = target;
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
    if (pipe && task->listed > 0)
        lw_post_listed(task);
    if (pipe && fold->streams && independent(task, folding->out, bytes)) {
        receive(task, pipe, from,
                &(lw_payload){.buf = folding->out,
                              .bytes = bytes,
                              .kernel = fold->kernel,
                              .operand = folding->operand,
                              .arrives_left = folding->side == LW_LEFT});
        return;
    }
    lw_follow_up *then =
        post_receive(task, pipe, from, &(lw_payload){.buf = folding->landing, .bytes = bytes});
    if (then)
        then->folding = *folding;
}
