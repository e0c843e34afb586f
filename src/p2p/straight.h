/* Any set of messages that go straight between members, with a bounded number in flight. */
#ifndef LW_P2P_STRAIGHT_H
#define LW_P2P_STRAIGHT_H

#include "sched/task.h"

/* The caller's end of one message. */
typedef struct {
    int sender, receiver; /* ranks, which differ */
    int number;           /* both ends know it, and no other message of the sender's has it */
    lw_peer peer;         /* of the other end */
    lw_data data;
} lw_straight_message;

/* Send and receive the messages. It sorts the array, which must stay in place. */
lw_phase *lw_exchange_straight(lw_task *task, size_t count, lw_straight_message messages[]);

#endif
