! Leaks communicators through two of MPI's bindings.
program leaks
  use mpi_f08
  implicit none
  integer :: i

  interface
    subroutine leak_old_style()
    end subroutine leak_old_style
  end interface

  call MPI_Init()
  do i = 1, 7
    call leak_new_style()
    if (i <= 4) call leak_old_style()
  end do
  call MPI_Finalize()

contains

  subroutine leak_new_style()
    type(MPI_Comm) :: comm
    call MPI_Comm_dup(MPI_COMM_WORLD, comm) ! @new
  end subroutine leak_new_style

end program leaks

subroutine leak_old_style()
  use mpi
  implicit none
  integer :: comm, error
  call MPI_Comm_split(MPI_COMM_WORLD, 0, 0, comm, error) ! @old
end subroutine leak_old_style
