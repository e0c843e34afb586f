! Handles that assignment has copied, before and after the original is freed or completed.
module copies
    use checks
    implicit none
    private
    public :: test_copies

    character(*), parameter :: FREED = "comm is a group that has been freed"
    character(*), parameter :: COMPLETED = "is a request that has been completed"

contains

    subroutine test_copies()
        call every_kind_of_call_refuses_a_freed_group()
        call every_constructor_gives_a_checked_handle()
        call a_second_handle_outlives_the_first()
        call many_groups_are_told_apart()
        call every_wait_and_test_refuses_a_completed_request()
        call a_request_may_not_be_listed_twice()
        call many_requests_are_told_apart()
        call an_abandoned_request_is_completed()
    end subroutine test_copies

    subroutine every_kind_of_call_refuses_a_freed_group()
        type(lwgrp_comm) :: original, stale, later, made, leaders
        type(lwgrp_request) :: request
        integer :: values(2*p), ierror
        logical :: found

        call lwgrp_comm_dup(world, original)
        stale = original
        values = 1
        call lwgrp_comm_allreduce(MPI_IN_PLACE, values, 1, MPI_INTEGER, MPI_SUM, stale)
        call check(values(1) == p .and. stale == original, "an assigned handle is the same group")
        call lwgrp_comm_free(original)
        call lwgrp_comm_dup(world, later)

        call lwgrp_comm_allreduce(MPI_IN_PLACE, values, 1, MPI_INTEGER, MPI_SUM, stale, ierror)
        call check_error(ierror, MPI_ERR_COMM, "lwgrp_comm_allreduce: "//FREED)
        call check(stale /= later .and. stale /= LWGRP_COMM_NULL, "a freed group is no other")
        call lwgrp_comm_barrier(stale, ierror)
        call check_error(ierror, MPI_ERR_COMM, FREED)
        call lwgrp_comm_allgatherv(1, values(::2), [1], [0], MPI_INTEGER, stale, ierror)
        call check_error(ierror, MPI_ERR_COMM, FREED)
        call lwgrp_comm_ibarrier(stale, request, ierror)
        call check_error(ierror, MPI_ERR_COMM, FREED)
        call lwgrp_comm_iprobe(0, 0, stale, found, MPI_STATUS_IGNORE, ierror)
        call check_error(ierror, MPI_ERR_COMM, FREED)
        call lwgrp_comm_size(stale, values(1), ierror)
        call check_error(ierror, MPI_ERR_COMM, FREED)
        call lwgrp_comm_index(stale, ierror)
        call check_error(ierror, MPI_ERR_COMM, FREED)
        call lwgrp_comm_copy(stale, made, ierror)
        call check_error(ierror, MPI_ERR_COMM, FREED)
        call lwgrp_comm_split_bin_2level(world, stale, 1, 0, made, leaders, ierror)
        call check_error(ierror, MPI_ERR_COMM, "lev2 is a group that has been freed")
        call check(made == LWGRP_COMM_NULL .and. request == LWGRP_REQUEST_NULL, "nothing is made")
        call lwgrp_comm_free(stale, ierror)
        call check_error(ierror, MPI_ERR_COMM, "lwgrp_comm_free: "//FREED)
        call check_group(later, me, p, "the later group is not harmed")
    end subroutine every_kind_of_call_refuses_a_freed_group

    subroutine check_freed_once(group)
        type(lwgrp_comm), intent(inout) :: group
        type(lwgrp_comm) :: stale
        integer :: ierror
        stale = group
        call lwgrp_comm_free(group)
        call lwgrp_comm_free(stale, ierror)
        call check_error(ierror, MPI_ERR_COMM, FREED)
    end subroutine check_freed_once

    subroutine every_constructor_gives_a_checked_handle()
        type(lwgrp_comm), asynchronous :: made(7)
        type(lwgrp_request) :: requests(2)
        integer :: i

        call lwgrp_comm_create(MPI_COMM_SELF, made(1))
        call lwgrp_comm_build_from_mpicomm(MPI_COMM_WORLD, made(2))
        call lwgrp_comm_range(world, 0, p - 1, 1, 0, made(3))
        call lwgrp_comm_split_levels(made(1), lev1=made(4), lev2=made(5))
        call lwgrp_comm_isplit(world, 0, me, made(6), requests(1))
        call lwgrp_comm_idup(world, made(7), requests(2))
        call lwgrp_wait(requests(1))
        call lwgrp_waitall(2, requests)
        do i = 1, size(made)
            call check_freed_once(made(i))
        end do
    end subroutine every_constructor_gives_a_checked_handle

    subroutine a_second_handle_outlives_the_first()
        type(lwgrp_comm) :: first, second

        call lwgrp_comm_dup(world, first)
        call lwgrp_comm_copy(first, second)
        call check_freed_once(first)
        call lwgrp_comm_barrier(second)
        call check_group(second, me, p, "a handle from lwgrp_comm_copy stays valid")
    end subroutine a_second_handle_outlives_the_first

    subroutine many_groups_are_told_apart()
        type(lwgrp_comm) :: made(300), stale(size(made))
        integer :: i, members, ierror

        do i = 1, size(made)
            call lwgrp_comm_range(world, me, me, 1, 0, made(i))
            stale(i) = made(i)
            if (mod(i, 3) /= 0) call lwgrp_comm_free(made(i))
        end do
        do i = 1, size(made)
            call lwgrp_comm_size(stale(i), members, ierror)
            if (mod(i, 3) /= 0) call check_error(ierror, MPI_ERR_COMM, FREED)
            if (mod(i, 3) == 0) call check_group(stale(i), 0, 1, "one of many groups")
        end do
    end subroutine many_groups_are_told_apart

    subroutine every_wait_and_test_refuses_a_completed_request()
        type(lwgrp_request) :: original, stale, both(2)
        type(MPI_Status), asynchronous :: status
        integer, asynchronous :: got
        integer :: place, places(2), ierror
        logical :: flag

        call lwgrp_comm_irecv(got, 1, MPI_INTEGER, me, 1, world, status, original)
        stale = original
        call check(stale == original, "an assigned request is the same request")
        call lwgrp_comm_send(1, 1, MPI_INTEGER, me, 1, world)
        call lwgrp_wait(original)
        call lwgrp_comm_irecv(got, 1, MPI_INTEGER, me, 2, world, status, both(1))
        call lwgrp_comm_send(2, 1, MPI_INTEGER, me, 2, world)
        both(2) = stale

        call lwgrp_wait(stale, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, "lwgrp_wait: request "//COMPLETED)
        call check(stale /= both(1) .and. stale /= LWGRP_REQUEST_NULL, "it is no other request")
        call lwgrp_test(stale, flag, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, COMPLETED)
        call lwgrp_cancel(stale, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, COMPLETED)
        call lwgrp_waitall(2, both, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, "offset 1 "//COMPLETED)
        call lwgrp_testall(2, both, flag, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, COMPLETED)
        call lwgrp_waitany(2, both, place, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, COMPLETED)
        call lwgrp_waitsome(2, both, place, places, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, COMPLETED)
        call lwgrp_testsome(1, both(2:), place, places, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, "offset 0 "//COMPLETED)

        call check(both(1) /= LWGRP_REQUEST_NULL, "a refused call completes nothing")
        call lwgrp_wait(both(1))
        call check(got == 2 .and. status%MPI_TAG == 2, "the later request is not harmed")
    end subroutine every_wait_and_test_refuses_a_completed_request

    subroutine a_request_may_not_be_listed_twice()
        type(lwgrp_request) :: requests(3)
        integer, asynchronous :: got
        integer :: ierror

        call lwgrp_comm_irecv(got, 1, MPI_INTEGER, me, 3, world, MPI_STATUS_IGNORE, requests(1))
        call lwgrp_comm_send(3, 1, MPI_INTEGER, me, 3, world)
        requests(3) = requests(1)
        call lwgrp_waitall(3, requests, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, "offsets 0 and 2 are the same")
        call lwgrp_waitall(2, requests(2:))
        call check(got == 3 .and. requests(3) == LWGRP_REQUEST_NULL, "it may be listed once")
    end subroutine a_request_may_not_be_listed_twice

    subroutine many_requests_are_told_apart()
        integer, parameter :: N = 100
        type(lwgrp_request) :: requests(N), stale(N)
        type(MPI_Status), asynchronous :: statuses(N)
        integer, asynchronous :: got(N)
        integer :: i, ierror

        do i = 1, N
            call lwgrp_comm_irecv(got(i), 1, MPI_INTEGER, me, i, world, statuses(i), requests(i))
            call lwgrp_comm_send([-i], 1, MPI_INTEGER, me, i, world)
        end do
        stale = requests
        call lwgrp_waitall(N, requests)
        call check(all(statuses%MPI_TAG == up_to(N) + 1 .and. got == -statuses%MPI_TAG), &
            "each of many requests fills its own status")
        do i = 1, N
            call lwgrp_wait(stale(i), ierror)
            call check_error(ierror, MPI_ERR_REQUEST, COMPLETED)
        end do
    end subroutine many_requests_are_told_apart

    subroutine an_abandoned_request_is_completed()
        type(lwgrp_request) :: request, stale
        integer, asynchronous :: got
        integer :: ierror

        call lwgrp_comm_irecv(got, 1, MPI_INTEGER, me, 4, world, MPI_STATUS_IGNORE, request)
        stale = request
        call lwgrp_request_abandon(request)
        call check(request == LWGRP_REQUEST_NULL, "an abandoned request is null")
        call lwgrp_request_abandon(stale, ierror)
        call check_error(ierror, MPI_ERR_REQUEST, COMPLETED)
    end subroutine an_abandoned_request_is_completed
end module copies
