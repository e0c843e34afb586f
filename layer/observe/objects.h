/* The program's communicators, windows and files, with the sites that have made them.
 *
 * The table serves --report and --check, with the layer on or off. Without those it is empty.
 */
#ifndef LAYER_OBSERVE_OBJECTS_H
#define LAYER_OBSERVE_OBJECTS_H

#include "base/mpi_headers.h"
#include "util/sites.h"

#include <stdbool.h>

/* Whether --check is on, and whether either option is. */
extern bool check_is_on, is_observed;

typedef enum { NO_OBJECT, COMMUNICATOR, WINDOW, FILE_OBJECT } object_kind;

typedef struct {
    object_kind kind;
    uintptr_t handle;
} object_id;

#define ID_OF(kind, handle) ((object_id){kind, (uintptr_t)(handle)})

typedef struct {
    lw_site *site; /* NULL unless the program has made it */
    object_kind kind;
    /* An intracommunicator that descends from MPI_COMM_WORLD or MPI_COMM_SELF alone. All its
     * members have the same options. */
    bool is_of_world;
    int rank, size; /* of a communicator that has been held */
    int holders;
    char *name; /* or NULL */
} program_object;

/* Enter the predefined communicators. */
void start_objects(void);

/* For a call that has succeeded. The handle may be null. `parent` is MPI_COMM_NULL unless all the
 * new members come from that one. */
void note_made(const char *function, object_id made, MPI_Comm parent);

void note_name(object_id named, const char *name);

/* MPI may give a handle to another thread as soon as it is free. So the object, which may be NULL,
 * leaves the table before the call, and the call's result says whether it comes back. */
program_object *begin_freeing(object_id freed);
void end_freeing(object_id freed, program_object *taken, int result);

/* How many that the program has made are alive. */
long count_unfreed(void);

/* NULL if it is not in the table. The release ignores that, and the second hold passes it on. */
program_object *hold_object(object_id id);
program_object *hold_again(program_object *held);
void release_object(program_object *held);

/* Add its name, or else where it was made. It calls nothing of MPI's. */
void name_object(lw_text text, const program_object *held);

#endif
