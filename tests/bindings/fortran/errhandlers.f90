! A group's own error handler gets the errors of the library and those of the binding.
module errhandlers
    use checks
    implicit none
    private
    public :: test_errhandlers

contains

    subroutine test_errhandlers()
        type(lwgrp_comm), asynchronous :: group, copy, before, after, pending
        type(lwgrp_request) :: request
        type(lwgrp_message) :: message
        type(MPI_Errhandler) :: handler
        integer :: values(4), i, ierror

        call lwgrp_comm_dup(world, group)
        call lwgrp_comm_copy(group, copy)
        call lwgrp_comm_dup(group, before)
        call lwgrp_comm_set_errhandler(copy, MPI_ERRORS_RETURN)
        call lwgrp_comm_split(group, 0, me, after)
        call lwgrp_comm_idup(group, pending, request)
        call check_calls(group, 0, "the handler is set through all handles")
        call check_calls(before, 1, "an earlier child keeps its handler")

        call lwgrp_comm_send(1, 1, MPI_INTEGER, me, 0, group)
        call lwgrp_comm_mprobe(me, 0, group, message, MPI_STATUS_IGNORE)
        call lwgrp_mrecv(values(::2), 3, MPI_INTEGER, message, MPI_STATUS_IGNORE, ierror)
        call check(ierror == MPI_ERR_BUFFER .and. handled == 0, "a message has its group's handler")
        call lwgrp_mrecv(values, 1, MPI_INTEGER, message, MPI_STATUS_IGNORE)

        do i = 1, 3
            call MPI_Comm_create_errhandler(count_twice, handler)
            call lwgrp_comm_set_errhandler(group, handler)
            call MPI_Errhandler_free(handler)
        end do
        call lwgrp_wait(request)
        call lwgrp_comm_free(group)
        call check_calls(copy, 2, "the program may free its handler")
        call check_calls(after, 0, "a later child inherits the handler")
        call check_calls(pending, 0, "idup inherits the handler that its parent had at the call")
        call lwgrp_comm_call_errhandler(after, MPI_ERR_DIMS, "no grid", ierror)
        call check(ierror == MPI_ERR_DIMS .and. lwgrp_last_error() == "no grid", "a caller's error")
        call lwgrp_comm_free(copy)
        call lwgrp_comm_free(before)
        call lwgrp_comm_free(after)
        call lwgrp_comm_free(pending)
    end subroutine test_errhandlers

    subroutine count_twice(comm, code)
        type(MPI_Comm) :: comm
        integer :: code
        call count_error(comm, code)
        call count_error(comm, code)
    end subroutine count_twice

    ! One error of the library's, and one of the binding's, are each counted that many times.
    subroutine check_calls(group, times, promise)
        type(lwgrp_comm), intent(in) :: group
        integer, intent(in) :: times
        character(*), intent(in) :: promise
        integer :: values(4), ierror

        values = 0
        call lwgrp_comm_bcast(values, 1, MPI_INTEGER, p, group, ierror)
        call check(ierror == MPI_ERR_ROOT .and. handled == times, promise//", in the library")
        call lwgrp_comm_bcast(values(::2), 3, MPI_INTEGER, 0, group, ierror)
        call check(ierror == MPI_ERR_BUFFER .and. handled == 2*times, promise//", in the binding")
        handled = 0
    end subroutine check_calls
end module errhandlers
