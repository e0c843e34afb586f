#include "sched/message.h"

#include "transport/mpi_rules.h"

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
        m = lw_task_malloc(task, sizeof *m);
        if (m)
            m->on_heap = true;
    }
    return m;
}

static inline void free_message(lw_task *task, lw_message *m)
{
    if (m->on_heap) {
        lw_task_free_block(task, m, sizeof *m);
    } else {
        m->newer = task->spare;
        task->spare = m;
    }
}

__attribute__((cold)) static void refuse_length(lw_task *task, int address, size_t length,
                                                size_t expected)
{
    const bool too_long = length > expected;
    lw_record(&task->error, too_long ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
              "a message of %zu bytes came from address %d, where %s%zu were expected; the "
              "members' counts or datatypes differ, and LWGRP_CHECK=1 says how",
              length, address, too_long ? "only " : "", expected);
}

static inline void fold_landed(lw_task *task, const lw_folding *f, size_t bytes)
{
    lw_combine_from(task, f->fold, f->side, f->out, f->operand, f->landing, bytes);
}

void lw_retire_oldest(lw_task *task)
{
    lw_message *m = task->oldest;
    const lw_transfer *t = &m->transfer;

    task->oldest = m->newer;
    if (lw_mpi_on_comm(&task->error, t->result, t->receives ? "a receive" : "a send") &&
        !lw_failed(task)) {
        if (!lw_room_takes(&t->payload, t->length))
            refuse_length(task, t->address, t->length, t->payload.bytes);
        else if (m->folding.fold)
            fold_landed(task, &m->folding, t->length);
        else if (m->unpack_to)
            lw_unpack_into_room(task, m->unpack_to, t->payload.buf, t->length);
    }
    lw_transfer_forget(&task->poster, t);
    free_message(task, m);
}

static inline bool needs_envelope(const lw_task *task, const lw_pipe *pipe, int channel)
{
    return pipe ? channel < 0
                : (unsigned)channel > LW_MOST_PUBLIC_TAG &&
                      (unsigned)channel > (unsigned)task->whole.scope->endpoint->last_channel;
}

static lw_envelope envelope_of(const lw_task *task, int source, int channel)
{
    const lw_scope *scope = task->view->scope ? task->view->scope : task->whole.scope;
    return (lw_envelope){lw_context_of_channel(scope, channel),
                         source == MPI_ANY_SOURCE ? LW_ANY : source, LW_COLLECTIVE_TAG};
}

__attribute__((noinline)) static void put_in_envelope(const lw_task *task, lw_transfer *t)
{
    t->endpoint = task->whole.scope->endpoint;
    t->envelope = envelope_of(task, t->receives ? t->address : t->endpoint->address, t->channel);
    t->synchronous = !t->receives && !t->pipe && lw_must_synchronise(t->payload.bytes);
}

/* Through MPI, `typed` may give the data in the caller's own datatype. Returns the message, to
 * which the caller may add what follows its arrival, or NULL after an error. */
