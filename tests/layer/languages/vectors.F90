! The collectives that take arrays of counts. Open MPI 5's bindings keep those in the request.
#include "binding.inc"
module vectors
    use checks
    implicit none
    private
    public :: test_vectors

contains

    subroutine test_vectors(comm)
        HANDLE(MPI_Comm), intent(in) :: comm
        HANDLE(MPI_Comm) :: ring
        HANDLE(MPI_Request) :: list(6)
        integer, asynchronous :: ranks(members), ones(members), backwards(members), mine(1)
        integer, asynchronous :: everyone(members), gathered(members), swapped(members)
        integer, asynchronous :: scattered(1), summed(1), beside(2)
        integer :: i

        call MPI_Cart_create(comm, 1, [members], [.true.], .false., ring, ierror)
        made = made + 1
        ranks = [(i, i = 0, members - 1)]
        backwards = members - 1 - ranks
        ones = 1
        mine = rank
        call MPI_Iallgatherv(mine, 1, MPI_INTEGER, everyone, ones, backwards, MPI_INTEGER, ring, &
            list(1), ierror)
        call MPI_Igatherv(mine, 1, MPI_INTEGER, gathered, ones, backwards, MPI_INTEGER, 0, ring, &
            list(2), ierror)
        call MPI_Iscatterv(ranks, ones, backwards, MPI_INTEGER, scattered, 1, MPI_INTEGER, 0, ring, &
            list(3), ierror)
        call MPI_Ialltoallv(ranks, ones, ranks, MPI_INTEGER, swapped, ones, ranks, MPI_INTEGER, ring, &
            list(4), ierror)
        call MPI_Ireduce_scatter(ranks, summed, ones, MPI_INTEGER, MPI_SUM, ring, list(5), ierror)
        call MPI_Ineighbor_allgatherv(mine, 1, MPI_INTEGER, beside, ones, ranks, MPI_INTEGER, ring, &
            list(6), ierror)
        call MPI_Waitall(size(list), list, MPI_STATUSES_IGNORE, ierror)
        call done(all(everyone == backwards), 'an iallgatherv')
        call expect(rank /= 0 .or. all(gathered == backwards), 'an igatherv')
        call expect(scattered(1) == members - 1 - rank, 'an iscatterv')
        call expect(all(swapped == rank), 'an ialltoallv')
        call expect(summed(1) == members * rank, 'an ireduce_scatter')
        call expect(all(beside == [left, right]), 'a neighbourhood iallgatherv')

#ifdef HAS_MPI_4_CALLS
        call MPI_Allgatherv_init(mine, 1, MPI_INTEGER, everyone, ones, ranks, MPI_INTEGER, ring, &
            MPI_INFO_NULL, list(1), ierror)
        do i = 1, 2
            mine = i * rank
            call MPI_Start(list(1), ierror)
            call MPI_Wait(list(1), MPI_STATUS_IGNORE, ierror)
            call done(all(everyone == i * ranks), 'a persistent allgatherv')
        end do
        call MPI_Request_free(list(1), ierror)
#endif
        call release(ring)
    end subroutine

end module
