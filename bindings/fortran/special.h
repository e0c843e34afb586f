/* MPI's special constants. In Fortran they are variables, which a call knows by their addresses.
 *
 * mpi_f08, the module mpi and mpif.h may each have variables of their own.
 */
#ifndef LWF_SPECIAL_H
#define LWF_SPECIAL_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { LWF_IN_PLACE, LWF_BOTTOM, LWF_STATUS_IGNORE, LWF_STATUSES_IGNORE } lwf_constant;

enum { LWF_CONSTANTS = LWF_STATUSES_IGNORE + 1, LWF_INTERFACES = 3 };

/* For an interface that the MPI lacks, the addresses are those of another. */
extern const void *lwf_special[LWF_CONSTANTS][LWF_INTERFACES];

static inline bool lwf_is(lwf_constant constant, const void *address)
{
    const void *const *known = lwf_special[constant];
    return address == known[0] || address == known[1] || address == known[2];
}

/* The bits of all addresses of MPI_IN_PLACE and MPI_BOTTOM. One test of it spares most buffers the
 * six comparisons.
 */
extern uint64_t lwf_special_buffer_bits;

static inline unsigned lwf_bit_of(const void *address)
{
    return (uintptr_t)address / sizeof(int) % 64;
}

static inline bool lwf_may_be_special_buffer(const void *address)
{
    return lwf_special_buffer_bits >> lwf_bit_of(address) & 1;
}

/* The first three are in Fortran, one for each interface, and each calls the last. */
void lwf_show_special_addresses(void);
void lwf_show_addresses_of_mpi_module(void);
void lwf_show_addresses_of_mpif_h(void);
void lwf_note_special_addresses(const void *in_place, const void *bottom, const void *status_ignore,
                                const void *statuses_ignore);

#endif
