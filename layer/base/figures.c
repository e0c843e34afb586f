#define _POSIX_C_SOURCE 200809L
#include "base/figures.h"

#include "base/handles.h"
#include "real_mpi.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

bool report_is_on;
_Thread_local bool is_in_file_call;

static int64_t figures[FIGURES];
static int64_t alive;
static moment start;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

moment now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (moment)time.tv_sec * 1000000000 + time.tv_nsec;
}

void start_counting(moment began)
{
    start = began;
    report_is_on = true;
}

/* `counted` is FIGURES if the call adds to no figure but its clock. */
static void count_call(figure clock, moment began, figure counted, int change_in_alive)
{
    if (!report_is_on || is_in_file_call)
        return;
    const moment time = began == UNTIMED ? 0 : now() - began;
    lock(&mutex);
    figures[clock] += time;
    figures[MADE] += change_in_alive > 0;
    if (counted < FIGURES)
        figures[counted]++;
    alive += change_in_alive;
    if (alive > figures[MOST_ALIVE])
        figures[MOST_ALIVE] = alive;
    unlock(&mutex);
}

int count_constructor(moment began, int result, const MPI_Comm *made)
{
    if (result == MPI_SUCCESS && *made != MPI_COMM_NULL)
        count_call(TIME_MAKING, began, is_light_comm(*made) ? LIGHT : REAL, 1);
    else
        count_call(TIME_MAKING, began, FIGURES, 0);
    return result;
}

int count_free(moment began, int result)
{
    count_call(TIME_MAKING, began, FIGURES, result == MPI_SUCCESS ? -1 : 0);
    return result;
}

static _Thread_local bool was_run_by_lwgrp;

void count_own_collective(void)
{
    was_run_by_lwgrp = true;
}

int count_collective(moment began, int result)
{
    count_call(TIME_IN_COLLECTIVES, began,
               was_run_by_lwgrp ? COLLECTIVES_BY_LWGRP : COLLECTIVES_BY_MPI, 0);
    was_run_by_lwgrp = false;
    return result;
}

void count_stand_in(const char *function)
{
    lock(&mutex);
    figures[STAND_INS]++;
    for (int i = 0; i < STAND_IN_FUNCTIONS; i++)
        figures[STAND_INS_BY_FUNCTION + i] += strcmp(function, stand_in_functions[i]) == 0;
    unlock(&mutex);
}

static void print_stand_ins(FILE *file, const int64_t values[FIGURES])
{
    const char *separator = " (";
    fprintf(file, "real ones made for a call: %" PRId64, values[STAND_INS]);
    for (int i = 0; i < STAND_IN_FUNCTIONS; i++) {
        const int64_t count = values[STAND_INS_BY_FUNCTION + i];
        if (count > 0) {
            fprintf(file, "%s%s %" PRId64, separator, stand_in_functions[i], count);
            separator = ", ";
        }
    }
    fputs(values[STAND_INS] > 0 ? ")\n" : "\n", file);
}

void print_figures(FILE *file, const int64_t values[FIGURES])
{
    fprintf(file, "layer: %s\n", layer_is_on ? "on" : "off");
    fprintf(file, "communicators made: %" PRId64 "\n", values[MADE]);
    fprintf(file, "real: %" PRId64 "\n", values[REAL]);
    fprintf(file, "light: %" PRId64 "\n", values[LIGHT]);
    fprintf(file, "most alive at once: %" PRId64 "\n", values[MOST_ALIVE]);
    print_stand_ins(file, values);
    fprintf(file, "collectives: %" PRId64 " by lwgrp, %" PRId64 " by MPI\n",
            values[COLLECTIVES_BY_LWGRP], values[COLLECTIVES_BY_MPI]);
    fprintf(file, "seconds making and freeing them: %.6f\n", (double)values[TIME_MAKING] / 1e9);
    fprintf(file, "seconds in collectives: %.6f\n", (double)values[TIME_IN_COLLECTIVES] / 1e9);
    fprintf(file, "seconds in all: %.6f\n", (double)values[TIME_IN_ALL] / 1e9);
}

/* It takes no lock, since a signal handler may call MPI_Abort. */
void read_figures(int64_t out[FIGURES])
{
    memcpy(out, figures, sizeof figures);
    out[TIME_IN_ALL] = now() - start;
}
