! Messages round a ring, the calls that complete requests, and the sparse exchange.
module messages
    use, intrinsic :: iso_c_binding, only: c_associated, c_f_pointer, c_loc, c_ptr
    use checks
    implicit none
    private
    public :: test_messages

    integer :: left, right

contains

    subroutine test_messages()
        left = modulo(me - 1, p)
        right = modulo(me + 1, p)
        call a_status_describes_its_message()
        call a_status_keeps_what_the_call_does_not_write()
        call a_pending_receive_fills_its_status_later()
        call a_persistent_request_runs_again_and_again()
        call indices_count_from_one()
        call mpi_requests_mix_with_ours()
        call connect_allows_any_target()
        call parcels_arrive_sorted(.true.)
        call parcels_arrive_sorted(.false.)
    end subroutine test_messages

    subroutine check_status(status, tag, length, promise)
        type(MPI_Status), intent(in) :: status
        integer, intent(in) :: tag, length
        character(*), intent(in) :: promise
        integer :: count
        call MPI_Get_count(status, MPI_INTEGER, count)
        call check(status%MPI_SOURCE == left .and. status%MPI_TAG == tag .and. count == length, &
            promise)
    end subroutine check_status

    subroutine a_persistent_request_runs_again_and_again()
        type(MPI_Status), asynchronous :: status
        type(lwgrp_request) :: halo(2)
        integer, asynchronous :: sent, got
        integer :: run

        call lwgrp_comm_recv_init(got, 1, MPI_INTEGER, left, MPI_ANY_TAG, world, status, halo(1))
        call lwgrp_comm_send_init(sent, 1, MPI_INTEGER, right, 4, world, halo(2))
        do run = 1, 3
            sent = run
            status%MPI_TAG = -1
            call lwgrp_startall(2, halo)
            call lwgrp_waitall(2, halo)
            call check(got == run .and. halo(1) /= LWGRP_REQUEST_NULL, "a persistent receive")
            call check_status(status, 4, 1, "each run fills the status")
        end do
        call lwgrp_request_free(halo(1))
        call lwgrp_request_free(halo(2))
        call lwgrp_comm_barrier(world)
    end subroutine a_persistent_request_runs_again_and_again

    subroutine a_status_describes_its_message()
        type(MPI_Status) :: status
        integer :: rows(2, 4), ierror
        logical :: found

        rows(1, :) = me + [10, 20, 30, 40]
        rows(2, :) = -1
        call lwgrp_comm_iprobe(left, 7, world, found, status)
        call check(.not. found, "iprobe finds nothing before the send")
        call lwgrp_comm_barrier(world)
        call lwgrp_comm_send(rows(1, :), 3, MPI_INTEGER, right, 7, world)
        call lwgrp_comm_probe(MPI_ANY_SOURCE, MPI_ANY_TAG, world, status)
        call check_status(status, 7, 3, "probe")
        call lwgrp_comm_iprobe(left, 7, world, found, MPI_STATUS_IGNORE)
        call check(found, "iprobe")
        call lwgrp_comm_recv(rows(2, :), 4, MPI_INTEGER, left, 7, world, status)
        call check_status(status, 7, 3, "recv")
        call check(all(rows(2, :) == [left + 10, left + 20, left + 30, -1]), "room to spare stays")

        call lwgrp_comm_sendrecv(me, 1, MPI_INTEGER, right, huge(1), rows, 8, MPI_INTEGER, left, &
            MPI_ANY_TAG, world, status)
        call check_status(status, huge(1), 1, "sendrecv")
        call check(rows(1, 1) == left, "the data of sendrecv")
        call lwgrp_comm_recv(rows, 1, MPI_INTEGER, MPI_PROC_NULL, 0, world, status)
        call check(status%MPI_SOURCE == MPI_PROC_NULL, "MPI_PROC_NULL")

        call lwgrp_comm_send([1, 2], 2, MPI_INTEGER, right, 8, world)
        call lwgrp_comm_recv(rows, 1, MPI_INTEGER, left, 8, world, MPI_STATUS_IGNORE, ierror)
        call check_error(ierror, MPI_ERR_TRUNCATE, "lwgrp_comm_recv")
    end subroutine a_status_describes_its_message

    subroutine a_status_keeps_what_the_call_does_not_write()
        type(MPI_Status), asynchronous :: status
        type(lwgrp_request) :: request
        integer :: got(4), ierror
        logical :: found

        status%MPI_ERROR = MPI_ERR_INTERN
        call lwgrp_comm_send([1, 2], 2, MPI_INTEGER, right, 20, world)
        call lwgrp_comm_probe(left, 20, world, status)
        call check_kept("probe")
        call lwgrp_comm_recv(got, 4, MPI_INTEGER, left, 20, world, status)
        call check_kept("recv")
        call lwgrp_comm_sendrecv([1, 2], 2, MPI_INTEGER, right, 20, got, 4, MPI_INTEGER, left, 20, &
            world, status)
        call check_kept("sendrecv")
        call lwgrp_comm_iprobe(left, 21, world, found, status)
        call check_kept("iprobe that finds nothing")
        call lwgrp_comm_sendrecv(me, 1, MPI_INTEGER, p, 0, got, 1, MPI_INTEGER, left, 0, world, &
            status, ierror)
        call check_error(ierror, MPI_ERR_RANK, "lwgrp_comm_sendrecv")
        call check_kept("sendrecv that fails")
        call lwgrp_comm_recv(got(::2), 3, MPI_INTEGER, left, 0, world, status, ierror)
        call check_error(ierror, MPI_ERR_BUFFER, "lwgrp_comm_recv")
        call check_kept("recv that the binding refuses")
        call lwgrp_comm_irecv(got, -1, MPI_INTEGER, left, 0, world, status, request, ierror)
        call check_error(ierror, MPI_ERR_COUNT, "lwgrp_comm_irecv")
        call check_kept("irecv that does not start")
    contains
        subroutine check_kept(what)
            character(*), intent(in) :: what
            call check_status(status, 20, 2, "the status after "//what)
            call check(status%MPI_ERROR == MPI_ERR_INTERN, "MPI_ERROR after "//what)
        end subroutine check_kept
    end subroutine a_status_keeps_what_the_call_does_not_write

    subroutine a_pending_receive_fills_its_status_later()
        type(MPI_Status), asynchronous :: status
        type(lwgrp_request) :: request, moved
        integer, asynchronous :: got(2)
        logical :: flag

        call lwgrp_comm_irecv(got, 2, MPI_INTEGER, left, MPI_ANY_TAG, world, status, request)
        call lwgrp_test(request, flag)
        call check(.not. flag .and. request /= LWGRP_REQUEST_NULL, "a test keeps the request")
        moved = request
        call lwgrp_comm_barrier(world)
        call lwgrp_comm_ssend(me, 1, MPI_INTEGER, right, 9, world)
        do while (.not. flag)
            call lwgrp_progress()
            call lwgrp_test(moved, flag)
        end do
        call check_status(status, 9, 1, "the status of irecv")
        call check(got(1) == left .and. moved == LWGRP_REQUEST_NULL, "irecv")

        call lwgrp_comm_irecv(got, 2, MPI_INTEGER, left, 10, world, status, request)
        call lwgrp_cancel((request)) ! an expression, which MPI_Cancel takes too
        call lwgrp_wait(request)
        call MPI_Test_cancelled(status, flag)
        call check(flag, "cancel")
    end subroutine a_pending_receive_fills_its_status_later

    subroutine indices_count_from_one()
        type(lwgrp_request) :: requests(3), sends(2)
        type(MPI_Status), asynchronous :: statuses(3)
        integer, asynchronous :: got(3), mine
        integer :: i, place, count, places(3)
        logical :: flag

        mine = me
        do i = 1, 3
            call lwgrp_comm_irecv(got(i), 1, MPI_INTEGER, me, i, world, statuses(i), requests(i))
        end do
        call lwgrp_testsome(3, requests, count, places)
        call lwgrp_testall(3, requests, flag)
        call check(count == 0 .and. .not. flag, "nothing has arrived")
        call lwgrp_comm_isend(mine, 1, MPI_INTEGER, me, 3, world, sends(1))
        call lwgrp_waitany(3, requests, place)
        call check(place == 3 .and. statuses(3)%MPI_TAG == 3, "waitany")
        call lwgrp_comm_issend(mine, 1, MPI_INTEGER, me, 1, world, sends(2))
        call lwgrp_waitsome(3, requests, count, places)
        call check(count == 1 .and. places(1) == 1 .and. statuses(1)%MPI_TAG == 1, "waitsome")
        call lwgrp_comm_send(mine, 1, MPI_INTEGER, me, 2, world)
        count = 0
        do while (count == 0)
            call lwgrp_testsome(3, requests, count, places)
        end do
        call check(count == 1 .and. places(1) == 2 .and. all(got == me), "testsome")
        call lwgrp_waitall(2, sends)
        call lwgrp_waitany(3, requests, place)
        call lwgrp_waitsome(3, requests, count, places)
        call check(place == MPI_UNDEFINED .and. count == MPI_UNDEFINED, "all requests are null")
    end subroutine indices_count_from_one

    subroutine mpi_requests_mix_with_ours()
        type(MPI_Request) :: theirs(2)
        type(MPI_Status), asynchronous :: statuses(2)
        type(lwgrp_request) :: ours
        integer, asynchronous :: got, mine

        mine = me
        call MPI_Irecv(got, 1, MPI_INTEGER, left, 5, MPI_COMM_WORLD, theirs(2))
        call MPI_Isend(mine, 1, MPI_INTEGER, right, 5, MPI_COMM_WORLD, theirs(1))
        call lwgrp_wait_mpi(2, theirs, statuses)
        call check_status(statuses(2), 5, 1, "wait_mpi")
        call check(theirs(1) == MPI_REQUEST_NULL .and. theirs(2) == MPI_REQUEST_NULL, &
            "wait_mpi frees")

        call MPI_Irecv(got, 1, MPI_INTEGER, left, 6, MPI_COMM_WORLD, theirs(1))
        call lwgrp_request_adopt(theirs(1), statuses(1), ours)
        call check(theirs(1) == MPI_REQUEST_NULL, "an adopted request becomes null")
        call MPI_Isend(mine, 1, MPI_INTEGER, right, 6, MPI_COMM_WORLD, theirs(2))
        call lwgrp_wait_mpi(2, theirs, MPI_STATUSES_IGNORE)
        call lwgrp_wait(ours)
        call check_status(statuses(1), 6, 1, "the status of an adopted request")
        call check(got == left, "the data of an adopted request")
    end subroutine mpi_requests_mix_with_ours

    subroutine connect_allows_any_target()
        type(lwgrp_comm) :: group
        integer :: got

        call lwgrp_comm_split(world, 0, me, group)
        call lwgrp_comm_connect(group, 1, [modulo(me + 2, p)])
        call lwgrp_comm_sendrecv(me, 1, MPI_INTEGER, modulo(me + 2, p), 0, got, 1, MPI_INTEGER, &
            MPI_ANY_SOURCE, 0, group, MPI_STATUS_IGNORE)
        call check(got == modulo(me - 2, p), "connect")
        call lwgrp_comm_free(group)
    end subroutine connect_allows_any_target

    ! Rank r sends r + 1 copies of r to rank 0.
    subroutine parcels_arrive_sorted(blocking)
        logical, intent(in) :: blocking
        integer, target, asynchronous :: mine(me + 1)
        integer, asynchronous :: n
        type(c_ptr), asynchronous :: received
        type(lwgrp_parcel), pointer :: parcels(:)
        type(lwgrp_request) :: request
        integer, pointer :: values(:)
        integer :: i

        mine = me
        if (blocking) call lwgrp_comm_sparse_alltoall(1, [lwgrp_parcel(0, me + 1, c_loc(mine))], &
            MPI_INTEGER, n, received, world)
        if (.not. blocking) call lwgrp_comm_isparse_alltoall(1, &
            [lwgrp_parcel(0, me + 1, c_loc(mine))], MPI_INTEGER, n, received, world, request)
        call lwgrp_wait(request)
        call check(n == merge(p, 0, me == 0), "the number of parcels")
        call c_f_pointer(received, parcels, [n])
        do i = 1, n
            call c_f_pointer(parcels(i)%data, values, [parcels(i)%count])
            call check(parcels(i)%rank == i - 1 .and. size(values) == i, &
                "a parcel's sender and size")
            call check(all(values == i - 1), "a parcel's data")
        end do
        call lwgrp_parcels_free(received)
        call check(.not. c_associated(received), "freed parcels are null")
    end subroutine parcels_arrive_sorted
end module messages
