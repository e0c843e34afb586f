#include "counts.h"

#include "harness.h"

static long long counter(const char *name)
{
    MPI_Count value = -1;
    OK(lwgrp_counter(name, &value));
    return value;
}

Counts counts_since(Counts earlier)
{
    return (Counts){
        counter("shared.written") - earlier.written,   counter("shared.read") - earlier.read,
        counter("shared.read_far") - earlier.read_far, counter("shared.records") - earlier.records,
        counter("mpi.messages") - earlier.messages,    counter("mpi.bytes") - earlier.bytes};
}

Counts counts_now(void)
{
    return counts_since((Counts){0});
}

static Counts over_job(Counts own, MPI_Op op)
{
    OK(MPI_Allreduce(MPI_IN_PLACE, &own, sizeof own / sizeof(long long), MPI_LONG_LONG, op,
                     MPI_COMM_WORLD));
    return own;
}

Counts total_of(Counts own)
{
    return over_job(own, MPI_SUM);
}

Counts most_of(Counts own)
{
    return over_job(own, MPI_MAX);
}
