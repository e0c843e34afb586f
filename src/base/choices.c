#include "base/choices.h"

#define KIB ((size_t)1 << 10)
#define LARGEST ((size_t)1 << 40)

static const char *const levels[] = {"auto", "1", "2"};
static const char *const pulls[] = {"auto", "on", "off"};

/* All in bytes, unless the comment gives another unit. docs/tuning.md repeats the table. */
const lw_threshold_entry lw_thresholds[LW_THRESHOLDS] = {
    /* A bcast takes a wide tree up to the first size, and scatters and allgathers from the second.
       Between them it takes a binomial tree. On a node, a multicast replaces those two. */
    [LW_BCAST_SHORT] = {"bcast.short", 6 * KIB, 0, LARGEST, NULL},
    [LW_BCAST_LONG] = {"bcast.long", 8 * KIB, 0, LARGEST, NULL},
    /* A reduce chooses in the same way. */
    [LW_REDUCE_SHORT] = {"reduce.short", 6 * KIB, 0, LARGEST, NULL},
    [LW_REDUCE_LONG] = {"reduce.long", 8 * KIB, 0, LARGEST, NULL},
    /* From this size, an allreduce is a reduce-scatter and an allgather. */
    [LW_ALLREDUCE_LONG] = {"allreduce.long", 8 * KIB, 0, LARGEST, NULL},
    /* Up to this much from all members, allreduce and the scans gather it and fold it locally.
       On a node, where a round is cheap, the limit is an eighth of this. */
    [LW_GATHERED_MOST] = {"gathered", 16 * KIB, 0, LARGEST, NULL},
    /* Blocks from this size go straight between their members. */
    [LW_GATHER_LONG] = {"gather.long", 12 * KIB, 0, LARGEST, NULL},
    [LW_SCATTER_LONG] = {"scatter.long", 1536, 0, LARGEST, NULL},
    [LW_ALLTOALL_LONG] = {"alltoall.long", KIB, 0, LARGEST, NULL},
    /* Allgather and reduce-scatter do the same from this size, in up to this many members. */
    [LW_DIRECT_LONG] = {"direct.long", 4 * KIB, 0, 1 << 30, NULL},
    [LW_DIRECT_MEMBERS] = {"direct.members", 128, 0, LARGEST, NULL},
    /* From this size, data for several members of a node is written once for all of them. */
    [LW_MULTICAST_LEAST] = {"multicast", 512, 1, LARGEST, NULL},
    /* Steps in flight, where every member sends to every other. */
    [LW_WINDOW] = {"window", 32, 1, 60, NULL},
    /* A split of up to this many members is one allgather; 16 times as many if it has levels. */
    [LW_SPLIT_SMALL] = {"split.small", 128, 0, LARGEST, NULL},
    /* A ring splits into up to this many bins by one scan. */
    [LW_SPLIT_BINS] = {"split.bins", 256, 0, 1 << 24, NULL},
    /* What the network could have moved in the time of an empty message. */
    [LW_LATENCY] = {"latency", 16 * KIB, 1, LARGEST, NULL},
    /* Up to here, copying a vector is cheaper than cutting the messages that wrap round it. */
    [LW_ROTATE] = {"rotate", 8 * KIB, 0, LARGEST, NULL},
    /* The least piece of a pipeline. */
    [LW_SEGMENT] = {"segment", 8 * KIB, 1, LARGEST, NULL},
    /* Longer vectors are reduced in several passes, which bounds the scratch memory. */
    [LW_SLAB] = {"slab", 1024 * KIB, 1, LARGEST, NULL},
    /* So much memory in large blocks is kept for later calls. */
    [LW_SCRATCH] = {"scratch", (size_t)32 << 20, 0, LARGEST, NULL},
    /* Whether collectives arrange their steps by node. */
    [LW_LEVELS] = {"levels", LW_LEVELS_WHERE_QUICKER, LW_LEVELS_WHERE_QUICKER, LW_ALWAYS_TWO_LEVELS,
                   levels},
    /* From here, a call may spend a few short rounds to find the levels, or a member's node. */
    [LW_LEVELS_LONG] = {"levels.long", 16 * KIB, 0, LARGEST, NULL},
    /* From here, all lanes carry a part of the data between nodes, and not just the leaders. */
    [LW_LANES_LONG] = {"lanes.long", 8 * KIB, 0, LARGEST, NULL},
    /* Up to here, a block of a scatter, scatterv or gatherv travels with the others of its node.
     * One of a gather does up to an eighth of this. */
    [LW_RELAYED_MOST] = {"relayed", KIB, 0, 1 << 20, NULL},
    /* Through shared memory, a longer message waits until its receive has been posted. */
    [LW_SHARED_EAGER] = {"shared.eager", 64 * KIB, 0, 1 << 20, NULL},
    /* From here a write to a ring may go past the caches. */
    [LW_SHARED_BYPASS] = {"shared.bypass", KIB, 0, 1 << 20, NULL},
    /* Whether a receiver copies a long message straight from its sender's buffer. */
    [LW_SHARED_PULL] = {"shared.pull", LW_PULL_IF_STALLED, LW_PULL_IF_STALLED, LW_NEVER_PULL,
                        pulls},
    /* Shared memory for each process of a family. It is read when the family is made. */
    [LW_SHARED] = {"shared", 1024 * KIB, 0, LARGEST, NULL},
    /* Parcels from this size go straight to their receivers, and are not forwarded. */
    [LW_SPARSE_LONG] = {"sparse.long", 2 * KIB, 1, 32 * KIB, NULL},
    /* LWGRP_CHECK reports a wait that lasts more than this many seconds. */
    [LW_STALL] = {"stall", 10, 1, LARGEST, NULL},
    /* 1 if a caller's buffer may be in a device's memory, which only MPI can read and write. */
    [LW_DEVICE] = {"device", 0, 0, 1, NULL},
    /* 1 if the order in which a reduction folds must not depend on where its members are. */
    [LW_REPRODUCIBLE] = {"reproducible", 0, 0, 1, NULL},
};

