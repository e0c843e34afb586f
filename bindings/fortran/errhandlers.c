#include "errhandlers.h"

#include "groups.h"

#include <stdio.h>
#include <stdlib.h>

/* MPI holds and calls a handler only as that of a communicator. So each handler gets a carrier, a
 * communicator of one process, however many groups have that handler.
 */
struct lwf_errhandler {
    lwf_errhandler *next;
    MPI_Errhandler handle;
    MPI_Comm carrier;
    atomic_int running; /* how many threads are calling it */
};

atomic_bool lwf_has_errhandlers;

/* The mutex guards the list, and is taken before the lock of the registry. */
static lwf_errhandler *handlers;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static bool some_group_has(const lwf_errhandler *handler)
{
    bool found = false;
    lwf_lock(&lwf_groups);
    const lwf_table *table = lwf_groups.table;
    for (size_t i = 0; table && !found && i <= table->mask; i++)
        found = table->entries[i].kept.errhandler == handler;
    lwf_unlock(&lwf_groups);
    return found;
}

static void free_unused_handlers(void)
{
    for (lwf_errhandler **place = &handlers; *place;) {
        lwf_errhandler *handler = *place;
        if (handler->running || some_group_has(handler)) {
            place = &handler->next;
        } else {
            *place = handler->next;
            MPI_Comm_free(&handler->carrier);
            free(handler);
        }
    }
}

static bool make_carrier(MPI_Comm comm, MPI_Comm *carrier)
{
    MPI_Group all = MPI_GROUP_NULL, self = MPI_GROUP_NULL;
    int address = 0;
    MPI_Comm_rank(comm, &address);
    MPI_Comm_group(comm, &all);
    MPI_Group_incl(all, 1, &address, &self);
    const int code = MPI_Comm_create_group(comm, self, LWGRP_MSG_TAG_0, carrier);
    MPI_Group_free(&self);
    MPI_Group_free(&all);
    return code == MPI_SUCCESS;
}

static lwf_errhandler *find_or_add(MPI_Errhandler handle, MPI_Comm comm)
{
    for (lwf_errhandler *handler = handlers; handler; handler = handler->next)
        if (handler->handle == handle)
            return handler;
    free_unused_handlers();
    lwf_errhandler *handler = calloc(1, sizeof *handler);
    if (!handler || !make_carrier(comm, &handler->carrier)) {
        free(handler);
        return NULL;
    }
    MPI_Comm_set_errhandler(handler->carrier, handle);
    handler->handle = handle;
    handler->next = handlers;
    return handlers = handler;
}

static void give_to_all_handles(const lwgrp_comm *comm, lwf_errhandler *handler)
{
    lwf_lock(&lwf_groups);
    lwf_table *table = lwf_groups.table;
    lwf_entry *entry = lwf_entry_of(&lwf_groups, lwf_serial_of(comm));
    if (entry)
        entry->kept.errhandler = handler;
    for (size_t i = 0; entry && entry->kept.shared_group && i <= table->mask; i++)
        if (table->entries[i].kept.shared_group == comm->group)
            table->entries[i].kept.errhandler = handler;
    lwf_unlock(&lwf_groups);
}

void lwf_note_errhandler(lwf_call *call, MPI_Errhandler errhandler)
{
    if (call->code != LWGRP_SUCCESS || !call->comm->group)
        return;
    lwf_has_errhandlers = true;
    pthread_mutex_lock(&mutex);
    lwf_errhandler *handler = find_or_add(errhandler, call->comm->ring.comm);
    if (handler)
        give_to_all_handles(call->comm, handler);
    pthread_mutex_unlock(&mutex);
    if (!handler)
        lwf_refuse(call, MPI_ERR_NO_MEM, "cannot make a communicator to hold the error handler");
}

/* Hold the lock of the registry. */
static lwf_errhandler *handler_of(const lwgrp_comm *comm)
{
    const lwf_entry *entry = lwf_entry_of(&lwf_groups, lwf_serial_of(comm));
    return entry ? entry->kept.errhandler : NULL;
}

void lwf_inherit_errhandler(const lwgrp_comm *parent, lwf_serial child)
{
    lwf_lock(&lwf_groups);
    lwf_entry *entry = lwf_entry_of(&lwf_groups, child);
    if (entry)
        entry->kept.errhandler = handler_of(parent);
    lwf_unlock(&lwf_groups);
}

void lwf_share_errhandler(const lwgrp_comm *original, lwf_serial copy)
{
    const lwf_serial serials[] = {lwf_serial_of(original), copy};
    lwf_lock(&lwf_groups);
    for (int i = 0; i < 2; i++) {
        lwf_entry *entry = lwf_entry_of(&lwf_groups, serials[i]);
        if (entry)
            entry->kept.shared_group = original->group;
    }
    lwf_unlock(&lwf_groups);
}

static void call_handler_of(MPI_Comm comm, int code, const char *message)
{
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    MPI_Comm_get_errhandler(comm, &handler);
    bool stops = handler == MPI_ERRORS_ARE_FATAL;
#ifdef MPI_ERRORS_ABORT
    stops = stops || handler == MPI_ERRORS_ABORT;
#endif
    MPI_Errhandler_free(&handler);
    if (stops)
        fprintf(stderr, "%s\n", message);
    MPI_Comm_call_errhandler(comm, code);
}

void lwf_call_errhandler(const lwgrp_comm *comm, int code, const char *message)
{
    if (!comm || !comm->group) {
        if (lwf_world_is_running())
            call_handler_of(MPI_COMM_SELF, code, message);
        else
            fprintf(stderr, "%s\n", message);
        return;
    }
    lwf_lock(&lwf_groups);
    lwf_errhandler *own = handler_of(comm);
    if (own)
        own->running++;
    lwf_unlock(&lwf_groups);
    call_handler_of(own ? own->carrier : comm->ring.comm, code, message);
    if (own)
        own->running--;
}
