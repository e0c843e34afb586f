! Each rank holds one entry of a matrix with two columns. The rows and columns are groups.
!
!     mpifort grid.f90 $(pkg-config --cflags --libs liblwgrp_f08) && mpiexec -n 4 ./a.out
program grid
    use mpi_f08
    use lwgrp_f08
    implicit none
    type(lwgrp_comm) :: world, row, column
    type(lwgrp_request) :: request
    integer :: rank, entry, row_sum
    integer, asynchronous :: column_sum

    call MPI_Init()
    call lwgrp_comm_create(MPI_COMM_WORLD, world)
    call lwgrp_comm_rank(world, rank)
    call lwgrp_comm_split(world, rank/2, rank, row)
    call lwgrp_comm_split(world, mod(rank, 2), rank, column)

    ! The two sums are in flight at once.
    entry = rank + 1
    column_sum = entry
    call lwgrp_comm_iallreduce(MPI_IN_PLACE, column_sum, 1, MPI_INTEGER, MPI_SUM, column, request)
    call lwgrp_comm_allreduce(entry, row_sum, 1, MPI_INTEGER, MPI_SUM, row)
    call lwgrp_wait(request)
    print "(3(a, i0))", "rank ", rank, ": row ", row_sum, ", column ", column_sum

    call lwgrp_comm_free(row)
    call lwgrp_comm_free(column)
    call lwgrp_comm_free(world)
    call MPI_Finalize()
end program grid
