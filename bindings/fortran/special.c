#include "special.h"

const void *lwf_special[LWF_CONSTANTS][LWF_INTERFACES];
uint64_t lwf_special_buffer_bits;

void lwf_note_special_addresses(const void *in_place, const void *bottom, const void *status_ignore,
                                const void *statuses_ignore)
{
    static int noted;
    for (int i = noted++; i < LWF_INTERFACES; i++) {
        lwf_special[LWF_IN_PLACE][i] = in_place;
        lwf_special[LWF_BOTTOM][i] = bottom;
        lwf_special[LWF_STATUS_IGNORE][i] = status_ignore;
        lwf_special[LWF_STATUSES_IGNORE][i] = statuses_ignore;
    }
    lwf_special_buffer_bits |= UINT64_C(1) << lwf_bit_of(in_place);
    lwf_special_buffer_bits |= UINT64_C(1) << lwf_bit_of(bottom);
}

/* Only Fortran can name the special addresses. Asking now spares every call a test. */
__attribute__((constructor)) static void before_the_program_starts(void)
{
    lwf_show_special_addresses();
#ifdef LWF_HAS_MPI_MODULE
    lwf_show_addresses_of_mpi_module();
#endif
#ifdef LWF_HAS_MPIF_H
    lwf_show_addresses_of_mpif_h();
#endif
}
