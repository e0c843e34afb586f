subroutine lwf_show_addresses_of_mpif_h() bind(C)
    implicit none
    include "mpif.h"
    include "special.inc"
    call lwf_note_special_addresses(MPI_IN_PLACE, MPI_BOTTOM, MPI_STATUS_IGNORE(1), &
        MPI_STATUSES_IGNORE)
end subroutine lwf_show_addresses_of_mpif_h
