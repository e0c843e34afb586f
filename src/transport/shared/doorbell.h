/* A doorbell: a bit in shared memory for each writer, by which a reader skips its quiet rings.
 *
 * A writer presses its button after each record. That is only a load while the bit is set, and the
 * reader clears a bit only when its ring has been quiet for a long time. So a busy pair never moves
 * the doorbell's cache line.
 *
 * The writer has no fence between its record and that load, and so may miss that the bit has just
 * been cleared. Therefore the reader also watches one ring at a time whose bit may be clear: the
 * one that it has just cleared, and then each of the others in turn.
 */
#ifndef LW_TRANSPORT_SHARED_DOORBELL_H
#define LW_TRANSPORT_SHARED_DOORBELL_H

#include "transport/shared/ring_buffer.h"

enum { LW_BUTTONS_A_WORD = 64 };

typedef struct {
    atomic_ullong *word;
    uint64_t bit;
} lw_button;

/* The reader's end. It starts with its first two fields, and zeros. */
typedef struct {
    atomic_ullong *words;
    int writers;
    int watched;
    unsigned looks; /* since the watch has moved on */
} lw_doorbell;

/* A multiple of LW_LINE. */
static inline size_t lw_doorbell_bytes(int writers)
{
    return ((size_t)(writers - 1) / (8 * (size_t)LW_LINE) + 1) * LW_LINE;
}

static inline lw_button lw_button_of(atomic_ullong *words, int writer)
{
    return (lw_button){words + writer / LW_BUTTONS_A_WORD,
                       (uint64_t)1 << writer % LW_BUTTONS_A_WORD};
}

static inline bool lw_is_pressed(lw_button button)
{
    return atomic_load_explicit(button.word, memory_order_relaxed) & button.bit;
}

static inline void lw_press(lw_button button)
{
    if (!lw_is_pressed(button))
        atomic_fetch_or_explicit(button.word, button.bit, memory_order_release);
}

/* The bits of the writers from `first` on whose rings may have a record. `first` is a multiple of
 * LW_BUTTONS_A_WORD. */
static inline uint64_t lw_who_has_rung(const lw_doorbell *bell, int first)
{
    const unsigned watched = (unsigned)(bell->watched - first);
    return atomic_load_explicit(&bell->words[first / LW_BUTTONS_A_WORD], memory_order_acquire) |
           (watched < LW_BUTTONS_A_WORD ? (uint64_t)1 << watched : 0);
}

/* Call this after each look at the rings. If it returns true, call lw_move_watch(). */
static inline bool lw_watch_is_over(lw_doorbell *bell)
{
    enum { LOOKS_IN_A_WATCH = 16 };
    return ++bell->looks % LOOKS_IN_A_WATCH == 0;
}

static inline int lw_next_watched(const lw_doorbell *bell)
{
    return bell->watched + 1 < bell->writers ? bell->watched + 1 : 0;
}

/* `next_is_quiet` says that the next ring is empty, and has had no record since its last watch. */
static inline void lw_move_watch(lw_doorbell *bell, bool watched_has_record, bool next_is_quiet)
{
    if (watched_has_record)
        lw_press(lw_button_of(bell->words, bell->watched));
    bell->watched = lw_next_watched(bell);
    const lw_button next = lw_button_of(bell->words, bell->watched);
    if (next_is_quiet && lw_is_pressed(next))
        atomic_fetch_and(next.word, ~next.bit);
}

#endif
