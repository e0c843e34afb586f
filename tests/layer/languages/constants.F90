! The constants that Fortran knows by their addresses: in place, bottom, ignore and unweighted.
#include "binding.inc"
module constants
    use checks
    implicit none
    private
    public :: test_in_place, test_bottom, test_topologies

contains

    subroutine test_in_place(comm)
        HANDLE(MPI_Comm), intent(in) :: comm
        HANDLE(MPI_Datatype) :: types(members)
        HANDLE(MPI_Request) :: request
        integer, asynchronous :: row(members), other(members)
        integer :: total(1), ones(members), bytes(members), i

        total = 1
        call MPI_Allreduce(MPI_IN_PLACE, total, 1, MPI_INTEGER, MPI_SUM, comm, ierror)
        call done(total(1) == members, 'an allreduce in place')

        ! Each call transposes the matrix whose rows the members hold.
        row = [(10 * rank + i, i = 0, members - 1)]
        ones = 1
        bytes = [(i * storage_size(i) / 8, i = 0, members - 1)]
        types = MPI_INTEGER
        call MPI_Alltoallw(MPI_IN_PLACE, ones, bytes, types, row, ones, bytes, types, comm, ierror)
        call done(all(row == [(10 * i + rank, i = 0, members - 1)]), 'an alltoallw in place')
        call MPI_Ialltoallw(row, ones, bytes, types, other, ones, bytes, types, comm, request, ierror)
        call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)
        call done(all(other == [(10 * rank + i, i = 0, members - 1)]), 'an ialltoallw')
    end subroutine

    subroutine test_bottom(comm)
        HANDLE(MPI_Comm), intent(in) :: comm
        HANDLE(MPI_Datatype) :: there
        integer(MPI_ADDRESS_KIND) :: address(1)
        integer, volatile :: value(1)

        value = rank
        call MPI_Get_address(value, address(1), ierror)
        call MPI_Type_create_hindexed(1, [1], address, MPI_INTEGER, there, ierror)
        call MPI_Type_commit(there, ierror)
        call MPI_Bcast(MPI_BOTTOM, 1, there, 1, comm, ierror)
        call done(value(1) == 1, 'a bcast from MPI_BOTTOM')
        call MPI_Type_free(there, ierror)
    end subroutine

    subroutine test_topologies(comm)
        HANDLE(MPI_Comm), intent(in) :: comm
        HANDLE(MPI_Comm) :: graph, grid, line
        HANDLE(MPI_Datatype) :: types(2)
        integer(MPI_ADDRESS_KIND) :: bytes(2)
        integer :: in_degree, out_degree, heard(2), sides(1), place(1)
        logical :: weighted, periodic(1)

        call MPI_Dist_graph_create_adjacent(comm, 1, [left], MPI_UNWEIGHTED, 1, [right], &
            MPI_UNWEIGHTED, MPI_INFO_NULL, .false., graph, ierror)
        call MPI_Dist_graph_neighbors_count(graph, in_degree, out_degree, weighted, ierror)
        call done(in_degree == 1 .and. .not. weighted, 'MPI_UNWEIGHTED')
        call MPI_Neighbor_allgather([rank], 1, MPI_INTEGER, heard, 1, MPI_INTEGER, graph, ierror)
        call done(heard(1) == left, 'a neighbourhood allgather')

        call MPI_Cart_create(comm, 2, [1, members], [.false., .true.], .false., grid, ierror)
        call MPI_Cart_sub(grid, [.false., .true.], line, ierror)
        call MPI_Cart_get(line, 1, sides, periodic, place, ierror)
        call done(sides(1) == members .and. periodic(1) .and. place(1) == rank, 'a row of a grid')
#if BINDING != 8
        ! MPICH 4.0's mpi_f08 takes every topology for a distributed graph in this call.
        types = MPI_INTEGER
        bytes = [0, storage_size(rank) / 8]
        call MPI_Neighbor_alltoallw([rank, rank], [1, 1], bytes, types, heard, [1, 1], bytes, types, &
            line, ierror)
        call done(all(heard == [left, right]), 'a neighbourhood alltoallw')
#endif
        made = made + 3
        call release(graph)
        call release(grid)
        call release(line)
    end subroutine

end module
