subroutine lwf_show_addresses_of_mpi_module() bind(C)
    use mpi, only: MPI_BOTTOM, MPI_IN_PLACE, MPI_STATUS_IGNORE, MPI_STATUSES_IGNORE
    implicit none
    include "special.inc"
    call lwf_note_special_addresses(MPI_IN_PLACE, MPI_BOTTOM, MPI_STATUS_IGNORE(1), &
        MPI_STATUSES_IGNORE)
end subroutine lwf_show_addresses_of_mpi_module
