/* The member at position p in the order of all records uses rank p of the parent as its mailbox.
 * The mailboxes of a new group are then in a row, and so can find each other by arithmetic:
 *
 *     1. each member sends its address to its mailbox
 *     2. each mailbox exchanges that with the mailboxes 2^d places away in the new group
 *     3. each mailbox returns the lists
 *
 * The first receive is from any source. It cannot take a message of a later split, whose sender
 * must first have heard from every member in that split's survey.
 *
 * Cost: 3 rounds, where pointer doubling takes ceil(log2 P) - 1.
 */
#include "split/mailbox.h"

#include "group/family.h"

typedef struct {
    int address; /* of the sender, which receives its lists on the root's channel */
    int size, rank;
    lw_peer peer;
} letter;

typedef struct {
    lw_phase phase;
    lw_place *place;
    int position;
    bool serving;
    letter mine, client;
    lw_peer served[2 * LW_MOST_SCALES], returned[2 * LW_MOST_SCALES]; /* left, right, left, ... */
} mailbox;

/* In a private root, ranks are addresses. */
static lw_peer member(int rank)
{
    return (lw_peer){rank, LW_ROOT_CHANNEL};
}

static size_t list_bytes(int size)
{
    return 2 * (size_t)lw_scales(size) * sizeof(lw_peer);
}

static void exchange(lw_task *task, mailbox *s)
{
    const letter *c = &s->client;
    const int first = task->view->rank - c->rank;
    const int entries = 2 * lw_scales(c->size);
    for (int i = 0; i < entries; i++)
        lw_recv(task, member(first + lw_rank_at(c->rank, c->size, (lw_side)(i % 2), i / 2)),
                &s->served[i], sizeof(lw_peer));
    for (int i = 0; i < entries; i++)
        lw_send(task, member(first + lw_rank_at(c->rank, c->size, (lw_side)(i % 2), i / 2)),
                &c->peer, sizeof(lw_peer));
}

static lw_next step(lw_task *task, void *state, int turn)
{
    mailbox *s = state;
    const bool client = s->mine.size > 0;
    if (turn == 0) {
        if (s->serving)
            lw_recv_from_mailbox(task, &s->client, sizeof s->client);
        if (client)
            lw_send_to_mailbox(task, s->position, &s->mine, sizeof s->mine);
    } else if (turn == 1 && s->serving) {
        exchange(task, s);
    } else if (turn == 2) {
        if (client)
            lw_recv(task, member(s->position), s->returned, list_bytes(s->mine.size));
        if (s->serving)
            lw_send(task, member(s->client.address), s->served, list_bytes(s->client.size));
    } else if (turn == 3) {
        s->place->known = lw_scales(s->mine.size);
        for (int i = 0; i < 2 * s->place->known; i++)
            s->place->far[i % 2][i / 2] = s->returned[i];
    }
    return turn < 3 ? LW_MORE : LW_DONE;
}

lw_phase *lw_mailbox(lw_task *task, const lw_split_counts *counts, lw_peer self, lw_place *place)
{
    return LW_PHASE(task, mailbox, step, .place = place,
                    .position = counts->smaller + counts->before,
                    .serving = task->view->rank < counts->total,
                    .mine = {task->view->self.address, place->size, place->rank, self});
}
