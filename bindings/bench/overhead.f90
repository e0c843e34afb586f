function sum_in_fortran(comm, calls) result(total) bind(C)
    use, intrinsic :: iso_c_binding, only: c_double, c_int
    use mpi_f08
    use lwgrp_f08
    implicit none
    type(lwgrp_comm), intent(in) :: comm
    integer(c_int), value :: calls
    real(c_double) :: total, part(1), sum(1)
    integer :: i

    total = 0
    do i = 1, calls
        part = i
        call lwgrp_comm_allreduce(part, sum, 1, MPI_DOUBLE_PRECISION, MPI_SUM, comm)
        total = total + sum(1)
    end do
end function sum_in_fortran

subroutine create_in_fortran(comm) bind(C)
    use mpi_f08
    use lwgrp_f08
    implicit none
    type(lwgrp_comm), intent(out) :: comm

    call lwgrp_comm_create(MPI_COMM_WORLD, comm)
end subroutine create_in_fortran

subroutine free_in_fortran(comm) bind(C)
    use lwgrp_f08
    implicit none
    type(lwgrp_comm), intent(inout) :: comm

    call lwgrp_comm_free(comm)
end subroutine free_in_fortran
