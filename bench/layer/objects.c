/* Communicators and windows. Each that is made in a timed call is also freed there. */
#include "work.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_LIGHT_HANDLE = 0x04000001, END_OF_LIGHT_HANDLES = 0x08000000, WINDOW_BYTES = 4096 };

static bool credit_is_zero(void)
{
    const char *credit = getenv("LWGRP_REAL");
    return credit && strcmp(credit, "0") == 0;
}

/* A light communicator is so quick to make that it would hide what a real one costs. */
static void free_real(Side *s, MPI_Comm comm)
{
    const MPI_Fint handle = MPI_Comm_c2f(comm);
    if (handle >= FIRST_LIGHT_HANDLE && handle < END_OF_LIGHT_HANDLES && !credit_is_zero())
        fail("a constructor gave a light communicator; set LWGRP_REAL=0 to time light ones");
    s->mpi.Comm_free(&comm);
}

static void dup(Side *s)
{
    MPI_Comm made;
    s->mpi.Comm_dup(s->comm, &made);
    free_real(s, made);
}

static void split(Side *s)
{
    MPI_Comm made;
    s->mpi.Comm_split(s->comm, 0, -s->rank, &made);
    free_real(s, made);
}

static void get_group(Side *s)
{
    s->mpi.Comm_group(s->comm, &s->group);
}

static void create(Side *s)
{
    MPI_Comm made;
    s->mpi.Comm_create(s->comm, s->group, &made);
    free_real(s, made);
}

static void create_group(Side *s)
{
    MPI_Comm made;
    s->mpi.Comm_create_group(s->comm, s->group, 0, &made);
    free_real(s, made);
}

static void cart_create(Side *s)
{
    MPI_Comm made;
    s->mpi.Cart_create(s->comm, 2, (int[]){2, 1}, (int[]){1, 0}, 0, &made);
    free_real(s, made);
}

/* Only the world has a share of real results that is large enough for all samples. */
static void idup(Side *s)
{
    MPI_Comm made;
    s->mpi.Comm_idup(MPI_COMM_WORLD, &made, s->requests);
    s->mpi.Wait(s->requests, MPI_STATUS_IGNORE);
    free_real(s, made);
}

const Work constructors[] = {
    {"dup", dup, 0, NULL},
    {"split", split, 0, NULL},
    {"create", create, 0, get_group},
    {"create_group", create_group, 0, get_group},
    {"cart_create", cart_create, 0, NULL},
    {"idup", idup, 0, NULL},
    {0},
};

static void split_allreduce_free(Side *s)
{
    MPI_Comm made;
    s->mpi.Comm_split(s->comm, 0, -s->rank, &made);
    s->mpi.Allreduce(input, output, 1, MPI_DOUBLE, MPI_SUM, made);
    s->mpi.Comm_free(&made);
}

const Work split_loop[] = {{"split allreduce free", split_allreduce_free, 0, NULL}, {0}};

static void make_window(Side *s)
{
    void *memory = NULL;
    s->mpi.Win_allocate(WINDOW_BYTES, 1, MPI_INFO_NULL, s->comm, &memory, &s->window);
}

static void win_allocate(Side *s)
{
    make_window(s);
    s->mpi.Win_free(&s->window);
}

static void win_create(Side *s)
{
    s->mpi.Win_create(output, WINDOW_BYTES, 1, MPI_INFO_NULL, s->comm, &s->window);
    s->mpi.Win_free(&s->window);
}

static void fence(Side *s)
{
    s->mpi.Win_fence(0, s->window);
}

const Work windows[] = {
    {"win_allocate", win_allocate, 0, NULL},
    {"win_create", win_create, 0, NULL},
    {"fence", fence, 0, make_window},
    {0},
};
