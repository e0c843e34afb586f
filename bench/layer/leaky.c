/* The plain MPI program in which scripts/demo finds a leak. Each solve wants a communicator of its
 * own, and one of the two forgets to free it.
 */
#include <mpi.h>

static int sum_on(MPI_Comm comm, int value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, comm);
    return value;
}

static int solve_pressure(int step)
{
    MPI_Comm own;
    MPI_Comm_dup(MPI_COMM_WORLD, &own);
    const int sum = sum_on(own, step);
    MPI_Comm_free(&own);
    return sum;
}

static int solve_velocity(int step)
{
    MPI_Comm own;
    MPI_Comm_dup(MPI_COMM_WORLD, &own);
    return sum_on(own, step);
}

int main(int argc, char **argv)
{
    int differences = 0;
    MPI_Init(&argc, &argv);
    for (int step = 0; step < 3000; step++) {
        const int pressure = solve_pressure(step);
        differences += solve_velocity(step) != pressure;
    }
    MPI_Finalize();
    return differences > 0;
}
