#include "comm/keyvals.h"

#include "base/error.h"
#include "real_mpi.h"
#include "util/map.h"

#include <stdlib.h>

static lw_map *keyvals;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* In some MPI libraries the predefined callbacks are constants that cannot be called. */
static int copy_in_c(const keyval *key, MPI_Comm comm, attribute_value *value, int *flag)
{
    MPI_Comm_copy_attr_function *copy = (MPI_Comm_copy_attr_function *)key->callbacks.copy;
    *flag = copy == MPI_COMM_DUP_FN;
    if (*flag || copy == MPI_COMM_NULL_COPY_FN)
        return MPI_SUCCESS;
    void *in = value->kind == POINTER_VALUE ? (void *)value->word : &value->word;
    void *out = NULL;
    const int result = copy(comm, key->number, (void *)key->callbacks.extra_state, in, &out, flag);
    if (out != in)
        *value = (attribute_value){POINTER_VALUE, (MPI_Aint)out};
    return result;
}

static int erase_in_c(const keyval *key, MPI_Comm comm, attribute_value value)
{
    MPI_Comm_delete_attr_function *erase = (MPI_Comm_delete_attr_function *)key->callbacks.erase;
    if (erase == MPI_COMM_NULL_DELETE_FN)
        return MPI_SUCCESS;
    return erase(comm, key->number, value.kind == POINTER_VALUE ? (void *)value.word : &value.word,
                 (void *)key->callbacks.extra_state);
}

int note_keyval(int number, keyval_callbacks callbacks)
{
    /* The key may have its entry already, since MPICH's MPI_Keyval_create calls the newer function.
     */
    lock(&mutex);
    keyval *key = (keyval *)lw_map_get(keyvals, (uintptr_t)number);
    if (!key)
        key = malloc(sizeof *key);
    const bool noted = key && lw_map_set(&keyvals, (uintptr_t)number, (uintptr_t)key);
    if (noted)
        *key = (keyval){.number = number, .holders = 1, .callbacks = callbacks};
    else
        free(key);
    unlock(&mutex);
    return noted ? MPI_SUCCESS : refuse_for_memory();
}

int after_create_keyval(int result, MPI_Comm_copy_attr_function *copy,
                        MPI_Comm_delete_attr_function *erase, const int *number, void *extra_state)
{
    static const keyval_language c = {copy_in_c, erase_in_c, POINTER_VALUE};
    if (result != MPI_SUCCESS)
        return result;
    return note_keyval(*number, (keyval_callbacks){.language = &c,
                                                   .copy = (any_function)copy,
                                                   .erase = (any_function)erase,
                                                   .extra_state = (MPI_Aint)extra_state});
}

keyval *hold_keyval(int number)
{
    lock(&mutex);
    keyval *key = (keyval *)lw_map_get(keyvals, (uintptr_t)number);
    if (key)
        key->holders++;
    unlock(&mutex);
    return key;
}

void release_keyval(keyval *key)
{
    lock(&mutex);
    const bool is_last = --key->holders == 0;
    if (is_last)
        lw_map_set(&keyvals, (uintptr_t)key->number, 0);
    unlock(&mutex);
    if (is_last) {
        real_Comm_free_keyval(&key->number);
        free(key->attributes);
        free(key);
    }
}

int free_keyval(int *number)
{
    lock(&mutex);
    keyval *key = number ? (keyval *)lw_map_get(keyvals, (uintptr_t)*number) : NULL;
    const bool was_freed = key && key->is_freed;
    if (key)
        key->is_freed = true;
    unlock(&mutex);
    if (!key)
        return real_Comm_free_keyval(number);
    /* MPICH allows a second free while attributes use the key, and programs rely on that. */
    if (!was_freed)
        release_keyval(key);
    *number = MPI_KEYVAL_INVALID;
    return MPI_SUCCESS;
}
