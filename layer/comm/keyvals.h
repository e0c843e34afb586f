/* Attribute keys. MPI makes each one, so that it also serves on real communicators, and the layer
 * notes its callbacks. MPI frees it when the program has, and no light attribute uses it. */
#ifndef LAYER_COMM_KEYVALS_H
#define LAYER_COMM_KEYVALS_H

#include "base/loaded.h"
#include "base/state.h"
#include "util/map.h"

#include <mpi.h>

/* C stores a pointer. Fortran stores an address-sized integer, or with MPI_ATTR_PUT a plain one. */
typedef enum { POINTER_VALUE, AINT_VALUE, FINT_VALUE } value_kind;

typedef struct {
    value_kind kind;
    MPI_Aint word;
} attribute_value;

typedef struct keyval keyval;

/* How a language calls the callbacks. Both return the callback's code. */
typedef struct {
    int (*copy)(const keyval *key, MPI_Comm comm, attribute_value *value, int *flag);
    int (*erase)(const keyval *key, MPI_Comm comm, attribute_value value);
    value_kind kind; /* of the values that its callbacks give */
} keyval_language;

typedef struct {
    const keyval_language *language;
    any_function copy, erase;
    MPI_Aint extra_state;
    any_function copy_proxy, erase_proxy; /* for languages/mpich.c */
} keyval_callbacks;

struct keyval {
    int number;
    int holders; /* the program, and each attribute */
    bool is_freed;
    keyval_callbacks callbacks;
    lw_map *attributes; /* by the address of a communicator's record, under communicator_mutex */
};

/* Note a key that MPI has just made. */
int note_keyval(int number, keyval_callbacks callbacks);

/* Follows MPI's own call, and passes its result on. */
int after_create_keyval(int result, MPI_Comm_copy_attr_function *copy,
                        MPI_Comm_delete_attr_function *erase, const int *number, void *extra_state);

/* Returns NULL if the number is no key of the program's for communicators. */
keyval *hold_keyval(int number);
void release_keyval(keyval *key);

int free_keyval(int *number);

#endif
