#include "transport/mpi/guard.h"

#include "util/clock.h"

enum { MEAN_GAP = 256 << 10 };

atomic_size_t lw_bytes_until_marker = MEAN_GAP;

lw_list lw_paused;

/* Those that have not been received, by their receivers. */
static lw_queues markers;

/* The gaps vary, so that no pattern of calls can keep one receiver from ever getting a marker. */
void lw_draw_next_marker(void)
{
    static atomic_uint state;
    const unsigned draw = atomic_fetch_add(&state, 0x9e3779b9U) >> 8;
    lw_bytes_until_marker = MEAN_GAP / 2 + draw % MEAN_GAP;
}

static uint64_t key_of(lw_destination to)
{
    return (uint64_t)(uintptr_t)to.comm << 32 ^ (uint32_t)to.address;
}

bool lw_send_marker(lw_error *error, const lw_transfer *send, lw_destination to)
{
    lw_letter *letter = lw_new_letter(error, send->payload.bytes);
    if (!letter)
        return false;
    lw_copy_bytes(letter->data, send->payload.buf, letter->bytes);
    letter->table = &markers;
    lw_enqueue(&markers, lw_queue_of(&markers, key_of(to)), key_of(to), &letter->entry);
    return lw_outbox_send(error, letter, to, true);
}

/* The oldest marker to a receiver, if there is a newer one too. */
static lw_letter *earlier_marker(uint64_t receiver)
{
    lw_queued *first = *lw_queue_of(&markers, receiver);
    return first && first->next ? LW_CONTAINER(first, lw_letter, entry) : NULL;
}

static bool must_pause(lw_pause_for_marker *pause)
{
    static const double longest = 0.1;
    lw_letter *marker = earlier_marker(pause->receiver);
    if (!marker)
        return false;
    if (lw_has_lasted(&pause->since, longest))
        lw_unlist_letter(marker);
    else
        lw_outbox_test(marker);
    return earlier_marker(pause->receiver);
}

void lw_complete_or_pause(lw_transfer *send, lw_destination to)
{
    send->pause = (lw_pause_for_marker){key_of(to), 0};
    if (!must_pause(&send->pause)) {
        lw_transfer_complete(send);
        return;
    }
    send->stage = LW_PAUSED;
    lw_list_append(&lw_paused, &send->link);
}

bool lw_end_pause(void)
{
    lw_transfer *send = LW_CONTAINER(lw_list_rotate(&lw_paused), lw_transfer, link);
    if (must_pause(&send->pause))
        return false;
    lw_list_remove(&lw_paused, &send->link);
    lw_transfer_complete(send);
    return true;
}
