! Tells special.c where one of MPI's interfaces has its special constants.
interface
    subroutine lwf_note_special_addresses(in_place, bottom, status, statuses) bind(C)
        implicit none
        type(*) :: in_place, bottom, status, statuses(*)
    end subroutine lwf_note_special_addresses
end interface
