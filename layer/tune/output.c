#include "tune/output.h"

#include <stdio.h>
#include <string.h>

static const double clearly_quicker = 0.9, clearly_slower = 1.1;

typedef struct {
    char text[24];
} Bound;

/* A power of two, as a rule spells it. */
static Bound bound(size_t bytes)
{
    Bound result;
    if (bytes >= 1 << 20)
        snprintf(result.text, sizeof result.text, "%zuM", bytes >> 20);
    else if (bytes >= 1 << 10)
        snprintf(result.text, sizeof result.text, "%zuK", bytes >> 10);
    else
        snprintf(result.text, sizeof result.text, "%zu", bytes);
    return result;
}

void print_ratios(const Placement *placement, const Timing timings[COLLECTIVES])
{
    printf("%s, %d ranks: lwgrp's time divided by MPI's\n%-20s", placement->name,
           placement->largest_size, "bytes");
    for (int size = 0; size < SIZES; size++)
        printf(" %5s", bound(bytes_of_size(size)).text);
    for (int i = 0; i < COLLECTIVES; i++) {
        const bool subarrays = collectives[i].layout == SUBARRAYS;
        printf("\n%-20s", subarrays ? "  on subarrays" : collectives[i].name);
        for (int size = 0; size < timings[i].sizes; size++)
            printf(" %5.2f", timings[i].ratios[size]);
        if (timings[i].out_of_time)
            printf(" (out of time)");
    }
    printf("\n\n");
    fflush(stdout);
}

/* A size stands for those from half of it to twice it. The first also stands for all below it, and
 * the last for all above it, unless the time ran out. */
static void print_ranges(const char *placement, const char *name, const Timing *timing)
{
    for (int first = 0, end = 0; first < timing->sizes; first = end + 1) {
        end = first;
        while (end < timing->sizes && timing->ratios[end] <= clearly_quicker)
            end++;
        if (end == first)
            continue;
        const bool has_low = first > 0, has_high = end < timing->sizes || timing->out_of_time;
        printf(",%s.%s", placement, name);
        if (has_low || has_high)
            printf(":%s-%s", has_low ? bound(bytes_of_size(first) / 2).text : "",
                   has_high ? bound(bytes_of_size(end) / 2).text : "");
    }
}

/* A rule with no range holds for every size and layout, so all of them must have been seen. */
static bool wins_as_a_whole(const char *name, const Timing timings[COLLECTIVES])
{
    double sum = 0;
    int count = 0;
    for (int i = 0; i < COLLECTIVES; i++) {
        if (strcmp(collectives[i].name, name) != 0)
            continue;
        if (timings[i].out_of_time)
            return false;
        for (int size = 0; size < timings[i].sizes; size++, count++) {
            if (timings[i].ratios[size] >= clearly_slower)
                return false;
            sum += timings[i].ratios[size];
        }
    }
    return sum <= clearly_quicker * count;
}

void print_rules(const Placement *placement, const Timing timings[COLLECTIVES])
{
    printf("%s.all=mpi", placement->name);
    for (int i = 0; i < COLLECTIVES; i++) {
        const char *name = collectives[i].name;
        if (i > 0 && strcmp(name, collectives[i - 1].name) == 0)
            continue;
        if (collectives[i].takes_range)
            print_ranges(placement->name, name, &timings[i]);
        else if (wins_as_a_whole(name, timings))
            printf(",%s.%s", placement->name, name);
    }
}
