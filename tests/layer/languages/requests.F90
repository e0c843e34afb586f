! Waits and tests from Fortran, where indices count from 1.
#include "binding.inc"
module requests
    use checks
    implicit none
    private
    public :: test_requests, test_matched_probe

    integer, parameter :: ways = 8

contains

    ! Complete the one active request, which is the second, by the numbered wait or test.
    subroutine complete(way, list, tag)
        integer, intent(in) :: way
        HANDLE(MPI_Request), intent(inout) :: list(3)
        integer, intent(out) :: tag
        STATUS(status)
        STATUSES(statuses, 3)
        integer :: index, count, indices(3)
        logical :: flag

        index = 2
        count = 0
        flag = .false.
        do while (.not. flag)
            flag = .true.
            select case (way)
              case (1)
                call MPI_Wait(list(2), status, ierror)
              case (2)
                call MPI_Test(list(2), flag, status, ierror)
              case (3)
                call MPI_Waitany(3, list, index, status, ierror)
              case (4)
                call MPI_Testany(3, list, index, flag, status, ierror)
              case (5)
                call MPI_Waitall(3, list, statuses, ierror)
              case (6)
                call MPI_Testall(3, list, flag, statuses, ierror)
              case (7)
                call MPI_Waitsome(3, list, count, indices, statuses, ierror)
              case (8)
                call MPI_Testsome(3, list, count, indices, statuses, ierror)
                flag = count > 0
            end select
        end do
        if (way > 6) index = indices(1)
        if (BINDING == 8 .and. is_mpich_4_0() .and. any(way == [3, 4, 7, 8])) index = index + 1
        call done(index == 2, 'the index of a request')
        if (way <= 4) then
            tag = FIELD(status, MPI_TAG)
        else
            tag = FIELD_AT(statuses, merge(2, 1, way <= 6), MPI_TAG)
        end if
    end subroutine

    ! MPICH 4.0's own bindings have two faults, which lie between the program and the layer. Its
    ! mpi_f08 counts from 0, and the older two add 1 to MPI_UNDEFINED.
    logical function is_mpich_4_0()
        character(MPI_MAX_LIBRARY_VERSION_STRING) :: version
        integer :: length, error
        call MPI_Get_library_version(version, length, error)
        is_mpich_4_0 = version(1:5) == 'MPICH' .and. version(16:18) == '4.0'
    end function

    subroutine test_requests(comm)
        HANDLE(MPI_Comm), intent(in) :: comm
        HANDLE(MPI_Request) :: list(3), persistent
        integer, asynchronous :: got(1), unused(1)
        integer :: way, tag, index

        list(1) = MPI_REQUEST_NULL
        call MPI_Recv_init(unused, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, list(3), ierror)
        call MPI_Recv_init(got, 1, MPI_INTEGER, left, MPI_ANY_TAG, comm, persistent, ierror)
        do way = 1, ways
            call MPI_Irecv(got, 1, MPI_INTEGER, left, way, comm, list(2), ierror)
            call MPI_Send([rank], 1, MPI_INTEGER, right, way, comm, ierror)
            call complete(way, list, tag)
            call expect(got(1) == left .and. tag == way, 'the data and tag of a receive')
            call expect(list(2) == MPI_REQUEST_NULL, 'a completed request is null')

            list(2) = persistent
            call MPI_Start(list(2), ierror)
            call MPI_Send([-rank], 1, MPI_INTEGER, right, 10 + way, comm, ierror)
            call complete(way, list, tag)
            call expect(got(1) == -left .and. tag == 10 + way, 'a persistent receive')
            call expect(list(2) == persistent, 'a persistent request stays')
        end do
        call MPI_Waitany(3, list, index, MPI_STATUS_IGNORE, ierror)
        if (BINDING /= 8 .and. is_mpich_4_0()) index = index - 1
        call done(index == MPI_UNDEFINED, 'MPI_UNDEFINED')
        call MPI_Waitall(3, list, MPI_STATUSES_IGNORE, ierror)
        call MPI_Request_free(list(2), ierror)
        call done(list(2) == MPI_REQUEST_NULL, 'MPI_Request_free')
        call MPI_Request_free(list(3), ierror)
    end subroutine

    subroutine test_matched_probe(comm)
        HANDLE(MPI_Comm), intent(in) :: comm
        HANDLE(MPI_Request) :: send
        HANDLE(MPI_Message) :: message
        STATUS(status)
        integer, asynchronous :: mine(2)
        integer :: got(2), count

        mine = [rank, 7]
        call MPI_Isend(mine, 2, MPI_INTEGER, right, 3, comm, send, ierror)
        call MPI_Mprobe(MPI_ANY_SOURCE, 3, comm, message, status, ierror)
        call MPI_Get_count(status, MPI_INTEGER, count, ierror)
        call done(count == 2 .and. FIELD(status, MPI_SOURCE) == left, 'a matched probe')
        call MPI_Mrecv(got, 2, MPI_INTEGER, message, MPI_STATUS_IGNORE, ierror)
        call done(all(got == [left, 7]) .and. message == MPI_MESSAGE_NULL, 'a matched receive')
        call MPI_Wait(send, MPI_STATUS_IGNORE, ierror)
    end subroutine

end module
