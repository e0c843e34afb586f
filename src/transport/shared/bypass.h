/* Long writes to shared memory, which go past the caches where that is quicker.
 *
 * An ordinary store first takes its cache line back from the reader's core. That is cheap if the
 * two cores share a cache, but it takes several times as long as the copy itself between the dies
 * of an AMD EPYC. A non-temporal store goes to memory and does not wait for the line. No system
 * call says which is quicker, least of all in a virtual machine, so the writer times both now and
 * then.
 */
#ifndef LW_TRANSPORT_SHARED_BYPASS_H
#define LW_TRANSPORT_SHARED_BYPASS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    unsigned writes;   /* since the last trial */
    unsigned interval; /* writes between trials */
    bool in_use;
    bool doubted; /* the last trial favoured the other kind of store */
} lw_bypass_choice;

/* Take in a trial: the times of two equal copies. */
void lw_learn_from_trial(lw_bypass_choice *choice, bool is_long, uint64_t bypassing,
                         uint64_t cached);

/* What the writer has learnt about its readers, for short writes and for long ones. It starts as
 * zeros. */
typedef struct {
    lw_bypass_choice by_length[2];
} lw_bypass;

/* Copy, and order the data before any later release store. Returns whether it went to memory. */
bool lw_copy_or_bypass(lw_bypass *bypass, char *to, const char *from, size_t bytes);

#endif
