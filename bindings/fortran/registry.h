/* Which handles are alive. Fortran copies a handle by assignment, which the library does not see.
 *
 * A new handle gets the next serial number, and the registry has that number until the handle is
 * freed. A copy has the same number, so it is known to be stale even if the library has given the
 * same memory to a new object. A number is used again only after 2^32 others.
 *
 * Number n is at place n modulo the size of the table, and a number whose place is taken is left
 * out. So a look-up reads one entry. The table doubles when it is half full.
 */
#ifndef LWF_REGISTRY_H
#define LWF_REGISTRY_H

#include "call.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

/* 0 is the number of no handle. */
typedef uint32_t lwf_serial;

/* A handle that C code has made has 0, or any bits, where the number would be. It is taken to be
 * alive unless that number has been given out, so the numbers start far from all common values.
 */
#define LWF_FIRST_SERIAL UINT32_C(0x9d6b0000)

typedef struct {
    _Atomic lwf_serial serial; /* 0 if the place is free */
    int place_in_array;        /* of a request, in the latest call that took an array of them */
    lwf_copy *copies;          /* the converted arguments of a request's operation */
} lwf_entry;

/* A table stays when a larger one replaces it, since another thread may be reading it. */
typedef struct lwf_table {
    struct lwf_table *smaller;
    lwf_serial mask; /* the number of entries, less 1 */
    lwf_entry entries[];
} lwf_table;

typedef struct {
    _Atomic(lwf_table *) table; /* NULL before the first handle */
    _Atomic uint64_t issued;    /* how many numbers have been given out or left out */
    lwf_serial room;            /* how many more handles the table takes */
    pthread_mutex_t mutex;
} lwf_registry;

/* Whether threads may call at once. It is true until the first handle is made. */
extern atomic_bool lwf_threaded;

static inline void lwf_lock(lwf_registry *registry)
{
    if (lwf_threaded)
        pthread_mutex_lock(&registry->mutex);
}

static inline void lwf_unlock(lwf_registry *registry)
{
    if (lwf_threaded)
        pthread_mutex_unlock(&registry->mutex);
}

/* A live handle's entry, or NULL. Hold the lock to use its fields. */
static inline lwf_entry *lwf_entry_of(const lwf_registry *registry, lwf_serial serial)
{
    lwf_table *table = registry->table;
    if (!serial || !table)
        return NULL;
    lwf_entry *entry = &table->entries[serial & table->mask];
    return entry->serial == serial ? entry : NULL;
}

static inline bool lwf_is_stale(const lwf_registry *registry, lwf_serial serial)
{
    return __builtin_expect(!lwf_entry_of(registry, serial), 0) && serial &&
           serial - LWF_FIRST_SERIAL < registry->issued;
}

/* A number for a new handle, or 0 if the call has been refused. */
lwf_serial lwf_register(lwf_call *call, lwf_registry *registry);

/* Make all handles with that number stale. Returns the entry's copies. */
lwf_copy *lwf_unregister(lwf_registry *registry, lwf_serial serial);

#endif
