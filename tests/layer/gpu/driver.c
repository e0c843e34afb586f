/* A mock of CUDA's driver, with what Open MPI 5 asks of it. It has one device and one context.
 *
 * The device's memory is mapped twice. Programs get addresses in the mapping that allows no access,
 * so only this file's copy can reach the data.
 */
#include "driver.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Only Open MPI calls the other functions, and it has declarations of its own. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { SUCCESS = 0, INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NOT_SUPPORTED = 801 };
enum { CONTEXT = 1, MEMORY_TYPE = 2, IS_MANAGED = 8, ON_THE_DEVICE = 2 };
enum { DEVICE_BYTES = 64 << 20, ALIGNMENT = 256 };

static char *device, *contents, context;
static size_t used;

__attribute__((constructor)) static void map_the_device(void)
{
    const int file = memfd_create("device", 0);
    if (file < 0 || ftruncate(file, DEVICE_BYTES) != 0)
        _exit(1);
    device = mmap(NULL, DEVICE_BYTES, PROT_NONE, MAP_SHARED, file, 0);
    contents = mmap(NULL, DEVICE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
}

static bool is_on_device(const void *address)
{
    return (uintptr_t)address - (uintptr_t)device < DEVICE_BYTES;
}

int cuMemAlloc_v2(void **address, size_t bytes)
{
    if (used + bytes > DEVICE_BYTES)
        return OUT_OF_MEMORY;
    *address = device + used;
    used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return SUCCESS;
}

int cuMemcpyAsync(void *to, const void *from, size_t bytes, void *stream)
{
    (void)stream;
    memmove(is_on_device(to) ? contents + ((char *)to - device) : to,
            is_on_device(from) ? contents + ((const char *)from - device) : from, bytes);
    return SUCCESS;
}

int cuPointerGetAttribute(void *value, int attribute, const void *address)
{
    if (attribute == CONTEXT)
        *(void **)value = is_on_device(address) ? &context : NULL;
    else if (attribute == MEMORY_TYPE)
        *(int *)value = is_on_device(address) ? ON_THE_DEVICE : 0;
    else if (attribute == IS_MANAGED)
        *(int *)value = false;
    else
        return INVALID_VALUE;
    return SUCCESS;
}

int cuPointerGetAttributes(unsigned n, const int attributes[], void *values[], const void *address)
{
    for (unsigned i = 0; i < n; i++)
        cuPointerGetAttribute(values[i], attributes[i], address);
    return SUCCESS;
}

int cuMemGetAddressRange_v2(void **base, size_t *bytes, const void *address)
{
    *base = device;
    *bytes = DEVICE_BYTES;
    return is_on_device(address) ? SUCCESS : INVALID_VALUE;
}

/* These give one result in their first argument, and need none of the others. */
#define GIVES(function, type, value) \
    int function(type(*result))      \
    {                                \
        *result = (value);           \
        return SUCCESS;              \
    }
GIVES(cuCtxGetCurrent, void *, &context)
GIVES(cuCtxGetDevice, int, 0)
GIVES(cuDeviceGet, int, 0)
GIVES(cuDeviceGetAttribute, int, 0)
GIVES(cuDeviceGetCount, int, 1)
GIVES(cuEventCreate, void *, &context)
GIVES(cuStreamCreate, void *, &context)

#define RETURNS(function, status) \
    int function(void)            \
    {                             \
        return status;            \
    }
RETURNS(cuCtxSetCurrent, SUCCESS)
RETURNS(cuEventDestroy_v2, SUCCESS)
RETURNS(cuEventQuery, SUCCESS)
RETURNS(cuEventRecord, SUCCESS)
RETURNS(cuMemFree_v2, SUCCESS)
RETURNS(cuMemHostRegister_v2, SUCCESS)
RETURNS(cuMemHostUnregister, SUCCESS)
RETURNS(cuPointerSetAttribute, SUCCESS)
RETURNS(cuStreamDestroy_v2, SUCCESS)
RETURNS(cuStreamSynchronize, SUCCESS)
RETURNS(cuCtxPopCurrent_v2, NOT_SUPPORTED)
RETURNS(cuCtxPushCurrent_v2, NOT_SUPPORTED)
RETURNS(cuDeviceCanAccessPeer, NOT_SUPPORTED)
RETURNS(cuDeviceGetPCIBusId, NOT_SUPPORTED)
RETURNS(cuDevicePrimaryCtxGetState, NOT_SUPPORTED)
RETURNS(cuDevicePrimaryCtxRetain, NOT_SUPPORTED)
RETURNS(cuMemGetAccess, NOT_SUPPORTED)
RETURNS(cuMemGetAllocationPropertiesFromHandle, NOT_SUPPORTED)
RETURNS(cuMemPoolGetAccess, NOT_SUPPORTED)
RETURNS(cuMemRelease, NOT_SUPPORTED)
RETURNS(cuMemRetainAllocationHandle, NOT_SUPPORTED)
