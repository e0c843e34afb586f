#include "job/options.h"

#include "base/error.h"
#include "base/loaded.h"
#include "real_mpi.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *file, *name;
} gpu_runtimes[] = {{"libcuda.so", "CUDA"},
                    {"libcudart.so", "CUDA"},
                    {"libamdhip64.so", "HIP"},
                    {"libze_loader.so", "Level Zero"}};

enum { GPU_RUNTIMES = sizeof gpu_runtimes / sizeof *gpu_runtimes };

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
    *out = (options){.is_off = equals(layer, "off"),
                     .wants_thread = equals(progress, "thread"),
                     .wants_report = *report && !equals(report, "0"),
                     .report_path = *report && !equals(report, "1") ? report : NULL};
    const bool is_plain = !*layer || equals(layer, "on");
    if (!is_plain && !out->is_off && !equals(layer, "force"))
        snprintf(out->mistake, sizeof out->mistake,
                 "LWGRP_LAYER is \"%.48s\", but must be \"on\", \"off\", \"force\" or empty",
                 layer);
    if (*progress && !out->wants_thread)
        snprintf(out->mistake, sizeof out->mistake,
                 "LWGRP_PROGRESS is \"%.48s\", but must be \"thread\" or empty", progress);
    for (int i = 0; is_plain && i < GPU_RUNTIMES; i++)
        if (is_library_loaded(gpu_runtimes[i].file))
            out->gpu_runtime = gpu_runtimes[i].name;
}

/* Each is the least over the processes, and INT_MAX where a process has nothing to say. */
typedef enum { FIRST_MISTAKEN, FIRST_OFF, FIRST_WITH_REPORT, GPU_RUNTIME, VOTES } vote;

void agree_on_options(options *mine, MPI_Comm all)
{
    int rank = 0;
    real_Comm_rank(MPI_COMM_WORLD, &rank);
    /* Any call makes lwgrp read its own variables. */
    if (!mine->is_off && !*mine->mistake && lwgrp_tune("") != MPI_SUCCESS)
        snprintf(mine->mistake, sizeof mine->mistake, "%s", error_text());

    int votes[VOTES] = {[FIRST_MISTAKEN] = *mine->mistake ? rank : INT_MAX,
                        [FIRST_OFF] = mine->is_off ? rank : INT_MAX,
                        [FIRST_WITH_REPORT] = mine->wants_report ? rank : INT_MAX,
                        [GPU_RUNTIME] = INT_MAX};
    for (int i = 0; i < GPU_RUNTIMES; i++)
        if (mine->gpu_runtime == gpu_runtimes[i].name)
            votes[GPU_RUNTIME] = i;
    real_Allreduce(MPI_IN_PLACE, votes, VOTES, MPI_INT, MPI_MIN, all);

    if (votes[FIRST_MISTAKEN] != INT_MAX) {
        if (votes[FIRST_MISTAKEN] == rank)
            fprintf(stderr, "lwgrp: %s\n", mine->mistake);
        real_Finalize();
        exit(EXIT_FAILURE);
    }
    if (rank == 0 && votes[GPU_RUNTIME] != INT_MAX && votes[FIRST_OFF] == INT_MAX)
        fprintf(stderr,
                "lwgrp: the layer is off, because a process has loaded %s and lwgrp cannot read "
                "device memory. If all MPI buffers are in host memory, use --force.\n",
                gpu_runtimes[votes[GPU_RUNTIME]].name);
    mine->is_off = votes[FIRST_OFF] != INT_MAX || votes[GPU_RUNTIME] != INT_MAX;
    mine->wants_report = votes[FIRST_WITH_REPORT] != INT_MAX;
}
