/* Taking small items to any ranks, along the neighbours, and learning how to reach those ranks. */
#ifndef LW_P2P_ROUTE_H
#define LW_P2P_ROUTE_H

#include "group/peers.h"
#include "sched/task.h"

/* An item's label. Its contents follow it, and the next label follows them. */
typedef struct {
    int offset; /* from its sender to its receiver */
    uint16_t bytes;
    bool asks;    /* the sender wants the receiver's peer */
    bool is_note; /* it stands for data that travels apart from it */
} lw_item;

/* Items end to end, in scratch memory. All zeros is an empty list. */
typedef struct {
    char *start;
    size_t used, room;
} lw_items;

static inline size_t lw_item_size(size_t contents)
{
    return sizeof(lw_item) +
           (contents + alignof(lw_item) - 1) / alignof(lw_item) * alignof(lw_item);
}

static inline void *lw_contents(const lw_item *item)
{
    return (lw_item *)item + 1;
}

/* The item after this one, or the first after NULL. It is NULL past the last. */
static inline const lw_item *lw_next_item(const lw_items *items, const lw_item *item)
{
    const size_t at =
        item ? (size_t)((const char *)item - items->start) + lw_item_size(item->bytes) : 0;
    return at < items->used ? (const lw_item *)(items->start + at) : NULL;
}

/* Make room for that many more bytes. It fails only if the task has. */
bool lw_reserve_items(lw_task *task, lw_items *items, size_t bytes);

/* Append an item for a rank, in room that has been reserved. The caller fills in the contents. */
lw_item *lw_add_item(const lw_view *view, lw_items *items, int rank, size_t bytes);

/* The sender of an item that has arrived. */
static inline int lw_sender_of(const lw_view *view, const lw_item *item)
{
    return lw_wrap((int64_t)view->rank - item->offset, view->size);
}

/* Send the items, and leave in their place those that have come. Items with the same sender and
 * receiver keep their order. The peers that were asked for are added to `answers`. */
lw_phase *lw_route_items(lw_task *task, lw_items *items, lw_connections **answers);

#endif
