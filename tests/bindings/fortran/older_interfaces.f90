! The special constants and the integer statuses of the module mpi and of mpif.h.
module older_interfaces
    use, intrinsic :: iso_c_binding, only: c_f_pointer, c_loc
    use checks
    implicit none
    private
    public :: test_module_mpi, check_constants

contains

    subroutine test_module_mpi()
        use mpi, only: MPI_BOTTOM, MPI_IN_PLACE, MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE
        call check_constants(MPI_IN_PLACE, MPI_BOTTOM, MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE)
        call a_status_may_be_an_array_of_integers()
    end subroutine test_module_mpi

    subroutine check_constants(in_place, bottom, status_ignore, statuses_ignore)
        use mpi, only: MPI_STATUS_SIZE
        integer :: in_place, bottom
        integer :: status_ignore(MPI_STATUS_SIZE), statuses_ignore(MPI_STATUS_SIZE, 1)
        call in_place_is_known(in_place)
        call check_bottom(bottom)
        call an_ignored_status_is_known_under_either_type(status_ignore)
        call ignored_statuses_are_not_written(status_ignore, statuses_ignore)
    end subroutine check_constants

    subroutine in_place_is_known(in_place)
        integer :: in_place
        integer, asynchronous :: total
        integer :: rows(2, p), ierror
        type(lwgrp_request) :: request

        total = 1
        call lwgrp_comm_allreduce(in_place, total, 1, MPI_INTEGER, MPI_SUM, world)
        call check(total == p, "the older MPI_IN_PLACE in a short call")
        call lwgrp_comm_iallreduce(in_place, total, 1, MPI_INTEGER, MPI_SUM, world, request)
        call lwgrp_wait(request)
        call check(total == p*p, "the older MPI_IN_PLACE in a non-blocking call")
        rows = spread(100*me + up_to(p), 1, 2)
        call lwgrp_comm_alltoallv(in_place, 0, 0, rows(1, :), spread(1, 1, p), up_to(p), &
            MPI_INTEGER, world)
        call check(all(rows(1, :) == 100*up_to(p) + me), "the older MPI_IN_PLACE with a section")
        call lwgrp_comm_bcast(in_place, 1, MPI_INTEGER, 0, world, ierror)
        call check_error(ierror, MPI_ERR_BUFFER, "MPI_IN_PLACE")
    end subroutine in_place_is_known

    ! As happens when the constant goes through a procedure that has no explicit interface.
    subroutine an_ignored_status_is_known_under_either_type(status_ignore)
        integer, target :: status_ignore(:)
        type(MPI_Status), pointer :: status
        integer :: before(size(status_ignore)), got

        before = status_ignore
        call c_f_pointer(c_loc(status_ignore), status)
        call lwgrp_comm_sendrecv(7, 1, MPI_INTEGER, me, 11, got, 1, MPI_INTEGER, me, 11, world, &
            status)
        call check(got == 7 .and. all(status_ignore == before), "the older MPI_STATUS_IGNORE")
    end subroutine an_ignored_status_is_known_under_either_type

    subroutine ignored_statuses_are_not_written(status_ignore, statuses_ignore)
        use mpi, only: MPI_STATUS_SIZE
        integer :: status_ignore(MPI_STATUS_SIZE), statuses_ignore(MPI_STATUS_SIZE, 1)
        integer :: before(2*MPI_STATUS_SIZE)
        integer, asynchronous :: got(2)
        type(MPI_Request) :: theirs(2)
        type(lwgrp_request) :: request

        before = [status_ignore, statuses_ignore]
        call lwgrp_comm_irecv(got(1), 1, MPI_INTEGER, me, 12, world, status_ignore, request)
        call lwgrp_comm_send(8, 1, MPI_INTEGER, me, 12, world)
        call lwgrp_wait(request)
        call MPI_Irecv(got(2), 1, MPI_INTEGER, me, 13, MPI_COMM_WORLD, theirs(1))
        call MPI_Isend(got(1), 1, MPI_INTEGER, me, 13, MPI_COMM_WORLD, theirs(2))
        call lwgrp_wait_mpi(2, theirs, statuses_ignore)
        call check(all(got == 8) .and. all([status_ignore, statuses_ignore] == before), &
            "ignored statuses are not written")
    end subroutine ignored_statuses_are_not_written

    subroutine a_status_may_be_an_array_of_integers()
        use mpi, only: MPI_Get_count, MPI_STATUS_SIZE, MPI_TAG
        integer, asynchronous :: status(MPI_STATUS_SIZE), statuses(MPI_STATUS_SIZE, 2), got(3)
        type(MPI_Request) :: theirs(2)
        type(lwgrp_request) :: request
        integer :: count, ierror
        logical :: found

        status = 77
        call lwgrp_comm_iprobe(me, 14, world, found, status)
        call check(.not. found .and. all(status == 77), "an integer status stays as it was")
        call lwgrp_comm_send([1, 2], 2, MPI_INTEGER, me, 14, world)
        call lwgrp_comm_recv(got, 3_MPI_COUNT_KIND, MPI_INTEGER, me, MPI_ANY_TAG, world, status)
        call MPI_Get_count(status, MPI_INTEGER%MPI_VAL, count, ierror)
        call check(status(MPI_TAG) == 14 .and. count == 2, "the integer status of recv")

        call lwgrp_comm_irecv(got, 3, MPI_INTEGER, me, MPI_ANY_TAG, world, status, request)
        call lwgrp_comm_send(1, 1, MPI_INTEGER, me, 15, world)
        call lwgrp_wait(request)
        call check(status(MPI_TAG) == 15, "the integer status of irecv")

        call MPI_Irecv(got(1), 1, MPI_INTEGER, me, 16, MPI_COMM_WORLD, theirs(1))
        call MPI_Irecv(got(2), 1, MPI_INTEGER, me, 17, MPI_COMM_WORLD, theirs(2))
        call MPI_Send(me, 1, MPI_INTEGER, me, 16, MPI_COMM_WORLD)
        call MPI_Send(me, 1, MPI_INTEGER, me, 17, MPI_COMM_WORLD)
        call lwgrp_wait_mpi(2, theirs, statuses)
        call check(all(statuses(MPI_TAG, :) == [16, 17]), "the integer statuses of wait_mpi")
    end subroutine a_status_may_be_an_array_of_integers
end module older_interfaces
