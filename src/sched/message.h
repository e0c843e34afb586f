/* Posting a round's messages, at any size and in any number.
 *
 * Two members may be neighbours at several distances, and their messages match in order. So both
 * ends post in one order. In a round with one send, that is posted before the receive, since
 * another member is waiting for it. In a round with several, the receives are posted first, so that
 * early messages need not be stored.
 *
 * A message goes through a pipe if its peer is on the node. Otherwise it is a direct transfer if
 * its channel can be an MPI tag, or part of a short round, and else it goes over the wire. Phases
 * see no difference.
 */
#ifndef LW_SCHED_MESSAGE_H
#define LW_SCHED_MESSAGE_H

#include "sched/short_round.h"

void lw_send(lw_task *task, lw_peer to, const void *packed, size_t bytes);
void lw_recv(lw_task *task, lw_peer from, void *packed, size_t bytes);

/* Send the same data to several members, each of which receives it as any other message. Those on
 * the node read one copy of it, so none of them may wait for another before it posts its receive.
 */
void lw_send_to_many(lw_task *task, const lw_peer to[], int count, const void *packed,
                     size_t bytes);

/* A receive that accepts a shorter message too. */
void lw_recv_up_to(lw_task *task, lw_peer from, void *packed, size_t room);

/* A message to a member that does not know who will send it. */
void lw_send_to_mailbox(lw_task *task, int address, const void *packed, size_t bytes);
void lw_recv_from_mailbox(lw_task *task, void *packed, size_t bytes);

void lw_send_with_holes(lw_task *task, lw_peer to, lw_data data);
void lw_recv_with_holes(lw_task *task, lw_peer from, lw_data data, bool takes_less);

/* These skip empty data, as the other end does. */
static inline void lw_send_data(lw_task *task, lw_peer to, const lw_data *data)
{
    if (lw_bytes(data) > 0 && data->type.dense)
        lw_send(task, to, data->buf, lw_bytes(data));
    else if (lw_bytes(data) > 0)
        lw_send_with_holes(task, to, *data);
}

static inline void lw_recv_data(lw_task *task, lw_peer from, const lw_data *data)
{
    if (lw_bytes(data) > 0 && data->type.dense)
        lw_recv(task, from, data->buf, lw_bytes(data));
    else if (lw_bytes(data) > 0)
        lw_recv_with_holes(task, from, *data, false);
}

/* Receive one message, which may be empty, into the start of `room`. */
static inline void lw_recv_into_room(lw_task *task, lw_peer from, const lw_data *room)
{
    if (room->type.dense || lw_bytes(room) == 0)
        lw_recv_up_to(task, from, room->buf, lw_bytes(room));
    else
        lw_recv_with_holes(task, from, *room, true);
}

/* Receive and fold. The fold takes effect after all that the task has posted before, so `out` may
 * be the buffer of an earlier send or fold. Where it can, it reads straight from shared memory. */
void lw_recv_fold(lw_task *task, lw_peer from, const lw_folding *folding, size_t bytes);

static inline void lw_send_to(lw_task *task, lw_side side, int scale, const void *packed,
                              size_t bytes)
{
    lw_send(task, lw_neighbour(task->view, side, scale), packed, bytes);
}

static inline void lw_recv_from(lw_task *task, lw_side side, int scale, void *packed, size_t bytes)
{
    lw_recv(task, lw_neighbour(task->view, side, scale), packed, bytes);
}

/* A message in flight, and what is left to do when it has come. */
typedef struct lw_message {
    alignas(max_align_t) lw_transfer transfer;
    struct lw_message *newer;
    uint64_t number; /* among those that the task has posted */
    bool on_heap;
    lw_follow_up then;
} lw_message;

/* How many messages the task has posted from the oldest in flight on. */
static inline uint64_t lw_in_flight(const lw_task *task)
{
    if (task->oldest)
        return task->posted - task->oldest->number;
    return task->listed > 0 ? task->posted - task->list->number : 0;
}

/* For a phase that keeps a window of messages in flight. If more than `most` are, this returns
 * true, and the step returns LW_MORE. Its next step then runs as soon as there are no more. */
static inline bool lw_window_is_full(lw_task *task, unsigned most)
{
    if (lw_in_flight(task) <= most)
        return false;
    task->lag = most;
    return true;
}

/* Make transfers of the messages that have been listed for a short round. */
void lw_post_listed(lw_task *task);

/* For the driver: check and finish the oldest message, whose transfer is done. */
void lw_retire_oldest(lw_task *task);

#endif
