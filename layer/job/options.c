#include "job/options.h"

#include "real_mpi.h"
#include "util/map.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What lwgrp has been measured to win on a node, on data with holes too, since the choice must not
 * depend on a datatype. docs/layer.md repeats the table. */
#if defined(OPEN_MPI)
static const char default_rules[] =
#if OMPI_MAJOR_VERSION >= 5
    "node.barrier,node.gather:512-64K,node.allgather:-64K,node.allgatherv:-64K,node.alltoall:-64K,"
#endif
    "node.allreduce,node.reduce_scatter,node.reduce_scatter_block,node.scan,node.reduce:512-,"
    "node.exscan:512-2M,node.bcast:512-64K,node.scatter:512-64K";
#else
static const char default_rules[] =
    "node.all,node.alltoallw=mpi,node.allgather:64K-=mpi,node.alltoall:64K-=mpi,"
    "node.bcast:8K-16K=mpi,node.gather:8K-16K=mpi,node.scatter:8K-16K=mpi";
#endif

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value ? value : "";
}

static bool equals(const char *text, const char *other)
{
    return strcmp(text, other) == 0;
}

void read_options(options *out)
{
    const char *layer = variable("LWGRP_LAYER");
    const char *report = variable("LWGRP_REPORT");
    const char *progress = variable("LWGRP_PROGRESS");
    const char *check = variable("LWGRP_CHECK");
    *out = (options){.flags[IS_OFF] = equals(layer, "off"),
                     .flags[WANTS_REPORT] = *report && !equals(report, "0"),
                     .is_forced = equals(layer, "force"),
                     .wants_thread = equals(progress, "thread"),
                     .wants_check = equals(check, "1"),
                     .report_path = *report && !equals(report, "1") ? report : NULL};
    if (*layer && !equals(layer, "on") && !out->flags[IS_OFF] && !out->is_forced)
        snprintf(out->mistake, sizeof out->mistake,
                 "LWGRP_LAYER is \"%.48s\", but must be \"on\", \"off\", \"force\" or empty",
                 layer);
    if (*progress && !out->wants_thread)
        snprintf(out->mistake, sizeof out->mistake,
                 "LWGRP_PROGRESS is \"%.48s\", but must be \"thread\" or empty", progress);
    if (*check && !out->wants_check && !equals(check, "0"))
        snprintf(out->mistake, sizeof out->mistake, "LWGRP_CHECK is \"%.48s\", but must be 0 or 1",
                 check);
    read_credit("LWGRP_REAL", variable("LWGRP_REAL"), &out->credit, out->mistake);
    read_rules("the default", default_rules, &out->collectives, out->mistake);
    read_rules("LWGRP_COLLECTIVES", variable("LWGRP_COLLECTIVES"), &out->collectives, out->mistake);
}

void give_up_job(bool says_why, const char *text)
{
    if (says_why)
        fprintf(stderr, "lwgrp: %s\n", text);
    real_Finalize();
    exit(EXIT_FAILURE);
}

static int64_t digest_of(const rules *chosen)
{
    uint64_t digest = chosen->has_every_form;
    for (placement place = 0; place < PLACEMENTS; place++)
        for (collective_name name = 0; name < COLLECTIVE_NAMES; name++)
            digest = lw_scramble(digest + 1) ^ chosen->sizes[place][name];
    return (int64_t)(lw_scramble(digest) >> 1);
}

/* The settings that all processes must share. Only the first matters with --off.
 * lwgrp_comm_create compares the library's. */
enum { CHECK, CREDIT, RULES, SHARED_SETTINGS };

static void stop_for_difference(int setting, int64_t own, int rank, MPI_Comm all)
{
    static const char *const names[SHARED_SETTINGS] = {"LWGRP_CHECK", "LWGRP_REAL",
                                                       "LWGRP_COLLECTIVES"};
    struct {
        int64_t value;
        char text[128];
    } first = {.value = own};
    char line[MISTAKE_TEXT];
    snprintf(first.text, sizeof first.text, "%s", variable(names[setting]));
    real_Bcast(&first, sizeof first, MPI_BYTE, 0, all);
    int speaker = own == first.value ? INT32_MAX : rank;
    real_Allreduce(MPI_IN_PLACE, &speaker, 1, MPI_INT, MPI_MIN, all);
    snprintf(
        line, sizeof line,
        "%s must be the same on all processes, but it is \"%s\" on process 0 and \"%.127s\" on "
        "process %d",
        names[setting], first.text, variable(names[setting]), rank);
    give_up_job(speaker == rank, line);
}

/* The processes take the least of each. The least of a negated value tells the greatest. */
typedef struct {
    int64_t first_mistaken;
    int64_t lacks[FLAGS];
    int64_t settings[SHARED_SETTINGS], negated[SHARED_SETTINGS];
} ballot;

void agree_on_options(options *mine, MPI_Comm all)
{
    int rank = 0;
    real_Comm_rank(all, &rank);
    const int64_t own[SHARED_SETTINGS] = {mine->wants_check, mine->credit,
                                          digest_of(&mine->collectives)};
    ballot b = {.first_mistaken = *mine->mistake ? rank : INT64_MAX};
    for (option_flag flag = 0; flag < FLAGS; flag++)
        b.lacks[flag] = !mine->flags[flag];
    for (int i = 0; i < SHARED_SETTINGS; i++) {
        b.settings[i] = own[i];
        b.negated[i] = -own[i];
    }
    real_Allreduce(MPI_IN_PLACE, &b, sizeof b / sizeof(int64_t), MPI_INT64_T, MPI_MIN, all);

    if (b.first_mistaken != INT64_MAX)
        give_up_job(b.first_mistaken == rank, mine->mistake);
    for (option_flag flag = 0; flag < FLAGS; flag++)
        mine->flags[flag] = !b.lacks[flag];
    for (int i = 0; i < (mine->flags[IS_OFF] ? CHECK + 1 : SHARED_SETTINGS); i++)
        if (b.settings[i] != -b.negated[i])
            stop_for_difference(i, own[i], rank, all);
}
