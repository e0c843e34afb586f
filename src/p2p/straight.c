/* MPI libraries slow down with thousands of messages in flight, so a member keeps to a window.
 *
 * All members post in one order: by number, and then by the distance from sender to receiver. A
 * member has at most one send and one receive at each place in that order. So the first message
 * that has not finished is within the window at both its ends, and there is no deadlock.
 */
#include "p2p/straight.h"

#include "base/settings.h"
#include "sched/message.h"

typedef struct {
    lw_phase phase;
    const lw_straight_message *next, *end;
} straight;

static int by_place_in_order(const void *left, const void *right)
{
    const lw_straight_message *a = left;
    const lw_straight_message *b = right;
    if (a->number != b->number)
        return a->number < b->number ? -1 : 1;
    const int distances[2] = {a->receiver - a->sender, b->receiver - b->sender};
    return (distances[0] > distances[1]) - (distances[0] < distances[1]);
}

static lw_next step(lw_task *task, void *state, int turn)
{
    straight *s = state;
    (void)turn;
    for (; s->next < s->end && !lw_failed(task); s->next++) {
        if (lw_window_is_full(task, 2 * (unsigned)lw_limit(LW_WINDOW) - 1))
            return LW_MORE;
        if (s->next->sender == task->view->rank)
            lw_send_data(task, s->next->peer, &s->next->data);
        else
            lw_recv_data(task, s->next->peer, &s->next->data);
    }
    return LW_DONE;
}

lw_phase *lw_exchange_straight(lw_task *task, size_t count, lw_straight_message messages[])
{
    if (count == 0 || lw_failed(task))
        return NULL;
    qsort(messages, count, sizeof *messages, by_place_in_order);
    return LW_PHASE(task, straight, step, .next = messages, .end = messages + count);
}
