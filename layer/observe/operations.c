#include "observe/operations.h"

#include "base/handles.h"
#include "util/handles.h"
#include "util/map.h"

#include <pthread.h>

static lw_map *requests;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void name_partner(lw_text text, const partner *p)
{
    static const char *const roles[] = {
        [DESTINATION] = "dest", [SOURCE] = "source", [ROOT] = "root"};
    const char *constant = p->rank == MPI_PROC_NULL                         ? "MPI_PROC_NULL"
                           : p->role == SOURCE && p->rank == MPI_ANY_SOURCE ? "MPI_ANY_SOURCE"
                           : p->role == ROOT && p->rank == MPI_ROOT         ? "MPI_ROOT"
                                                                            : NULL;
    if (constant)
        lw_add_text(text, "%s %s", roles[p->role], constant);
    else
        lw_add_text(text, "%s %d", roles[p->role], p->rank);
    if (p->role == SOURCE && p->tag == MPI_ANY_TAG)
        lw_add_text(text, ", tag MPI_ANY_TAG");
    else if (p->role != ROOT)
        lw_add_text(text, ", tag %d", p->tag);
}

void name_operation(lw_text text, const operation *kept)
{
    lw_add_text(text, "%s", kept->function ? kept->function : "a request");
    for (int i = 0; i < 2 && kept->partners[i].role != NO_PARTNER; i++) {
        lw_add_text(text, i == 0 ? " (" : "; ");
        name_partner(text, &kept->partners[i]);
    }
    if (kept->partners[0].role != NO_PARTNER)
        lw_add_text(text, ")");
    if (!kept->held)
        return;
    lw_add_text(text, " on ");
    name_object(text, kept->held);
    if (kept->held->kind == COMMUNICATOR)
        lw_add_text(text, " (rank %d of %d)", kept->held->rank, kept->held->size);
}

/* MPI uses its handles again. A light one has a generation, which is left out so that it does too.
 */
static uintptr_t key_of(MPI_Request request)
{
    const uintptr_t handle = (uintptr_t)request;
    return is_light_request(request) ? light_handle(REQUEST_BASE, handle % (1U << LW_PLACE_BITS))
                                     : handle;
}

void note_request(operation made_by, MPI_Request request)
{
    made_by.held = hold_object(made_by.on);
    pthread_mutex_lock(&mutex);
    operation *entry = (operation *)lw_map_get(requests, key_of(request));
    program_object *unused = entry ? entry->held : NULL;
    if (!entry && (entry = malloc(sizeof *entry)) &&
        !lw_map_set(&requests, key_of(request), (uintptr_t)entry)) {
        free(entry);
        entry = NULL;
    }
    if (entry)
        *entry = made_by;
    pthread_mutex_unlock(&mutex);
    release_object(entry ? unused : made_by.held);
}

operation find_operation(MPI_Request request)
{
    pthread_mutex_lock(&mutex);
    const operation *entry = (operation *)lw_map_get(requests, key_of(request));
    const operation found = entry ? *entry : (operation){0};
    hold_again(found.held);
    pthread_mutex_unlock(&mutex);
    return found;
}
