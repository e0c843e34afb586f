/* Leaks communicators in the way that its first argument names, as often as its second says. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "solver.h"

static int rank;

static inline int step(MPI_Comm leaked_from)
{
    const int result = tidy_solve(MPI_COMM_WORLD); /* @tidy step */
    return result || leaked_from == MPI_COMM_NULL ? result : leaky_solve(leaked_from); /* @step */
}

static void leak_others(void)
{
    MPI_Win window;
    MPI_File file;
    void *memory;
    for (int i = 0; i < 3; i++)
        MPI_Win_allocate(8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &memory, &window); /* @window */
    MPI_Win_free(&window);
    for (int i = 0; i < 2; i++)
        MPI_File_open(MPI_COMM_WORLD, "file", MPI_MODE_CREATE | MPI_MODE_RDWR, /* @file */
                      MPI_INFO_NULL, &file);
    MPI_File_close(&file);
}

static void leak_apart(void)
{
    MPI_Comm comm;
    if (rank == 0)
        MPI_Comm_dup(MPI_COMM_SELF, &comm); /* @first */
    for (int i = 0; rank == 1 && i < 5; i++)
        MPI_Comm_split(MPI_COMM_SELF, 0, 0, &comm); /* @second */
}

/* The two stacks have the same depth, and differ only in their second caller. */
static void leak_from_two_lines(void)
{
    for (int i = 0; i < 4; i++) {
        leaky_solve(MPI_COMM_WORLD); /* @often */
        if (i == 2)
            leaky_solve(MPI_COMM_SELF); /* @once */
    }
}

static void print_handlers(void)
{
    MPI_Comm comms[2] = {MPI_COMM_WORLD};
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[1]);
    for (int i = 0; i < 2; i++) {
        MPI_Errhandler handler;
        MPI_Comm_get_errhandler(comms[i], &handler);
        puts(handler == MPI_ERRORS_ARE_FATAL ? "fatal" : "changed");
        MPI_Errhandler_free(&handler);
    }
}

int main(int argc, char **argv)
{
    const char *way = argv[1];
    const long times = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm leaked_from = strcmp(way, "alone") != 0 ? MPI_COMM_WORLD
                           : rank == 1               ? MPI_COMM_SELF
                                                     : MPI_COMM_NULL;
    if (strcmp(way, "returns") == 0)
        MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    for (long i = 0; i < times; i++)
        if (step(leaked_from) != MPI_SUCCESS) /* @main */
            exit(EXIT_FAILURE);
    if (strcmp(way, "others") == 0)
        leak_others();
    if (strcmp(way, "apart") == 0)
        leak_apart();
    if (strcmp(way, "lines") == 0)
        leak_from_two_lines();
    if (strcmp(way, "handlers") == 0)
        print_handlers();
    if (strcmp(way, "abort") == 0 && rank == 1)
        MPI_Abort(MPI_COMM_WORLD, 3);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
    puts("ran to its end");
    return EXIT_SUCCESS;
}