const lw_kind_entry lw_kinds[LW_KINDS] = {
    [LW_BARRIER] = {"barrier", {LW_DISSEMINATION, LW_RADIX4}},
    [LW_BCAST] = {"bcast", {LW_BINOMIAL, LW_RADIX4, LW_SCATTER_ALLGATHER, LW_MULTICAST}},
    [LW_REDUCE] = {"reduce", {LW_BINOMIAL, LW_RADIX4, LW_SCATTER_GATHER}},
    [LW_ALLREDUCE] = {"allreduce", {LW_GATHERED, LW_RECURSIVE, LW_SCATTER_ALLGATHER}},
    [LW_SCAN] = {"scan", {LW_GATHERED, LW_RECURSIVE, LW_LINEAR, LW_TREE}},
    [LW_EXSCAN] = {"exscan", {LW_GATHERED, LW_RECURSIVE, LW_LINEAR}},
    [LW_DOUBLE_EXSCAN] = {"double_exscan", {LW_GATHERED, LW_RECURSIVE, LW_LINEAR}},
    [LW_REDUCE_SCATTER] = {"reduce_scatter",
                           {LW_RADIX4, LW_HALVING, LW_RING, LW_BUTTERFLY, LW_DIRECT}},
    [LW_REDUCE_SCATTER_BLOCK] = {"reduce_scatter_block",
                                 {LW_RADIX4, LW_HALVING, LW_RING, LW_BUTTERFLY, LW_DIRECT}},
    [LW_GATHER] = {"gather", {LW_BINOMIAL, LW_RADIX4, LW_DIRECT}},
    [LW_GATHERV] = {"gatherv", {LW_DIRECT}},
    [LW_SCATTER] = {"scatter", {LW_BINOMIAL, LW_RADIX4, LW_DIRECT}},
    [LW_SCATTERV] = {"scatterv", {LW_DIRECT}},
    [LW_ALLGATHER] = {"allgather", {LW_BRUCKS, LW_RADIX4, LW_DIRECT, LW_MULTICAST}},
    [LW_ALLGATHERV] = {"allgatherv", {LW_BRUCKS, LW_RADIX4, LW_DIRECT, LW_MULTICAST}},
    [LW_ALLTOALL] = {"alltoall", {LW_BRUCKS, LW_RADIX4, LW_WINDOWED, LW_PAIRWISE, LW_RING_BARRIER}},
    [LW_ALLTOALLV] = {"alltoallv", {LW_WINDOWED, LW_PAIRWISE, LW_RING_BARRIER}},
    [LW_ALLTOALLW] = {"alltoallw", {LW_WINDOWED, LW_PAIRWISE, LW_RING_BARRIER}},
    [LW_SPLIT] = {"split", {LW_ONE_ALLGATHER, LW_COUNTING, LW_MAILBOX}},
};

const char *const lw_algorithm_names[LW_ALGORITHMS] = {
    [LW_AUTO] = "auto",
    [LW_BINOMIAL] = "binomial",
    [LW_BRUCKS] = "brucks",
    [LW_BUTTERFLY] = "butterfly",
    [LW_COUNTING] = "counting",
    [LW_DIRECT] = "direct",
    [LW_DISSEMINATION] = "dissemination",
    [LW_GATHERED] = "gathered",
    [LW_HALVING] = "halving",
    [LW_LINEAR] = "linear",
    [LW_MAILBOX] = "mailbox",
    [LW_MULTICAST] = "multicast",
    [LW_ONE_ALLGATHER] = "allgather",
    [LW_PAIRWISE] = "pairwise",
    [LW_RADIX4] = "radix4",
    [LW_RECURSIVE] = "recursive",
    [LW_RING] = "ring",
    [LW_RING_BARRIER] = "ring_barrier",
    [LW_SCATTER_ALLGATHER] = "scatter_allgather",
    [LW_SCATTER_GATHER] = "scatter_gather",
    [LW_TREE] = "tree",
    [LW_WINDOWED] = "windowed",
};
