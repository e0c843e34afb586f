#include "report.h"

#include "catalog.h"
#include "support.h"

#include <stdio.h>
#include <string.h>

static const char *const clock_name = SIMULATED ? "simulated" : "real";

/* The label, or else the start of the library's account of itself, with single spaces. */
static const char *mpi_name(const struct options *options)
{
    if (options->label)
        return options->label;
    static char name[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(name, &length);
    name[strcspn(name, ",\n")] = '\0';
    for (char *tab = name; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    return name;
}

static void head_counters(bool csv)
{
    printf(csv ? "%s,%s,%s,%s" : "%-8s %-20s %-17s %8s", "group", "call", "algorithm", "bytes");
    for (int i = 0; i < COUNTERS; i++)
        printf(csv ? ",%s,%s%s" : " %15s %.0s%9s", counter_names[i], counter_names[i],
               csv ? ".most" : "most");
    puts("");
}

void report_counters(const struct options *options, const struct trial *trial,
                     const struct figures *figures)
{
    printf(options->csv ? "%s,%s,%s,%zu" : "%-8s %-20s %-17s %8zu",
           layout_names[trial->team->layout], trial->call->name, trial->algorithm, trial->bytes);
    for (int i = 0; i < COUNTERS; i++)
        printf(options->csv ? ",%.0f,%.0f" : " %15.0f %9.0f", figures->totals[i],
               figures->counters[i]);
    puts("");
    fflush(stdout);
}

void report_heading(const struct options *options)
{
    if (options->counters) {
        head_counters(options->csv);
        return;
    }
    if (options->csv) {
        puts("clock,mpi,ranks,group,call,algorithm,bytes,lwgrp_us,peer_us,ratio,messages,"
             "sent_bytes,scratch_bytes,kept_bytes,peer,timing,placement,root");
        return;
    }
    int ranks;
    MPI_Comm_size(job, &ranks);
    printf("%d ranks%s%s, %s, %s time\n", ranks, *options->placement ? " as " : "",
           options->placement, mpi_name(options), clock_name);
    printf("%-8s %-20s %-17s %8s %10s %10s %7s %5s %9s %9s %6s  %-12s  %s\n", "group", "call",
           "algorithm", "bytes", "lwgrp us", "peer us", "ratio", "msgs", "sent B", "scratch B",
           "kept B", "timing", "peer");
}

void report_progress(const struct options *options, const struct trial *trial, bool possible)
{
    if (!options->quiet)
        fprintf(stderr, "%s on the %s group of %d%s\n", trial->call->name,
                layout_names[trial->team->layout], trial->team->size,
                possible ? "..." : " is skipped: it needs an index");
}

void report_figures(const struct options *options, const struct trial *trial,
                    const struct figures *figures)
{
    const double lwgrp_us = 1e6 * figures->seconds[LWGRP], peer_us = 1e6 * figures->seconds[PEER];
    char peer_time[32] = "", ratio[32] = "";
    if (trial->with_peer)
        snprintf(peer_time, sizeof peer_time, "%.4f", peer_us);
    if (peer_us > 0)
        snprintf(ratio, sizeof ratio, "%.4f", lwgrp_us / peer_us);

    if (options->csv)
        printf("%s,%s,%d,", clock_name, mpi_name(options), trial->team->size);
    printf(options->csv ? "%s,%s,%s,%zu,%.4f,%s,%s,%.0f,%.0f,%.0f,%.0f,"
                        : "%-8s %-20s %-17s %8zu %10.4f %10s %7s %5.0f %9.0f %9.0f %6.0f  ",
           layout_names[trial->team->layout], trial->call->name, trial->algorithm, trial->bytes,
           lwgrp_us, peer_time, ratio, figures->messages, figures->sent_bytes,
           figures->scratch_bytes, figures->kept_bytes);
    const char *peer = trial->with_peer ? trial->call->peer : "";
    if (options->csv)
        printf("%s,%s,%s,%d\n", peer, timing_names[trial->timing], options->placement,
               options->root);
    else
        printf("%-12s  %s\n", timing_names[trial->timing], peer);
    fflush(stdout);
}

bool report_verdict(const struct trial *trial, const struct figures *figures)
{
    bool right = true;
    for (int side = 0; side < SIDES; side++)
        if (figures->wrong[side] != 0) {
            fprintf(stderr, "lwgrp-bench: wrong result from %s: %s (%s), %zu bytes, %s, %s group\n",
                    side == LWGRP ? "lwgrp" : "the peer", trial->call->name, trial->algorithm,
                    trial->bytes, timing_names[trial->timing], layout_names[trial->team->layout]);
            right = false;
        }
    return right;
}
