#include "timing.h"

#include <stdlib.h>
#include <time.h>

/* Long data is timed one call at a time, since a second call would find it in the caches. */
enum { LONG_COUNT = 4096, MICROSECONDS_OF_SAMPLE = 500 };

/* Work on more doubles than this gets fewer samples, or it would take most of a run's time. */
enum { MANY_DOUBLES = 1 << 18, FEW_SAMPLES = 11 };

double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* As a program does, write new input before the work and read the output after it. */
static double sample(const Calls *plain, Side *side, const Work *work, int calls, int number,
                     double *checksum)
{
    const int used = work->span ? work->span * side->count : 1;
    for (int i = 0; i < used; i++) {
        input[i] = i + number + side->rank + 1;
        output[i] = 0;
    }
    plain->Barrier(MPI_COMM_WORLD);
    const double start = microseconds();
    for (int i = 0; i < calls; i++)
        work->run(side);
    double time = (microseconds() - start) / calls;
    /* The weights make the sum depend on where each value is. */
    double sum = 0;
    for (int i = 0; i < used; i++)
        sum += output[i] * (i + 1);
    *checksum = sum;
    plain->Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return time;
}

/* The sides take turns at being first. */
static void sample_both(Side sides[SIDES], const Work *work, int calls, int number,
                        double times[SIDES])
{
    double checksums[SIDES] = {0};
    for (int turn = 0; turn < SIDES; turn++) {
        const int i = (turn + number) % SIDES;
        times[i] = sample(&sides[MPI_SIDE].mpi, &sides[i], work, calls, number, &checksums[i]);
    }
    if (checksums[MPI_SIDE] != checksums[LAYER_SIDE])
        fail("the results of '%s' differ", work->name);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median_of(double times[], int count)
{
    qsort(times, (size_t)count, sizeof(double), ascending);
    return times[count / 2];
}

void time_case(Side sides[SIDES], const Work *work, int count, Plan plan, double medians[SIDES])
{
    double pair[SIDES] = {0}, times[SIDES][MOST_SAMPLES];
    const int most_calls = count < LONG_COUNT ? plan.most_calls : 1;
    int calls = most_calls;
    if (work->span * count > MANY_DOUBLES && plan.samples > FEW_SAMPLES)
        plan.samples = FEW_SAMPLES;
    for (int i = 0; i < SIDES; i++)
        begin_case(&sides[i], work, count);
    for (int number = 0; number < plan.warm_up; number++) {
        sample_both(sides, work, number == 0 ? 1 : calls, number, pair);
        const double fitting = 1 + MICROSECONDS_OF_SAMPLE / pair[MPI_SIDE];
        calls = fitting < most_calls ? (int)fitting : most_calls;
    }
    for (int number = 0; number < plan.samples; number++) {
        sample_both(sides, work, calls, number, pair);
        for (int i = 0; i < SIDES; i++)
            times[i][number] = pair[i];
    }
    for (int i = 0; i < SIDES; i++) {
        end_case(&sides[i]);
        medians[i] = median_of(times[i], plan.samples);
    }
}
