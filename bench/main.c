/* lwgrp-bench: run every chosen combination of group, call, size, timing and algorithm. */
#include "catalog.h"
#include "report.h"
#include "sleepers.h"
#include "support.h"

#include <stdlib.h>

/* Each function returns whether all results were right, as far as this process knows. */

/* Under the settings in force, which it then takes back. */
static bool run_trial(const struct options *options, const struct trial *trial)
{
    const struct figures figures = measure(trial, options->repetitions);
    lwgrp_tune("");
    if (!speaks())
        return true;
    const bool right = report_verdict(trial, &figures);
    if (right)
        (options->counters ? report_counters : report_figures)(options, trial, &figures);
    return right;
}

static bool run_algorithms(const struct options *options, struct trial trial)
{
    bool right = true;
    for (int a = 0; (trial.algorithm = algorithm_of(trial.call, a)); a++) {
        if (!algorithm_selected(options->algorithms, trial.algorithm))
            continue;
        force_algorithm(trial.call, trial.algorithm);
        right &= run_trial(options, &trial);
    }
    if (options->with_flat && trial.family == &collectives) {
        trial.algorithm = "flat";
        trial.with_peer = false;
        lwgrp_tune("levels=1");
        right &= run_trial(options, &trial);
    }
    return right;
}

static bool run_timings(const struct options *options, struct trial trial)
{
    const int batch = batch_for(&trial);
    bool right = true;
    if (batch == 0 || options->timings[SINGLE])
        right &= run_algorithms(options, trial);
    if (batch > 0 && options->timings[BACK_TO_BACK]) {
        trial.timing = BACK_TO_BACK;
        trial.batch = batch;
        right &= run_algorithms(options, trial);
    }
    return right;
}

static bool run_sizes(const struct options *options, struct trial trial)
{
    if (trial.call->sizing == UNSIZED)
        return run_timings(options, trial);
    const size_t blocks = trial.call->sizing == BLOCKS ? (size_t)trial.team->size : 1;
    bool right = true;
    for (int i = 0; i < options->size_count; i++) {
        const size_t doubles = options->sizes[i] / sizeof(double) / blocks;
        const int count = doubles ? (int)doubles : 1;
        /* Small sizes all come to one double a block, and would weigh on a mean many times. */
        if (count == trial.count)
            continue;
        trial.bytes = options->sizes[i];
        trial.count = count;
        right &= run_timings(options, trial);
    }
    return right;
}

static bool run_family(const struct options *options, const struct team *team,
                       const struct family *family)
{
    bool right = true;
    for (const struct call *call = family->calls; call < family->calls + family->length; call++) {
        if (!call_selected(options->calls, family, call))
            continue;
        const struct trial trial = {.team = team,
                                    .family = family,
                                    .call = call,
                                    .with_peer = options->with_peer && call->peer,
                                    .timing = SINGLE,
                                    .batch = 1,
                                    .colors = options->colors,
                                    .groups = family == &live_groups ? options->live : 1};
        const bool possible =
            !call->needs_index || team->layout == WHOLE || team->layout == INDEXED;
        if (speaks())
            report_progress(options, &trial, possible);
        if (possible)
            right &= run_sizes(options, trial);
    }
    return right;
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, thread_level_wanted(argc, argv), &provided);
    struct options options;
    parse_options(argc, argv, &options);
    choose_job(options.awake);
    if (speaks())
        report_heading(&options);

    bool right = true;
    for (int layout = 0; layout < LAYOUTS; layout++) {
        if (!listed(options.groups, layout_names[layout]))
            continue;
        struct team team;
        team_create((enum layout)layout, options.with_peer, &team);
        team.root = options.root;
        if (!options.cold)
            team_warm_up(&team);
        for (int f = 0; f < FAMILIES && job != MPI_COMM_NULL; f++)
            right &= run_family(&options, &team, families[f]);
        wait_for_job();
        team_free(&team);
    }
    MPI_Finalize();
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