static inline lw_message *start(lw_task *task, bool receives, lw_pipe *pipe, lw_peer peer,
                                const lw_payload *payload, const lw_data *typed)
{
    lw_message *m = lw_failed(task) ? NULL : new_message(task);
    if (!m)
        return NULL;
    lw_transfer *t = &m->transfer;
    t->payload = *payload;
    t->pipe = pipe;
    t->address = peer.address;
    t->channel = peer.channel;
    t->receives = receives;
    t->endpoint = NULL;
    if (needs_envelope(task, pipe, peer.channel)) {
        put_in_envelope(task, t);
    } else if (!pipe) {
        t->mpi.comm = task->whole.comm;
        t->mpi.type = typed ? typed->type.handle : MPI_PACKED;
        t->mpi.count = typed ? typed->count : (MPI_Count)payload->bytes;
    }
    if (!lw_transfer_post(&task->error, &task->poster, t)) {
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

/* Turn the collected messages into transfers, since the round has others that cannot wait. */
__attribute__((noinline)) static void start_collected(lw_task *task)
{
    const lw_short_round *round = task->short_round;
    const int count = task->collected;
    task->collected = 0;
    const uint64_t posted = task->posted;
    for (int i = 0; i < count; i++) {
        task->posted = round->numbers[i];
        const lw_short_message *s = &round->messages[i];
        lw_message *m = start(task, s->receives, NULL, (lw_peer){s->address, s->channel},
                              &(lw_payload){.buf = s->buf, .bytes = (size_t)s->bytes}, NULL);
        if (m && round->foldings[i].fold)
            m->folding = round->foldings[i];
    }
    task->posted = posted;
}

static inline lw_message *post(lw_task *task, bool receives, lw_pipe *pipe, lw_peer peer,
                               const lw_payload *payload, const lw_data *typed)
{
    if (task->collected > 0)
        start_collected(task);
    return start(task, receives, pipe, peer, payload, typed);
}

/* Add a message through MPI to the short round, if it belongs there. Returns the place for its
 * fold, or NULL if it does not. */
static inline lw_folding *collect(lw_task *task, bool receives, lw_peer peer, const void *packed,
                                  size_t bytes)
{
    lw_short_round *round = task->short_round;
    if (!round || bytes > LW_ROUND_LONGEST || task->oldest ||
        task->collected == LW_ROUND_MESSAGES || lw_failed(task) ||
        needs_envelope(task, NULL, peer.channel))
        return NULL;
    const int i = task->collected++;
    round->numbers[i] = task->posted++;
    round->messages[i] =
        (lw_short_message){(void *)packed, (int)bytes, peer.address, peer.channel, receives, bytes};
    round->foldings[i].fold = NULL;
    return &round->foldings[i];
}

void lw_end_short_round(lw_task *task)
{
    if (task->lag > 0 || lw_failed(task)) {
        start_collected(task);
        return;
    }
    lw_short_round *round = task->short_round;
    const int count = task->collected;
    task->collected = 0;
    lw_mpi_run_round(&task->error, task->whole.comm, count, round->messages);
    for (int i = 0; i < count && !lw_failed(task); i++) {
        const lw_short_message *m = &round->messages[i];
        if (m->length != (size_t)m->bytes)
            refuse_length(task, m->address, m->length, (size_t)m->bytes);
        else if (round->foldings[i].fold)
            fold_landed(task, &round->foldings[i], m->length);
    }
}

static inline lw_pipe *pipe_to(const lw_task *task, lw_peer peer)
{
    return lw_pipe_to(task->whole.node, peer.address);
}

/* The sender's address, and the channel that the caller receives on. */
static inline lw_peer source(const lw_task *task, lw_peer from)
{
    return (lw_peer){from.address, task->view->self.channel};
}

__attribute__((noinline)) static lw_message *post_packed(lw_task *task, bool receives,
                                                         lw_pipe *pipe, lw_peer peer,
                                                         const void *packed, size_t bytes)
{
    return post(task, receives, pipe, peer, &(lw_payload){.buf = (char *)packed, .bytes = bytes},
                NULL);
}

static inline bool send_now(const lw_task *task, lw_pipe *pipe, int channel, const void *packed,
                            size_t bytes)
{
    if (channel >= 0)
        return lw_send_now(pipe, channel, packed, bytes);
    const lw_envelope envelope = envelope_of(task, task->whole.self.address, channel);
    return lw_send_envelope_now(pipe, &envelope, packed, bytes);
}

/* The short path is written once, and compiled twice: here for any size and with locks, and in the
 * callers for one slot and one thread, where it calls nothing. */
__attribute__((noinline)) static void send_any(lw_task *task, lw_peer to, const void *packed,
                                               size_t bytes)
{
    lw_pipe *pipe = pipe_to(task, to);
    if (pipe && !lw_failed(task) && send_now(task, pipe, to.channel, packed, bytes))
        task->posted++;
    else if (pipe || !collect(task, false, to, packed, bytes))
        post_packed(task, false, pipe, to, packed, bytes);
}

static inline lw_pipe *pipe_for_one_slot(const lw_task *task, lw_peer peer, size_t bytes)
{
    return bytes <= LW_SLOT_BYTES && peer.channel >= 0 && !lw_threaded && !lw_failed(task)
               ? lw_pipe_by_arithmetic(task->whole.node, peer.address)
               : NULL;
}

void lw_send(lw_task *task, lw_peer to, const void *packed, size_t bytes)
{
    lw_pipe *pipe = pipe_for_one_slot(task, to, bytes);
    if (pipe && lw_pipe_send_now(pipe, to.channel, packed, bytes))
        task->posted++;
    else
        send_any(task, to, packed, bytes);
}

__attribute__((noinline)) static bool receive_envelope_now(const lw_task *task, lw_pipe *pipe,
                                                           lw_payload room)
{
    lw_envelope pattern = envelope_of(task, pipe->address, task->view->self.channel);
    return lw_receive_envelope_now(pipe, &pattern, &room, 1);
}

static inline bool receive_now(lw_task *task, lw_pipe *pipe, const lw_payload *room)
{
    const int channel = task->view->self.channel;
    const bool received =
        !lw_failed(task) && (channel >= 0 ? lw_receive_now(pipe, channel, room)
                                          : receive_envelope_now(task, pipe, *room));
    task->posted += received;
    return received;
}

__attribute__((noinline)) static void recv_any(lw_task *task, lw_peer from, void *packed,
                                               size_t bytes)
{
    lw_pipe *pipe = pipe_to(task, from);
    if (pipe ? !receive_now(task, pipe, &(lw_payload){.buf = packed, .bytes = bytes})
             : !collect(task, true, source(task, from), packed, bytes))
        post_packed(task, true, pipe, source(task, from), packed, bytes);
}

void lw_recv(lw_task *task, lw_peer from, void *packed, size_t bytes)
{
    lw_pipe *pipe = pipe_for_one_slot(task, source(task, from), bytes);
    if (pipe && lw_pipe_receive_now(pipe, task->view->self.channel,
                                    &(lw_payload){.buf = packed, .bytes = bytes}))
        task->posted++;
    else
        recv_any(task, from, packed, bytes);
}

void lw_recv_up_to(lw_task *task, lw_peer from, void *packed, size_t room)
{
    post(task, true, pipe_to(task, from), source(task, from),
         &(lw_payload){.buf = packed, .bytes = room, .takes_less = true}, NULL);
}

/* A receive from anyone must find all its messages in one place: in MPI, or in the matcher. */
static int mailbox_channel(const lw_task *task)
{
    return needs_envelope(task, NULL, LW_MAILBOX_CHANNEL) ? -LW_MAILBOX_CHANNEL
                                                          : LW_MAILBOX_CHANNEL;
}

void lw_send_to_mailbox(lw_task *task, int address, const void *packed, size_t bytes)
{
    const lw_peer to = {address, mailbox_channel(task)};
    post_packed(task, false, to.channel < 0 ? pipe_to(task, to) : NULL, to, packed, bytes);
}

void lw_recv_from_mailbox(lw_task *task, void *packed, size_t bytes)
{
    post_packed(task, true, NULL, (lw_peer){MPI_ANY_SOURCE, mailbox_channel(task)}, packed, bytes);
}

/* MPI takes the caller's datatype as it is. Shared memory and envelopes need a packed copy. */
void lw_send_with_holes(lw_task *task, lw_peer to, lw_data data)
{
    const size_t bytes = lw_bytes(&data);
    if (pipe_to(task, to) || needs_envelope(task, NULL, to.channel))
        lw_send(task, to, lw_packed_copy(task, &data), bytes);
    else
        post(task, false, NULL, to, &(lw_payload){.buf = data.buf, .bytes = bytes}, &data);
}

void lw_recv_with_holes(lw_task *task, lw_peer from, lw_data data, bool takes_less)
{
    lw_payload room = {.buf = data.buf, .bytes = lw_bytes(&data), .takes_less = takes_less};
    lw_pipe *pipe = pipe_to(task, from);
    if (!pipe && !needs_envelope(task, NULL, task->view->self.channel)) {
        post(task, true, NULL, source(task, from), &room, &data);
        return;
    }
    const lw_data *target = lw_keep(task, &data, sizeof data);
    room.buf = lw_alloc(task, room.bytes);
    lw_message *m = post(task, true, pipe, source(task, from), &room, NULL);
    if (m)
        m->unpack_to = target;
}

/* Whether a fold into `out` can begin before the messages in flight have finished. */
static inline bool independent(const lw_task *task, const char *out, size_t bytes)
{
    for (const lw_message *m = task->oldest; m; m = m->newer) {
        const lw_transfer *t = &m->transfer;
        const uintptr_t sent = (uintptr_t)t->payload.buf;
        const bool overlaps =
            sent < (uintptr_t)out + bytes && (uintptr_t)out < sent + t->payload.bytes;
        if (t->receives || (overlaps && !lw_transfer_done(t)))
            return false;
    }
    return task->collected == 0;
}

void lw_recv_fold(lw_task *task, lw_peer from, const lw_folding *folding, size_t bytes)
{
    lw_pipe *pipe = pipe_to(task, from);
    const lw_fold *fold = folding->fold;
    if (pipe && fold->streams && independent(task, folding->out, bytes)) {
        const lw_payload room = {.buf = folding->out,
                                 .bytes = bytes,
                                 .kernel = fold->kernel,
                                 .operand = folding->operand,
                                 .arrives_left = folding->side == LW_LEFT};
        if (!receive_now(task, pipe, &room))
            post(task, true, pipe, source(task, from), &room, NULL);
        return;
    }
    lw_folding *later =
        pipe ? NULL : collect(task, true, source(task, from), folding->landing, bytes);
    if (later) {
        *later = *folding;
        return;
    }
    lw_message *m = post_packed(task, true, pipe, source(task, from), folding->landing, bytes);
    if (m)
        m->folding = *folding;
}
