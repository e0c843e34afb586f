// Each rank holds one entry of a matrix with two columns. The rows and columns are groups.
//
//     mpicxx -std=c++17 grid.cpp $(pkg-config --cflags --libs liblwgrp) && mpiexec -n 4 ./a.out
#include <lwgrp.hpp>

#include <cstdio>

int main(int argc, char **argv)
try {
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN); // errors become exceptions
    const lwgrp::comm world(MPI_COMM_WORLD);
    const int rank = world.rank();
    const lwgrp::comm row = world.split(rank / 2, rank);
    const lwgrp::comm column = world.split(rank % 2, rank);

    // The two sums are in flight at once.
    const int entry = rank + 1;
    int column_sum = 0;
    lwgrp::request pending = column.iallreduce(entry, column_sum, MPI_SUM);
    const int row_sum = row.allreduce(entry, MPI_SUM);
    pending.wait();
    std::printf("rank %d: row %d, column %d\n", rank, row_sum, column_sum);

    MPI_Finalize();
} catch (const lwgrp::error &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return MPI_Abort(MPI_COMM_WORLD, error.code());
}
