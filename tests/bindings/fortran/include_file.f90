! The special constants of mpif.h. That file is not standard Fortran, so nothing else is here.
module include_file
    use older_interfaces, only: check_constants
    implicit none
    private
    public :: test_include_file

contains

    subroutine test_include_file()
        include "mpif.h"
        call check_constants(MPI_IN_PLACE, MPI_BOTTOM, MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE)
    end subroutine test_include_file
end module include_file
