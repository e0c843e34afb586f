/* The two sides take short turns on the same buffers, from the same start, and swap places after
 * each pair of turns. A turn opens with a run that is not timed, so that neither side pays for the
 * state in which the other left the caches and the allocator.
 *
 * As in a program, the input is written just before each run and the result is read just after it.
 * Neither is timed. Each call of a batch has its own buffers, so that this holds for a batch too.
 *
 * The first run of each side is metered. A real clock would see that work, so that run is not among
 * the timed ones; a simulated clock does not, and one run serves for everything.
 */
#include "measure.h"

#include "clock.h"
#include "support.h"

#include <stdlib.h>
#include <time.h>

enum { TURN = 5, LOCAL_REPEATS = 100 };
enum { FEWEST_REPETITIONS = 10, MOST_REPETITIONS = 400, BATCHES = 30 };
static const size_t bytes_to_move = (size_t)20 << 20;

/* MPICH 5 uses its shared-memory collectives only from a communicator's fifth call on. */
enum { WARM_UP_RUNS = 5 };

/* A batch of longer calls has fewer of them, so that its buffers stay in the core's own cache. */
enum { LONGEST_SHORT = 16 << 10, BATCH_BYTES = 128 << 10, LARGEST_BATCH = 64 };

/* How many items of a size fit in the room, up to a limit. */
static int fitting(size_t room, size_t size, int limit)
{
    return size * (size_t)limit <= room ? limit : (int)(room / size);
}

int batch_for(const struct trial *trial)
{
    if (!trial->call->batched || trial->bytes > LONGEST_SHORT)
        return 0;
    return fitting(BATCH_BYTES, trial->bytes, LARGEST_BATCH);
}

static int repetitions_for(const struct trial *trial)
{
    if (SIMULATED)
        return 1;
    if (trial->call->repetitions)
        return trial->call->repetitions;
    if (trial->timing == BACK_TO_BACK)
        return BATCHES;
    const int affordable = fitting(bytes_to_move, trial->bytes, MOST_REPETITIONS);
    return affordable > FEWEST_REPETITIONS ? affordable : FEWEST_REPETITIONS;
}

/* A trial while it is measured. */
struct measurement {
    const struct trial *trial;
    void *state;
    double calls; /* or groups, in one run */
    struct figures figures;
};

static void note_usage(struct measurement *s, enum side side, struct usage usage)
{
    if (side != LWGRP)
        return;
    /* A call may free more than it takes, if the library held memory from an earlier one. */
    const double kept = usage.heap_bytes > 0 ? (double)usage.heap_bytes : 0;
    const double groups = s->trial->groups;
    s->figures.messages = (double)usage.messages / s->calls;
    s->figures.sent_bytes = (double)usage.sent_bytes / s->calls;
    for (int i = 0; i < COUNTERS; i++)
        s->figures.counters[i] = (double)usage.counters[i] / s->calls;
    s->figures.scratch_bytes = (double)(usage.peak_heap_bytes + usage.stack_bytes) / groups;
    s->figures.kept_bytes = kept / s->calls + (double)s->trial->call->handle_bytes;
}

/* Run once, check the results, and return the seconds that a call took. */
static double run_once(struct measurement *s, enum side side, int repetition, bool metered)
{
    const struct family *family = s->trial->family;
    const int repeats = s->trial->call->local && !metered ? LOCAL_REPEATS : 1;
    family->prepare(s->state, (uint32_t)repetition);
    const double start = start_together();
    const clock_t cpu_start = s->trial->call->cpu_time ? clock() : 0;
    for (int i = 0; i < repeats; i++) {
        if (metered)
            meter_start();
        family->run(s->state, side);
        if (metered)
            note_usage(s, side, meter_stop());
        if (family->release)
            family->release(s->state, side);
    }
    const double seconds = s->trial->call->cpu_time ? (double)(clock() - cpu_start) / CLOCKS_PER_SEC
                                                    : MPI_Wtime() - start;
    s->figures.wrong[side] += !family->check(s->state, side);
    return seconds / repeats / s->calls;
}

static int untimed_runs(const struct trial *trial, bool first_turn)
{
    /* A run of the live calls is very many calls already. */
    if (SIMULATED || trial->family == &live_groups)
        return 0;
    return first_turn && trial->timing == SINGLE ? WARM_UP_RUNS : 1;
}

static void keep_largest(void *doubles, int count)
{
    MPI_Reduce(speaks() ? MPI_IN_PLACE : doubles, speaks() ? doubles : NULL, count, MPI_DOUBLE,
               MPI_MAX, 0, job);
}

static int ascending(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

struct figures measure(const struct trial *trial, int repetitions)
{
    const int sides = trial->with_peer ? SIDES : 1;
    if (repetitions == 0)
        repetitions = repetitions_for(trial);
    double *const seconds = allocate((size_t)repetitions, SIDES * sizeof *seconds);
    double *const of_side[SIDES] = {seconds, seconds + repetitions};
    struct measurement s = {.trial = trial,
                            .state = trial->family->open(trial),
                            .calls = (double)trial->batch * trial->groups};

    for (int side = 0; side < sides; side++)
        of_side[side][0] = run_once(&s, (enum side)side, 0, true);
    for (int first = SIMULATED ? 1 : 0; first < repetitions; first += TURN)
        for (int place = 0; place < sides; place++) {
            const enum side side = (enum side)((first / TURN + place) % sides);
            for (int i = untimed_runs(trial, first == 0); i > 0; i--)
                run_once(&s, side, first, false);
            for (int i = first; i < first + TURN && i < repetitions; i++)
                of_side[side][i] = run_once(&s, side, i, false);
        }
    start_together(); /* or the first to finish would slow the last with what follows */
    trial->family->close(s.state);

    keep_largest(seconds, sides * repetitions);
    MPI_Reduce(s.figures.counters, s.figures.totals, COUNTERS, MPI_DOUBLE, MPI_SUM, 0, job);
    keep_largest(&s.figures, offsetof(struct figures, totals) / sizeof(double));
    for (int side = 0; side < sides; side++)
        s.figures.seconds[side] = median(of_side[side], repetitions);
    free(seconds);
    return s.figures;
}
