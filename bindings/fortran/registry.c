#include "registry.h"

#include <stdlib.h>

enum { FIRST_SIZE = 16 };

atomic_bool lwf_threaded = true;

/* The lock orders these stores, so they need no fence. */
#define STORE(object, value) atomic_store_explicit(&(object), value, memory_order_relaxed)

/* A session does not tell its thread level, so it gets the safe one. */
static void learn_thread_level(void)
{
    int level = MPI_THREAD_MULTIPLE;
    if (lwf_world_is_running())
        MPI_Query_thread(&level);
    lwf_threaded = level == MPI_THREAD_MULTIPLE;
}

/* Numbers that have different places in a table have different places in one twice as large. */
__attribute__((cold)) static bool grow(lwf_registry *registry)
{
    lwf_table *old = registry->table;
    const size_t old_size = old ? (size_t)old->mask + 1 : 0, size = old ? 2 * old_size : FIRST_SIZE;
    lwf_table *table =
        size <= INT32_MAX ? calloc(1, sizeof *table + size * sizeof(lwf_entry)) : NULL;
    if (!table)
        return false;
    table->smaller = old;
    table->mask = (lwf_serial)(size - 1);
    for (size_t i = 0; i < old_size; i++) {
        const lwf_serial serial = old->entries[i].serial;
        if (serial) {
            STORE(table->entries[serial & table->mask].serial, serial);
            table->entries[serial & table->mask].copies = old->entries[i].copies;
        }
    }
    registry->room = (lwf_serial)((size - old_size) / 2);
    registry->table = table;
    return true;
}

static lwf_serial take_next_serial(lwf_registry *registry)
{
    lwf_table *table = registry->table;
    uint64_t issued = registry->issued;
    lwf_serial serial = 0;
    do
        serial = (lwf_serial)(LWF_FIRST_SERIAL + issued++);
    while (!serial || table->entries[serial & table->mask].serial);
    STORE(table->entries[serial & table->mask].serial, serial);
    STORE(registry->issued, issued);
    registry->room--;
    return serial;
}

lwf_serial lwf_register(lwf_call *call, lwf_registry *registry)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (call->refused)
        return 0;
    if (!registry->table)
        pthread_once(&once, learn_thread_level);
    lwf_lock(registry);
    const lwf_serial serial = registry->room || grow(registry) ? take_next_serial(registry) : 0;
    lwf_unlock(registry);
    if (!serial)
        lwf_refuse(call, MPI_ERR_NO_MEM, "out of memory: cannot record one more handle");
    return serial;
}

lwf_copy *lwf_unregister(lwf_registry *registry, lwf_serial serial)
{
    lwf_copy *copies = NULL;
    lwf_lock(registry);
    lwf_entry *entry = lwf_entry_of(registry, serial);
    if (entry) {
        copies = entry->copies;
        entry->copies = NULL;
        STORE(entry->serial, 0);
        registry->room++;
    }
    lwf_unlock(registry);
    return copies;
}
