#include "work.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

double input[MOST_SPAN * MOST_DOUBLES], output[MOST_SPAN * MOST_DOUBLES];

void begin_case(Side *s, const Work *work, int count)
{
    s->count = count;
    for (int i = 0; i < 2; i++) {
        s->counts[i] = count;
        s->displs[i] = i * count;
    }
    for (int i = 0; i < TYPES; i++)
        s->types[i] = MPI_DATATYPE_NULL;
    for (int i = 0; i < REQUESTS; i++)
        s->requests[i] = MPI_REQUEST_NULL;
    s->graph = MPI_COMM_NULL;
    s->group = MPI_GROUP_NULL;
    s->window = MPI_WIN_NULL;
    if (work->prepare)
        work->prepare(s);
}

void end_case(Side *s)
{
    for (int i = 0; i < REQUESTS; i++)
        if (s->requests[i] != MPI_REQUEST_NULL)
            s->mpi.Request_free(&s->requests[i]);
    for (int i = 0; i < TYPES; i++)
        if (s->types[i] != MPI_DATATYPE_NULL)
            MPI_Type_free(&s->types[i]);
    if (s->graph != MPI_COMM_NULL)
        s->mpi.Comm_free(&s->graph);
    if (s->group != MPI_GROUP_NULL)
        s->mpi.Group_free(&s->group);
    if (s->window != MPI_WIN_NULL)
        s->mpi.Win_free(&s->window);
}

void make_vector_type(Side *s)
{
    const int piece = s->count < 16 ? 1 : 8;
    MPI_Type_vector(s->count / piece, piece, 2 * piece, MPI_DOUBLE, &s->types[0]);
    MPI_Type_commit(&s->types[0]);
}

double *broadcast_buffer(const Side *s)
{
    return s->rank == 0 ? input : output;
}

void fail(const char *format, ...)
{
    char reason[256];
    va_list list;
    va_start(list, format);
    vsnprintf(reason, sizeof reason, format, list);
    va_end(list);
    fprintf(stderr, "lwgrp-layer-bench: %s\n", reason);
    exit(EXIT_FAILURE);
}
