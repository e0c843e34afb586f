#define _POSIX_C_SOURCE 200809L
#include "observe/objects.h"

#include "base/figures.h"
#include "comm/communicator.h"
#include "util/map.h"

#include <stdlib.h>
#include <string.h>

bool check_is_on, is_observed;

static lw_map *tables[FILE_OBJECT + 1];
static atomic_long unfreed;

/* The thread that looks for stalls takes it too, at any thread level. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static program_object *look_up(object_id id)
{
    return (program_object *)lw_map_get(tables[id.kind], id.handle);
}

static void count_freed(const program_object *o)
{
    if (o->site) {
        o->site->counts[LW_ALIVE]--;
        unfreed--;
    }
}

/* Without memory, the object just stays unknown. Returns any that had its handle. */
static program_object *enter(object_id id, program_object *o)
{
    pthread_mutex_lock(&mutex);
    program_object *before = look_up(id);
    const bool is_entered = lw_map_set(&tables[id.kind], id.handle, (uintptr_t)o);
    pthread_mutex_unlock(&mutex);
    return is_entered ? before : o;
}

static void add(object_id id, lw_site *site, bool is_of_world)
{
    program_object *o = malloc(sizeof *o);
    if (!o)
        return;
    *o = (program_object){.kind = id.kind, .site = site, .is_of_world = is_of_world, .holders = 1};
    if (site) {
        lw_count_made(site);
        unfreed++;
    }
    /* MPI may have made it by a call of its own to the layer, or have freed one without. */
    program_object *before = enter(id, o);
    if (before)
        count_freed(before);
    release_object(before);
}

static void add_predefined(MPI_Comm comm, const char *name, bool is_of_world)
{
    add(ID_OF(COMMUNICATOR, comm), NULL, is_of_world);
    note_name(ID_OF(COMMUNICATOR, comm), name);
}

void start_objects(void)
{
    MPI_Comm parent = MPI_COMM_NULL;
    add_predefined(MPI_COMM_WORLD, "MPI_COMM_WORLD", true);
    add_predefined(MPI_COMM_SELF, "MPI_COMM_SELF", true);
    real_Comm_get_parent(&parent);
    if (parent != MPI_COMM_NULL)
        add_predefined(parent, "MPI_COMM_PARENT", false);
}

void note_made(const char *function, object_id made, MPI_Comm parent)
{
    if (made.kind == COMMUNICATOR && made.handle == (uintptr_t)MPI_COMM_NULL)
        return;
    pthread_mutex_lock(&mutex);
    const program_object *origin = look_up(ID_OF(COMMUNICATOR, parent));
    const bool is_of_world = origin && origin->is_of_world;
    pthread_mutex_unlock(&mutex);
    add(made, is_in_file_call ? NULL : lw_own_site(function, LW_CALLERS_SHOWN), is_of_world);
}

void note_name(object_id named, const char *name)
{
    pthread_mutex_lock(&mutex);
    program_object *o = look_up(named);
    if (o) {
        free(o->name);
        o->name = *name ? strndup(name, MPI_MAX_OBJECT_NAME - 1) : NULL;
    }
    pthread_mutex_unlock(&mutex);
}

program_object *begin_freeing(object_id freed)
{
    return enter(freed, NULL);
}

void end_freeing(object_id freed, program_object *taken, int result)
{
    if (taken && result != MPI_SUCCESS)
        taken = enter(freed, taken);
    if (taken)
        count_freed(taken);
    release_object(taken);
}

long count_unfreed(void)
{
    return unfreed;
}

/* A pending MPI_Comm_idup has given its handle already, so MPI is not asked until that is used. */
static void learn_rank(program_object *o, MPI_Comm comm)
{
    const communicator *light = is_light_comm(comm) ? find_light(comm) : NULL;
    int rank = light ? rank_in(light) : 0;
    int size = light ? size_of(light) : 0;
    if (!is_light_comm(comm)) {
        real_Comm_rank(comm, &rank);
        real_Comm_size(comm, &size);
    }
    pthread_mutex_lock(&mutex);
    if (o->size == 0) {
        o->rank = rank;
        o->size = size;
    }
    pthread_mutex_unlock(&mutex);
}

program_object *hold_object(object_id id)
{
    if (id.kind == NO_OBJECT)
        return NULL;
    pthread_mutex_lock(&mutex);
    program_object *o = look_up(id);
    const bool lacks_rank = o && id.kind == COMMUNICATOR && o->size == 0;
    if (o)
        o->holders++;
    pthread_mutex_unlock(&mutex);
    if (lacks_rank)
        learn_rank(o, (MPI_Comm)id.handle);
    return o;
}

program_object *hold_again(program_object *held)
{
    if (held) {
        pthread_mutex_lock(&mutex);
        held->holders++;
        pthread_mutex_unlock(&mutex);
    }
    return held;
}

void release_object(program_object *held)
{
    if (!held)
        return;
    pthread_mutex_lock(&mutex);
    const bool is_last = --held->holders == 0;
    pthread_mutex_unlock(&mutex);
    if (is_last) {
        free(held->name);
        free(held);
    }
}

void name_object(lw_text text, const program_object *held)
{
    static const char *const nouns[] = {
        [COMMUNICATOR] = "communicator", [WINDOW] = "window", [FILE_OBJECT] = "file"};
    pthread_mutex_lock(&mutex);
    const bool has_name = held->name;
    if (has_name) {
        lw_add_text(text, "\"");
        lw_add_name(text, held->name, MPI_MAX_OBJECT_NAME);
        lw_add_text(text, "\"");
    }
    pthread_mutex_unlock(&mutex);
    if (!has_name)
        lw_add_text(text, held->site ? "the %s made " : "a %s of MPI's own", nouns[held->kind]);
    if (!has_name && held->site)
        lw_name_site(text, held->site, LW_UP_TO_A_LINE);
}
