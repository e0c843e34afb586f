/* An envelope says whose message it is. The library matches it itself. */
#ifndef LW_TRANSPORT_COMMON_ENVELOPE_H
#define LW_TRANSPORT_COMMON_ENVELOPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A name that all members of a group know, and that no other group of theirs ever has. */
typedef struct {
    uint64_t high, low;
} lw_context;

/* A receive's envelope is a *pattern*, whose source and tag may be LW_ANY. */
typedef struct {
    lw_context context;
    int source; /* a rank or, in a collective, an address */
    int tag;
} lw_envelope;

enum { LW_ANY = -1, LW_COLLECTIVE_TAG = -2 };

/* The program's standard sends of up to this many bytes never wait for their receives. */
enum { LW_EAGER_BYTES = 1024 };

static inline bool lw_is_eager_size(const lw_envelope *envelope, size_t bytes)
{
    return bytes <= LW_EAGER_BYTES && envelope->tag != LW_COLLECTIVE_TAG;
}

static inline bool lw_same_context(lw_context a, lw_context b)
{
    return a.high == b.high && a.low == b.low;
}

static inline bool lw_fits_pattern(const lw_envelope *envelope, const lw_envelope *pattern)
{
    return lw_same_context(envelope->context, pattern->context) &&
           (pattern->source == envelope->source || pattern->source == LW_ANY) &&
           (pattern->tag == envelope->tag || pattern->tag == LW_ANY);
}

#endif
