! Matched probes, and requests that are queried, cancelled or freed.
module matched
    use checks
    implicit none
    private
    public :: test_matched

contains

    subroutine test_matched()
        call a_matched_message_is_kept_for_its_receive()
        call a_message_is_received_once()
        call done_and_testany_do_not_wait()
        call a_freed_operation_goes_on()
    end subroutine test_matched

    subroutine a_matched_message_is_kept_for_its_receive()
        type(lwgrp_comm) :: group
        type(lwgrp_message) :: first, second
        type(lwgrp_request) :: request
        type(MPI_Status), asynchronous :: status
        integer, asynchronous :: got(4)
        integer :: i, left, ierror
        logical :: found

        left = modulo(me - 1, p)
        call lwgrp_comm_dup(world, group)
        call lwgrp_comm_improbe(left, 7, group, found, first, status)
        call check(.not. found .and. first == LWGRP_MESSAGE_NULL, "improbe finds nothing")
        call lwgrp_comm_barrier(group)
        do i = 1, 3
            call lwgrp_comm_send([me, i], 2, MPI_INTEGER, modulo(me + 1, p), 7, group)
        end do
        call lwgrp_comm_mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, group, first, status)
        call check(status%MPI_SOURCE == left .and. status%MPI_TAG == 7, "the status of mprobe")
        do while (.not. found)
            call lwgrp_comm_improbe(left, 7, group, found, second, MPI_STATUS_IGNORE)
        end do
        call lwgrp_comm_recv(got, 2, MPI_INTEGER, left, 7, group, MPI_STATUS_IGNORE)
        call check(got(2) == 3 .and. first /= second, "a receive passes over matched messages")
        call lwgrp_comm_free(group)

        got = -1
        call lwgrp_imrecv(got(::2), 2, MPI_INTEGER, second, status, request, ierror)
        call check_error(ierror, MPI_ERR_BUFFER, "lwgrp_imrecv: buf is an array section")
        status%MPI_TAG = 0
        call lwgrp_imrecv(got, 2_MPI_COUNT_KIND, MPI_INTEGER, second, status, request)
        call lwgrp_wait(request)
        call check(all(got == [left, 2, -1, -1]) .and. status%MPI_TAG == 7, "imrecv")
        call lwgrp_mrecv(got(2::2), 2, MPI_INTEGER, first, status)
        call check(all(got == [left, left, -1, 1]), "mrecv into a section")
        call check(all([first, second] == LWGRP_MESSAGE_NULL), "a received message is null")
    end subroutine a_matched_message_is_kept_for_its_receive

    subroutine a_message_is_received_once()
        type(lwgrp_message) :: original, stale, later
        type(MPI_Status) :: status
        integer :: got(4), ierror

        call lwgrp_comm_send(1, 1, MPI_INTEGER, me, 0, world)
        call lwgrp_comm_send(2, 1, MPI_INTEGER, me, 0, world)
        call lwgrp_comm_mprobe(me, 0, world, original, status)
        stale = original
        call lwgrp_mrecv(got, 1, MPI_INTEGER, original, status)
        call lwgrp_comm_mprobe(me, 0, world, later, status)
        call lwgrp_mrecv(got, 1, MPI_INTEGER, stale, status, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, "has been received through another variable")
        call check(got(1) == 1 .and. stale /= later, "a stale message is no other")
        call lwgrp_mrecv(got, 1, MPI_INTEGER, later, status)
        call check(got(1) == 2, "the later message is not harmed")
        call lwgrp_mrecv(got(::2), 1, MPI_INTEGER, later, status, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, "LWGRP_MESSAGE_NULL")

        call lwgrp_comm_mprobe(MPI_PROC_NULL, 0, world, later, MPI_STATUS_IGNORE)
        call check(later == LWGRP_MESSAGE_NO_PROC, "mprobe of MPI_PROC_NULL")
        call lwgrp_mrecv(got(::2), 9, MPI_INTEGER, later, status)
        call check(status%MPI_SOURCE == MPI_PROC_NULL .and. later == LWGRP_MESSAGE_NULL, &
            "mrecv from no process")
    end subroutine a_message_is_received_once

    subroutine wait_until_done(request)
        type(lwgrp_request), intent(in) :: request
        logical :: flag
        flag = .false.
        do while (.not. flag)
            call lwgrp_request_done(request, flag)
        end do
    end subroutine wait_until_done

    subroutine done_and_testany_do_not_wait()
        type(lwgrp_request) :: requests(2), other
        type(lwgrp_comm), asynchronous :: made
        type(MPI_Status), asynchronous :: status
        integer, asynchronous :: got, mine
        integer :: place
        logical :: flag

        mine = me
        call lwgrp_comm_irecv(got, 1, MPI_INTEGER, me, 4, world, status, requests(2))
        call lwgrp_request_done(requests(2), flag)
        call check(.not. flag, "a receive without a message is not done")
        call lwgrp_testany(2, requests, place, flag)
        call check(.not. flag .and. place == MPI_UNDEFINED, "testany finds nothing")
        call lwgrp_comm_issend(mine, 1, MPI_INTEGER, me, 4, world, other)
        call lwgrp_cancel(other)
        call wait_until_done(requests(2))
        call check(got == me .and. status%MPI_TAG == 4, "a cancelled send arrives, with its status")
        call lwgrp_testany(2, requests, place, flag)
        call check(flag .and. place == 2 .and. requests(2) == LWGRP_REQUEST_NULL, "testany")
        call lwgrp_testany(2, requests, place, flag)
        call check(flag .and. place == MPI_UNDEFINED, "testany of null requests")
        call lwgrp_wait(other)

        call lwgrp_comm_idup(world, made, other)
        call wait_until_done(other)
        call lwgrp_wait(other)
        call check_group(made, me, p, "a group whose request was done before the wait")
    end subroutine done_and_testany_do_not_wait

    subroutine a_freed_operation_goes_on()
        type(lwgrp_request) :: request, stale
        type(MPI_Status), asynchronous :: status
        integer, volatile :: got, mine
        integer :: ierror
        logical :: flag

        got = -1
        mine = me
        status%MPI_TAG = 0
        call lwgrp_comm_irecv(got, 1, MPI_INTEGER, modulo(me - 1, p), 5, world, status, request)
        stale = request
        status%MPI_TAG = 99
        call lwgrp_request_free(request)
        call check(request == LWGRP_REQUEST_NULL, "a freed request is null")
        call lwgrp_request_done(stale, flag, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, "completed or freed")
        call lwgrp_request_free(stale, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, "completed or freed")
        call lwgrp_comm_isend(mine, 1, MPI_INTEGER, modulo(me + 1, p), 5, world, request)
        call lwgrp_request_free(request)
        do while (got == -1)
            call lwgrp_progress()
        end do
        call check(got == modulo(me - 1, p) .and. status%MPI_TAG == 99, "only the data arrives")

        call lwgrp_comm_ibarrier(world, request)
        call lwgrp_request_free(request, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, "lwgrp_comm_ibarrier")
        call lwgrp_wait(request)
    end subroutine a_freed_operation_goes_on
end module matched
