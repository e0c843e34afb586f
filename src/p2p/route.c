/* Routing in radix 4, on the barrier's rounds.
 *
 * An item's offset is written with the digits -1, 0, 1 and 2, and round k moves it by its digit k
 * times 4^k, which is to a neighbour. In each round a member sends one bundle to each of three
 * neighbours, even an empty one. So nobody needs to know who sends to it, or when all is done.
 *
 *     P = 13:  offset 7 = -1 + 2 * 4, so the item goes one to the left and then eight to the right
 *
 * Whoever holds an item before the last round is its receiver's neighbour, and so can answer for
 * it. The answers go back by the same digits with the sides swapped. The bundles also spread
 * whether anybody has asked; if nobody has, there is no way back.
 *
 * Cost: R = ceil(log4 P) rounds of three messages, and R - 1 more for answers. An item is copied in
 * at most R rounds. A bundle of over 4 KiB takes a second message.
 */
#include "p2p/route.h"

#include "coll/allgather/directory.h"
#include "coll/pattern/window.h"
#include "sched/message.h"

/* A bundle is a heading and then items. Its first part is received before its size is known. */
typedef struct {
    uint64_t bytes; /* of the items */
    uint32_t mark;  /* tells it from the message of a member that is in another call */
    uint32_t anybody_asks;
} heading;

enum {
    FIRST_PART = 4 << 10,
    ITEMS_IN_FIRST_PART = FIRST_PART - sizeof(heading),
    MARK = 0x6c777270
};

/* What goes to one neighbour in a round, and comes from the opposite one. */
typedef struct {
    lw_peer to, from;
    heading *out, *in;
} hop;

typedef struct {
    lw_phase phase;
    lw_items *items;
    lw_connections **table;
    lw_items answers;
    lw_items bundles; /* room for those that go out in a round */
    int round;        /* the next */
    bool going_back, anybody_asks, first_parts_are_due;
    int hop_count;
    hop hops[LW_MOST_PIECES];
} routing;

enum { STAYS = LW_MOST_PIECES };

/* The piece of the round that an item travels with, in the order of lw_pieces(), or STAYS. */
static int hop_of(const lw_item *item, int round)
{
    /* With 1 added to each digit, the digits are those of an ordinary number. */
    static const int hops[] = {1, STAYS, 0, 2};
    return hops[((uint32_t)item->offset + 0x55555555U) >> 2 * round & 3];
}

bool lw_reserve_items(lw_task *task, lw_items *items, size_t bytes)
{
    const size_t needed = items->used + bytes;
    if (needed > items->room) {
        /* Scratch memory is not given back, but doubling bounds what is left behind. */
        const size_t room = needed > 2 * items->room ? needed : 2 * items->room;
        char *start = lw_alloc(task, room);
        if (!start)
            return false;
        lw_copy_bytes(start, items->start, items->used);
        *items = (lw_items){start, items->used, room};
    }
    return !lw_failed(task);
}

static lw_item *append(lw_items *items, int offset, size_t bytes)
{
    const size_t size = lw_item_size(bytes);
    char *place = items->start + items->used;
    items->used += size;
    memset(place + size - alignof(lw_item), 0, alignof(lw_item)); /* the padding is sent too */
    *(lw_item *)place = (lw_item){.offset = offset, .bytes = (uint16_t)bytes};
    return (lw_item *)place;
}

lw_item *lw_add_item(const lw_view *view, lw_items *items, int rank, size_t bytes)
{
    /* Only the offsets of the final window have their digits among the rounds' pieces. */
    const int ahead = lw_wrap((int64_t)rank - view->rank, view->size);
    const bool to_the_left = ahead >= view->size - lw_final_reach(view->size, LW_RADIX_4);
    return append(items, to_the_left ? ahead - view->size : ahead, bytes);
}

static lw_items *cargo(routing *s)
{
    return s->going_back ? &s->answers : s->items;
}

static void plan_round(lw_task *task, routing *s)
{
    lw_piece pieces[LW_MOST_PIECES];
    s->hop_count = lw_pieces(task->view->size, LW_RADIX_4, s->round, pieces);
    for (int i = 0; i < s->hop_count; i++) {
        const lw_side side = s->going_back ? lw_opposite(pieces[i].side) : pieces[i].side;
        s->hops[i].to = lw_neighbour(task->view, side, pieces[i].scale);
        s->hops[i].from = lw_neighbour(task->view, lw_opposite(side), pieces[i].scale);
        if (!s->hops[i].in)
            s->hops[i].in = lw_alloc(task, FIRST_PART);
    }
}

/* Before the last round. */
static void answer(lw_task *task, routing *s)
{
    for (const lw_item *item = NULL; (item = lw_next_item(s->items, item));) {
        if (!item->asks || !lw_reserve_items(task, &s->answers, lw_item_size(sizeof(lw_peer))))
            continue;
        const int i = hop_of(item, s->round);
        *(lw_peer *)lw_contents(append(&s->answers, item->offset, sizeof(lw_peer))) =
            i == STAYS ? task->view->self : s->hops[i].to;
    }
}

