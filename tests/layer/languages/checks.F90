! What the Fortran tests share: MPI itself, the caller's place, and the checks.
#include "binding.inc"
module checks
#if BINDING == 8
    use mpi_f08
#elif BINDING == 90
    use mpi
#endif
    implicit none
#if BINDING == 77
    include 'mpif.h'
#endif

    ! These are in the tests' communicator, which has the world's ranks in reverse.
    integer :: members, rank, left, right
    integer :: ierror = -1
    ! How many communicators the tests have made. The layer's report must agree.
    integer :: made = 0

contains

    subroutine expect(condition, what)
        logical, intent(in) :: condition
        character(*), intent(in) :: what
        if (condition) return
        print '(a, i0, 2a)', 'failed on rank ', rank, ': ', what
        error stop
    end subroutine

    ! The latest call has set ierror, and has done what the condition says.
    subroutine done(condition, what)
        logical, intent(in) :: condition
        character(*), intent(in) :: what
        call expect(ierror == MPI_SUCCESS, 'ierror after ' // what)
        call expect(condition, what)
        ierror = -1
    end subroutine

    logical function is_light(comm)
        HANDLE(MPI_Comm), intent(in) :: comm
        is_light = NUMBER(comm) > 2**26 .and. NUMBER(comm) < 2**27
    end function

    function dup_of(comm) result(copy)
        HANDLE(MPI_Comm), intent(in) :: comm
        HANDLE(MPI_Comm) :: copy
        ierror = -1
        call MPI_Comm_dup(comm, copy, ierror)
        call done(copy /= MPI_COMM_NULL, 'a dup')
        made = made + 1
    end function

    subroutine release(comm)
        HANDLE(MPI_Comm), intent(inout) :: comm
        ierror = -1
        call MPI_Comm_free(comm, ierror)
        call done(comm == MPI_COMM_NULL, 'a free')
    end subroutine

end module
