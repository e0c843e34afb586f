/* The handles of light communicators, requests and messages.
 *
 * A handle is a base plus the short form of a handle of util/handles.h. As integers, which Fortran
 * uses, the bases are the null handles of MPICH. It marks the values above them as invalid, and
 * Open MPI counts its own integers from 0. Where a handle is a pointer, it also has high bits that
 * no address of a process has. So a light handle never equals one of MPI's.
 */
#ifndef LAYER_BASE_HANDLES_H
#define LAYER_BASE_HANDLES_H

#include "base/state.h"
#include "util/handles.h"

#include <mpi.h>

enum {
    COMM_BASE = 0x04000000,
    REQUEST_BASE = 0x2c000000,
    HANDLE_NUMBERS = 1 << LW_SHORT_HANDLE_BITS
};

#define HIGH_BITS (sizeof(MPI_Comm) > sizeof(int) ? ~(uintptr_t)UINT32_MAX : 0)

static inline bool is_light_integer(int integer, uint32_t base)
{
    return (uint32_t)integer - base - 1 < HANDLE_NUMBERS - 1;
}

static inline bool is_light_handle(uintptr_t handle, uint32_t base)
{
    return handle - (HIGH_BITS | base) - 1 < HANDLE_NUMBERS - 1;
}

/* These two convert between the forms of a light handle. */
static inline uintptr_t handle_of_integer(int integer)
{
    return HIGH_BITS | (uint32_t)integer;
}

static inline int integer_of_handle(uintptr_t handle)
{
    return (int)(uint32_t)handle;
}

static inline uint32_t number_of_handle(uintptr_t handle)
{
    return (uint32_t)(handle % HANDLE_NUMBERS);
}

/* From a handle of a table's, or of lwgrp's. */
static inline uintptr_t light_handle(uint32_t base, uintptr_t own)
{
    return HIGH_BITS | base | number_of_handle(own);
}

static inline bool is_light_comm(MPI_Comm comm)
{
    return is_light_handle((uintptr_t)comm, COMM_BASE);
}

static inline bool is_light_request(MPI_Request request)
{
    return is_light_handle((uintptr_t)request, REQUEST_BASE);
}

static inline bool is_light_message(MPI_Message message)
{
    return is_light_handle((uintptr_t)message, REQUEST_BASE);
}

/* The array may be NULL, and n may be negative. MPI then reports the mistake. */
static inline bool has_light_request(int n, const MPI_Request requests[])
{
    for (int i = 0; requests && i < n; i++)
        if (is_light_request(requests[i]))
            return true;
    return false;
}

#endif