/* Move the items that travel in this round into their bundles, and close up the others. */
static bool make_bundles(lw_task *task, routing *s)
{
    lw_items *items = cargo(s);
    size_t bytes[STAYS + 1] = {0};
    for (const lw_item *item = NULL; (item = lw_next_item(items, item));)
        bytes[hop_of(item, s->round)] += lw_item_size(item->bytes);
    if (!lw_reserve_items(task, &s->bundles,
                          items->used - bytes[STAYS] + sizeof(heading) * 2 * LW_MOST_PIECES))
        return false;

    char *ends[STAYS + 1] = {[STAYS] = items->start};
    heading *next = (heading *)s->bundles.start;
    for (int i = 0; i < LW_MOST_PIECES; i++) {
        *next = (heading){bytes[i], MARK, s->anybody_asks};
        s->hops[i].out = next++;
        ends[i] = (char *)next;
        next += (bytes[i] + sizeof *next - 1) / sizeof *next;
    }
    for (const lw_item *item = lw_next_item(items, NULL), *after = NULL; item; item = after) {
        after = lw_next_item(items, item);
        const size_t size = lw_item_size(item->bytes);
        char **end = &ends[hop_of(item, s->round)];
        memmove(*end, item, size);
        *end += size;
    }
    items->used = bytes[STAYS];
    return true;
}

static size_t in_first_part(const heading *bundle)
{
    return bundle->bytes < ITEMS_IN_FIRST_PART ? bundle->bytes : ITEMS_IN_FIRST_PART;
}

static void post_first_parts(lw_task *task, const routing *s)
{
    for (const hop *h = s->hops; h < s->hops + s->hop_count; h++) {
        h->in->mark = 0;
        lw_recv_up_to(task, h->from, h->in, FIRST_PART);
    }
    for (const hop *h = s->hops; h < s->hops + s->hop_count; h++)
        lw_send(task, h->to, h->out, sizeof(heading) + in_first_part(h->out));
}

/* Take in the first parts, and post the rest of each long bundle. Returns whether to wait. */
static bool post_second_parts(lw_task *task, routing *s)
{
    const uint64_t posted = task->posted;
    lw_items *items = cargo(s);
    size_t bytes = 0;
    for (const hop *h = s->hops; h < s->hops + s->hop_count; h++) {
        if (h->in->mark == MARK)
            bytes += h->in->bytes;
        else
            lw_record(&task->error, MPI_ERR_OTHER,
                      "a message of another call came from address %d; the members' calls differ, "
                      "and LWGRP_CHECK=1 says how",
                      h->from.address);
    }
    if (!lw_reserve_items(task, items, bytes))
        return true;

    for (const hop *h = s->hops; h < s->hops + s->hop_count; h++) {
        s->anybody_asks |= h->in->anybody_asks != 0;
        const size_t came = in_first_part(h->in);
        if (came > 0)
            memcpy(items->start + items->used, h->in + 1, came);
        if (came < h->in->bytes)
            lw_recv(task, h->from, items->start + items->used + came, h->in->bytes - came);
        items->used += h->in->bytes;
    }
    for (const hop *h = s->hops; h < s->hops + s->hop_count; h++)
        if (h->out->bytes > ITEMS_IN_FIRST_PART)
            lw_send(task, h->to, (char *)h->out + FIRST_PART, h->out->bytes - ITEMS_IN_FIRST_PART);
    return task->posted > posted || lw_failed(task);
}

static void keep_answers(lw_task *task, const routing *s)
{
    for (const lw_item *item = NULL; !lw_failed(task) && (item = lw_next_item(&s->answers, item));)
        lw_add_connection(&task->error, s->table, lw_rank_by(task->view, item->offset),
                          *(const lw_peer *)lw_contents(item));
}

static lw_next step(lw_task *task, void *state, int turn)
{
    routing *s = state;
    const int rounds = lw_rounds(task->view->size, LW_RADIX_4);
    (void)turn;
    if (s->first_parts_are_due) {
        s->first_parts_are_due = false;
        if (post_second_parts(task, s))
            return LW_MORE;
    }
    if (s->round == rounds) {
        if (!s->anybody_asks)
            return LW_DONE;
        s->going_back = true;
        s->round = 0;
    }
    if (s->going_back && s->round == rounds - 1) {
        keep_answers(task, s);
        return LW_DONE;
    }

    plan_round(task, s);
    if (s->round == rounds - 1)
        answer(task, s);
    if (make_bundles(task, s))
        post_first_parts(task, s);
    s->first_parts_are_due = true;
    s->round++;
    return LW_MORE;
}

lw_phase *lw_route_items(lw_task *task, lw_items *items, lw_connections **answers)
{
    bool asks = false;
    for (const lw_item *item = NULL; !asks && (item = lw_next_item(items, item));)
        asks = item->asks;
    return LW_PHASE(task, routing, step, .items = items, .table = answers, .anybody_asks = asks);
}
