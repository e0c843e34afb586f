/* The calls, their algorithms, and the thresholds between those. */
#ifndef LW_BASE_CHOICES_H
#define LW_BASE_CHOICES_H

#include <stddef.h>

typedef enum {
    LW_BARRIER,
    LW_BCAST,
    LW_REDUCE,
    LW_ALLREDUCE,
    LW_SCAN,
    LW_EXSCAN,
    LW_DOUBLE_EXSCAN,
    LW_REDUCE_SCATTER,
    LW_REDUCE_SCATTER_BLOCK,
    LW_GATHER,
    LW_GATHERV,
    LW_SCATTER,
    LW_SCATTERV,
    LW_ALLGATHER,
    LW_ALLGATHERV,
    LW_ALLTOALL,
    LW_ALLTOALLV,
    LW_ALLTOALLW,
    LW_SPLIT,
    LW_KINDS
} lw_kind;

typedef enum {
    LW_AUTO,
    LW_BINOMIAL,
    LW_BRUCKS,
    LW_BUTTERFLY,
    LW_COUNTING,
    LW_DIRECT,
    LW_DISSEMINATION,
    LW_GATHERED,
    LW_HALVING,
    LW_LINEAR,
    LW_MAILBOX,
    LW_MULTICAST,
    LW_ONE_ALLGATHER,
    LW_PAIRWISE,
    LW_RADIX4,
    LW_RECURSIVE,
    LW_RING,
    LW_RING_BARRIER,
    LW_SCATTER_ALLGATHER,
    LW_SCATTER_GATHER,
    LW_TREE,
    LW_WINDOWED,
    LW_ALGORITHMS
} lw_algorithm;

/* choices.c says what each means. */
typedef enum {
    LW_BCAST_SHORT,
    LW_BCAST_LONG,
    LW_REDUCE_SHORT,
    LW_REDUCE_LONG,
    LW_ALLREDUCE_LONG,
    LW_GATHERED_MOST,
    LW_GATHER_LONG,
    LW_SCATTER_LONG,
    LW_ALLTOALL_LONG,
    LW_DIRECT_LONG,
    LW_DIRECT_MEMBERS,
    LW_MULTICAST_LEAST,
    LW_WINDOW,
    LW_SPLIT_SMALL,
    LW_SPLIT_BINS,
    LW_LATENCY,
    LW_ROTATE,
    LW_SEGMENT,
    LW_SLAB,
    LW_SCRATCH,
    LW_LEVELS,
    LW_LEVELS_LONG,
    LW_LANES_LONG,
    LW_RELAYED_MOST,
    LW_SHARED_EAGER,
    LW_SHARED_BYPASS,
    LW_SHARED_PULL,
    LW_SHARED,
    LW_SPARSE_LONG,
    LW_STALL,
    LW_DEVICE,
    LW_REPRODUCIBLE,
    LW_THRESHOLDS
} lw_threshold;

/* The values of LW_LEVELS, and those of LW_SHARED_PULL. */
enum { LW_LEVELS_WHERE_QUICKER, LW_ALWAYS_FLAT, LW_ALWAYS_TWO_LEVELS };
enum { LW_PULL_IF_STALLED, LW_ALWAYS_PULL, LW_NEVER_PULL };

enum { LW_MOST_ALGORITHMS = 5 };

typedef struct {
    const char *name;
    lw_algorithm algorithms[LW_MOST_ALGORITHMS + 1]; /* ends with LW_AUTO */
} lw_kind_entry;

typedef struct {
    const char *name;
    size_t standard, least, most;
    const char *const *values; /* the names of its three values, or NULL if it is a number */
} lw_threshold_entry;

extern const lw_kind_entry lw_kinds[LW_KINDS];
extern const char *const lw_algorithm_names[LW_ALGORITHMS];
extern const lw_threshold_entry lw_thresholds[LW_THRESHOLDS];

static inline const char *lw_kind_name(lw_kind kind)
{
    return lw_kinds[kind].name;
}

#endif
