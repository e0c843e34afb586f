/* The values of --real and --collectives. lwgrp-run checks them too, so this needs no MPI. */
#ifndef LAYER_BASE_SETTINGS_H
#define LAYER_BASE_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

enum { DEFAULT_CREDIT = 1024, LARGEST_CREDIT = 1000000, MISTAKE_TEXT = 512 };

/* The blocking collectives. Those from BARRIER on have no size that all members know. */
typedef enum {
    BCAST,
    REDUCE,
    ALLREDUCE,
    SCAN,
    EXSCAN,
    REDUCE_SCATTER,
    REDUCE_SCATTER_BLOCK,
    GATHER,
    SCATTER,
    ALLGATHER,
    ALLGATHERV,
    ALLTOALL,
    BARRIER,
    GATHERV,
    SCATTERV,
    ALLTOALLV,
    ALLTOALLW,
    COLLECTIVE_NAMES
} collective_name;

/* Where the members of a real communicator are. */
typedef enum {
    ON_NODE, /* there are several, and all share memory */
    ON_NETWORK,
    ALONE,
    PLACEMENTS
} placement;

/* A set of sizes. Bit k stands for the numbers of bytes that have k binary digits. */
typedef uint64_t size_set;

#define ALL_SIZES UINT64_MAX

static inline size_set size_class(uint64_t bytes)
{
    return bytes == 0 ? 1 : (size_set)1 << (63 - __builtin_clzll(bytes << 1 | 1));
}

/* Which collectives of real communicators lwgrp runs. */
typedef struct {
    size_set sizes[PLACEMENTS][COLLECTIVE_NAMES];
    bool has_every_form; /* the non-blocking, persistent and neighbourhood ones too */
} rules;

/* An empty credit is the default one. The rules change those in `out`, for which "auto" stands. For
 * a wrong text these return false, and write a sentence that
 * begins with `source`, which is the name of the option or variable. */
bool read_credit(const char *source, const char *text, int *credit, char mistake[MISTAKE_TEXT]);
bool read_rules(const char *source, const char *text, rules *out, char mistake[MISTAKE_TEXT]);

#endif
