#include "transport/mpi/guard.h"

#include "util/clock.h"

enum { MEAN_GAP = 256 << 10, FEWEST_LETTERS = 32, MORE_LETTERS = 128 };

/* In seconds. */
static const double patience_with_marker = 0.1, patience_with_mpi = 0.05;

atomic_size_t lw_bytes_until_marker = MEAN_GAP;

lw_list lw_paused;

typedef struct {
    lw_letter *letter; /* NULL once it has been received, or is too old to matter */
    double sent;
} marker;

static marker latest, previous;

/* The gaps vary, so that no pattern of calls can keep one receiver from ever getting a marker. */
void lw_draw_next_marker(void)
{
    static atomic_uint state;
    const unsigned draw = atomic_fetch_add(&state, 0x9e3779b9U) >> 8;
    lw_bytes_until_marker = MEAN_GAP / 2 + draw % MEAN_GAP;
}

static void keep(marker *place, marker value)
{
    if (place->letter)
        place->letter->keeper = NULL;
    *place = value;
    if (place->letter)
        place->letter->keeper = &place->letter;
}

bool lw_send_marker(lw_error *error, lw_letter *letter, const lw_transfer *send, lw_destination to)
{
    lw_copy_bytes(letter->data, send->payload.buf, letter->bytes);
    const marker older = latest;
    keep(&latest, (marker){letter, lw_seconds()});
    keep(&previous, older);
    return lw_outbox_send(error, letter, to, true);
}

static bool receiver_is_behind(void)
{
    if (previous.letter)
        lw_outbox_test(previous.letter);
    if (previous.letter && lw_seconds() - previous.sent > patience_with_marker) {
        keep(&previous, (marker){0});
        latest.sent = lw_seconds(); /* or the time of this pause would count for the next too */
    }
    return previous.letter;
}

/* MPI may be waiting for receives to be posted. So each time that nothing has moved for a while,
 * more letters are allowed. */
static bool mpi_is_behind(void)
{
    static size_t allowed = FEWEST_LETTERS;
    static double stuck_since;
    const size_t before = lw_outbox_length();
    if (before < FEWEST_LETTERS)
        allowed = FEWEST_LETTERS;
    if (before > allowed)
        lw_outbox_test_oldest();
    if (before <= allowed || lw_outbox_length() < before)
        stuck_since = 0;
    else if (lw_has_lasted(&stuck_since, patience_with_mpi))
        allowed = before + MORE_LETTERS;
    return lw_outbox_length() > allowed;
}

static bool must_pause(void)
{
    return receiver_is_behind() || mpi_is_behind();
}

void lw_complete_or_pause(lw_transfer *send)
{
    if (!lw_paused.first && !must_pause()) {
        lw_transfer_complete(send);
        return;
    }
    send->stage = LW_PAUSED;
    lw_list_append(&lw_paused, &send->link);
}

bool lw_end_pause(void)
{
    if (must_pause())
        return false;
    while (lw_paused.first) {
        lw_transfer *send = lw_first_transfer(&lw_paused);
        lw_list_remove(&lw_paused, &send->link);
        lw_transfer_complete(send);
    }
    return true;
}
