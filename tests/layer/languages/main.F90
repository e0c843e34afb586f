! A plain Fortran MPI program. It is built once for each of MPI's three bindings.
#include "binding.inc"
program main
    use iso_c_binding, only: c_ptr
    use callbacks
    use checks
    use constants
    use requests
    use vectors
    implicit none

    interface
        integer(c_int) function reverse_in_c(comm) bind(c)
            use iso_c_binding, only: c_int
            integer(c_int), value :: comm
        end function
    end interface

    HANDLE(MPI_Comm) :: comm

    call MPI_Init(ierror)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
    call MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, comm, ierror)
    made = 1
    call MPI_Comm_size(comm, members, ierror)
    call MPI_Comm_rank(comm, rank, ierror)
    call done(members > 2, 'a job of at least 3')
    left = modulo(rank - 1, members)
    right = modulo(rank + 1, members)

    call test_in_place(comm)
    call test_bottom(comm)
    call test_topologies(comm)
    call test_vectors(comm)
    call test_requests(comm)
    call test_matched_probe(comm)
    call test_attributes(comm)
    call test_error_handler(comm)
    call test_handles_in_c()
    call test_window()
    call test_capacity()

    call release(comm)
    if (rank == 0) print '(a, i0)', 'the report must say light: ', made
    call MPI_Finalize(ierror)
    call done(.true., 'MPI_Finalize')

contains

    subroutine test_handles_in_c()
        HANDLE(MPI_Comm) :: reversed
        integer :: first(1)
        NUMBER(reversed) = reverse_in_c(NUMBER(comm))
        made = made + 1
        first = rank
        call MPI_Bcast(first, 1, MPI_INTEGER, 0, reversed, ierror)
        call done(first(1) == members - 1, 'a communicator from C')
        call release(reversed)
    end subroutine

    subroutine test_window()
        HANDLE(MPI_Win) :: window
        HANDLE(MPI_Group) :: group
#if BINDING == 8
        type(c_ptr) :: memory
#else
        integer(MPI_ADDRESS_KIND) :: memory
#endif
        integer :: place
        call MPI_Win_allocate(16_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, comm, memory, window, ierror)
        call MPI_Win_get_group(window, group, ierror)
        call MPI_Group_rank(group, place, ierror)
        call done(place == rank, 'the group of a window')
        call MPI_Group_free(group, ierror)
        call MPI_Win_free(window, ierror)
    end subroutine

    subroutine test_capacity()
        HANDLE(MPI_Comm), allocatable :: copies(:)
        integer :: i
        allocate (copies(100000))
        do i = 1, size(copies)
            copies(i) = dup_of(comm)
        end do
        call test_in_place(copies(size(copies)))
        do i = 1, size(copies)
            call release(copies(i))
        end do
    end subroutine

end program
