#include "comm/node_summary.h"

#include <stdio.h>

lw_node_summary lw_summary_of_node(int members, const lw_node *node, int obstacle, int address)
{
    return (lw_node_summary){.nodes = 1,
                             .sharing = node != NULL,
                             .fewest = members,
                             .most = members,
                             .domains = node ? node->domains : 1,
                             .obstacle = obstacle,
                             .address = address,
                             .most_bytes = node ? node->part_bytes : 0};
}

static lw_node_summary add(lw_node_summary a, lw_node_summary b)
{
    a.has_many_families = b.has_many_families = a.has_many_families || b.has_many_families;
    if (a.nodes == 0 || b.nodes == 0)
        return a.nodes == 0 ? b : a;
    /* A member that is alone has nothing to share, so any other obstacle says more. */
    const bool b_says_more =
        a.obstacle == 0 || (a.obstacle == LW_ALONE && b.obstacle != 0 && b.obstacle != LW_ALONE);
    return (lw_node_summary){a.nodes + b.nodes,
                             a.sharing + b.sharing,
                             a.fewest < b.fewest ? a.fewest : b.fewest,
                             a.most > b.most ? a.most : b.most,
                             a.domains + b.domains,
                             b_says_more ? b.obstacle : a.obstacle,
                             b_says_more ? b.address : a.address,
                             a.most_bytes > b.most_bytes ? a.most_bytes : b.most_bytes,
                             a.has_many_families};
}

void lw_add_node_summaries(void *out, const void *left, const void *right, size_t bytes)
{
    for (size_t i = 0; i < bytes / sizeof(lw_node_summary); i++)
        ((lw_node_summary *)out)[i] =
            add(((const lw_node_summary *)left)[i], ((const lw_node_summary *)right)[i]);
}

static const char *reason(int obstacle)
{
    switch (obstacle) {
    case LW_SIMULATED:
        return "runs under SimGrid, which simulates all messages";
    case LW_ALONE:
        return "is alone on its node";
    case LW_TURNED_OFF:
        return "has the setting shared=0";
    case LW_BUDGET_TOO_SMALL:
        return "has a setting shared= of less than 1K for each other member of its node";
    case LW_TOO_MANY_FAMILIES:
        return "already holds all the shared memory that it may, for other families";
    default:
        return "cannot get it from the system: ";
    }
}

void lw_print_node_summary(const lw_node_summary *summary, int members)
{
    char sizes[32];
    char use[96] = "is not in use";
    char obstacle[256] = "";
    char domains[32] = "";
    snprintf(sizes, sizeof sizes, summary->fewest == summary->most ? "%d" : "%d to %d",
             summary->fewest, summary->most);
    if (summary->sharing > 0)
        snprintf(use, sizeof use, "is in use on %d of %d, with up to %zu KiB a process",
                 summary->sharing, summary->nodes, (summary->most_bytes + 1023) / 1024);
    if (summary->obstacle != 0)
        snprintf(obstacle, sizeof obstacle, ": process %d %s%s", summary->address,
                 reason(summary->obstacle),
                 summary->obstacle > 0 ? strerror(summary->obstacle) : "");
    if (summary->sharing > 0)
        snprintf(domains, sizeof domains, "; %d domain%s", summary->domains,
                 summary->domains == 1 ? "" : "s");
    fprintf(stderr,
            "lwgrp: a family of %d on %d node%s, %s member%s a node; shared memory %s%s%s\n",
            members, summary->nodes, summary->nodes == 1 ? "" : "s", sizes,
            summary->most == 1 ? "" : "s", use, obstacle, domains);
}
