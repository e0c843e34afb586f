/* A loop of small symmetric eigenproblems in ScaLAPACK: pdsyev ROUNDS
 *
 * Each call of PDSYEV makes and frees a grid of processes, which is several communicators.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ORDER = 8, BLOCK = 2, WORK = 2000 };

/* ScaLAPACK has no header. The last two arguments are the lengths of Fortran's strings. */
void Cblacs_get(int context, int what, int *value);
void Cblacs_gridinit(int *context, const char *order, int rows, int columns);
void Cblacs_gridexit(int context);
void pdsyev_(const char *job, const char *triangle, const int *order, double *a, const int *a_row,
             const int *a_column, const int *a_layout, double *values, double *z, const int *z_row,
             const int *z_column, const int *z_layout, double *work, const int *work_length,
             int *info, size_t job_length, size_t triangle_length);

/* The grid has one row, so a process holds whole columns. Returns the trace. */
static double fill(double a[], int round, int rank, int size)
{
    double trace = 0;
    for (int j = 0; j < ORDER; j++) {
        const double diagonal = j + round % 7;
        trace += diagonal;
        if (j / BLOCK % size != rank)
            continue;
        for (int i = 0; i < ORDER; i++)
            *a++ = i == j ? diagonal : 1.0 / (1 + i + j);
    }
    return trace;
}

int main(int argc, char **argv)
{
    int rank, size, context, info = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    Cblacs_get(-1, 0, &context);
    Cblacs_gridinit(&context, "Row", 1, size);

    const int layout[] = {1, context, ORDER, ORDER, BLOCK, BLOCK, 0, 0, ORDER};
    const int one = 1, order = ORDER, work_length = WORK;
    const long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    double a[ORDER * ORDER], z[ORDER * ORDER], values[ORDER], work[WORK], greatest = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int round = 0; round < rounds; round++) {
        double rest = fill(a, round, rank, size);
        pdsyev_("V", "L", &order, a, &one, &one, layout, values, z, &one, &one, layout, work,
                &work_length, &info, 1, 1);
        /* The eigenvalues add up to the trace. */
        for (int i = 0; i < ORDER; i++)
            rest -= values[i];
        if (info != 0 || rest * rest > 1e-20)
            MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
        greatest += values[ORDER - 1];
    }
    if (rank == 0)
        printf("result %.15g\nloop %.6f s\n", greatest, MPI_Wtime() - start);
    Cblacs_gridexit(context);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
