/* What LWGRP_VERBOSE says about a family's nodes. */
#ifndef LW_COMM_NODE_SUMMARY_H
#define LW_COMM_NODE_SUMMARY_H

#include "transport/shared/node.h"

/* An obstacle to sharing memory is one of these, LW_TOO_MANY_FAMILIES, or an errno. */
enum { LW_SIMULATED = LW_TOO_MANY_FAMILIES - 4, LW_ALONE, LW_TURNED_OFF, LW_BUDGET_TOO_SMALL };

/* All zeros stands for no node. */
typedef struct {
    int nodes, sharing;
    int fewest, most;       /* members a node */
    int domains;            /* on all nodes together */
    int obstacle, address;  /* on the first node that does not share, and the member that met it */
    size_t most_bytes;      /* of shared memory that a process has reserved */
    bool has_many_families; /* any process has; even a summary of no node tells this */
} lw_node_summary;

/* The summary of one node, which has either its memory or an obstacle. */
lw_node_summary lw_summary_of_node(int members, const lw_node *node, int obstacle, int address);

lw_kernel lw_add_node_summaries;

void lw_print_node_summary(const lw_node_summary *summary, int members);

#endif
