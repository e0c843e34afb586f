! What the Fortran tests share. Rank r's data is a formula of r, and so is every expected value.
module checks
    use, intrinsic :: iso_fortran_env, only: error_unit
    use mpi_f08
    use lwgrp_f08
    implicit none

    type(lwgrp_comm) :: world
    integer :: me, p

    ! How often the error handler has been called since check_error last looked.
    integer :: handled = 0
    character(:), allocatable :: message_in_handler

contains

    subroutine check(condition, promise)
        logical, intent(in) :: condition
        character(*), intent(in) :: promise
        if (condition) return
        write (error_unit, "(a, i0, 4a)") "rank ", me, ": FAILED: ", promise, &
            "; the latest error is: ", lwgrp_last_error()
        call MPI_Abort(MPI_COMM_WORLD, 1)
    end subroutine check

    ! The call has returned that class, called the handler once, and left a message with that text.
    subroutine check_error(ierror, error_class, text)
        integer, intent(in) :: ierror, error_class
        character(*), intent(in) :: text
        call check(ierror == error_class, "the class of: "//text)
        call check(index(lwgrp_last_error(), text) > 0, "the message: "//text)
        call check(handled == 1, "one call of the handler for: "//text)
        call check(message_in_handler == lwgrp_last_error(), "the handler has seen: "//text)
        handled = 0
    end subroutine check_error

    subroutine count_error(comm, code)
        type(MPI_Comm) :: comm
        integer :: code
        if (comm /= MPI_COMM_NULL .and. code /= MPI_SUCCESS) handled = handled + 1
        message_in_handler = lwgrp_last_error()
    end subroutine count_error

    ! 1 + 2 + ... + n
    elemental integer function triangle(n)
        integer, intent(in) :: n
        triangle = n*(n + 1)/2
    end function triangle

    ! 0, 1, ..., n - 1
    pure function up_to(n) result(values)
        integer, intent(in) :: n
        integer :: values(n), i
        values = [(i, i=0, n - 1)]
    end function up_to

    subroutine check_group(group, rank, members, promise)
        type(lwgrp_comm), intent(inout) :: group
        integer, intent(in) :: rank, members
        character(*), intent(in) :: promise
        integer :: got_rank, got_size
        call lwgrp_comm_rank(group, got_rank)
        call lwgrp_comm_size(group, got_size)
        call check(got_rank == rank .and. got_size == members, promise)
        call check((group == LWGRP_COMM_NULL) .eqv. members == 0, promise//", null or not")
        call lwgrp_comm_free(group)
        call check(group == LWGRP_COMM_NULL, "a freed group is null")
    end subroutine check_group

    subroutine check_bottom(bottom)
        integer :: bottom
        integer, volatile :: value
        integer(MPI_ADDRESS_KIND) :: address(1)
        type(MPI_Datatype) :: absolute

        value = me + 40
        call MPI_Get_address(value, address(1))
        call MPI_Type_create_hindexed(1, [1], address, MPI_INTEGER, absolute)
        call MPI_Type_commit(absolute)
        call lwgrp_comm_bcast(bottom, 1, absolute, 0, world)
        call MPI_Type_free(absolute)
        call check(value == 40, "MPI_BOTTOM takes absolute addresses")
    end subroutine check_bottom
end module checks
