/* A callback may set or delete any attribute, so none of these functions keeps a pointer into a
 * list while one runs. */
#include "comm/attributes.h"

#include "real_mpi.h"

#include <stdlib.h>

typedef struct attribute {
    struct attribute *older, *newer;
    keyval *key; /* held */
    attribute_value value;
    int narrow; /* C is given the address of this for a FINT_VALUE */
} attribute;

/* The caller holds the mutex. */
static attribute *find(const communicator *comm, const keyval *key)
{
    return (attribute *)lw_map_get(key->attributes, (uintptr_t)comm);
}

static bool read_value(const communicator *comm, const keyval *key, attribute_value *value)
{
    lock(&communicator_mutex);
    const attribute *found = find(comm, key);
    if (found)
        *value = found->value;
    unlock(&communicator_mutex);
    return found;
}

static void drop(communicator *comm, keyval *key)
{
    lock(&communicator_mutex);
    attribute *found = find(comm, key);
    if (found) {
        lw_map_set(&key->attributes, (uintptr_t)comm, 0);
        *(found->newer ? &found->newer->older : &comm->attributes) = found->older;
        if (found->older)
            found->older->newer = found->newer;
    }
    unlock(&communicator_mutex);
    if (found)
        release_keyval(key);
    free(found);
}

/* The caller holds the key. */
static int store(communicator *comm, keyval *key, attribute_value value)
{
    attribute *added = malloc(sizeof *added);
    if (!added)
        return refuse_for_memory();
    drop(comm, key);
    lock(&communicator_mutex);
    const bool is_stored = lw_map_set(&key->attributes, (uintptr_t)comm, (uintptr_t)added);
    if (is_stored) {
        *added =
            (attribute){comm->attributes, NULL, hold_keyval(key->number), value, (int)value.word};
        if (added->older)
            added->older->newer = added;
        comm->attributes = added;
    }
    unlock(&communicator_mutex);
    if (is_stored)
        return MPI_SUCCESS;
    free(added);
    return refuse_for_memory();
}

static int erase(communicator *comm, keyval *key)
{
    attribute_value value;
    if (!read_value(comm, key, &value))
        return MPI_SUCCESS;
    const int result = key->callbacks.language->erase(key, comm->handle, value);
    if (result != MPI_SUCCESS)
        return REFUSE(result, "the delete callback of keyval %d returned %d", key->number, result);
    drop(comm, key);
    return MPI_SUCCESS;
}

static int refuse_keyval(int number)
{
    return REFUSE(MPI_ERR_KEYVAL, "keyval %d is not one that MPI_Comm_create_keyval has made",
                  number);
}

int set_attribute(communicator *comm, int number, attribute_value value)
{
    keyval *key = hold_keyval(number);
    if (!key)
        return refuse_keyval(number);
    int result = erase(comm, key);
    if (result == MPI_SUCCESS)
        result = store(comm, key, value);
    release_keyval(key);
    return result;
}

int light_set_attr(communicator *comm, int number, void *value)
{
    return set_attribute(comm, number, (attribute_value){POINTER_VALUE, (MPI_Aint)value});
}

int light_delete_attr(communicator *comm, int number)
{
    keyval *key = hold_keyval(number);
    if (!key)
        return refuse_keyval(number);
    const int result = erase(comm, key);
    release_keyval(key);
    return result;
}

bool is_predefined_keyval(int number)
{
    static const int numbers[] = {MPI_TAG_UB,          MPI_HOST,          MPI_IO,
                                  MPI_WTIME_IS_GLOBAL, MPI_UNIVERSE_SIZE, MPI_LASTUSEDCODE,
                                  MPI_APPNUM};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (number == numbers[i])
            return true;
    return false;
}

static void *as_seen_from_c(attribute *found)
{
    if (found->value.kind == POINTER_VALUE)
        return (void *)found->value.word;
    return found->value.kind == AINT_VALUE ? (void *)&found->value.word : &found->narrow;
}

int light_get_attr(communicator *comm, int number, void *value, int *flag)
{
    if (!value)
        return refuse_null("attribute_val");
    if (is_predefined_keyval(number))
        return real_Comm_get_attr(MPI_COMM_WORLD, number, value, flag);
    keyval *key = hold_keyval(number);
    *flag = 0;
    if (!key)
        return refuse_keyval(number);
    lock(&communicator_mutex);
    attribute *found = find(comm, key);
    if (found)
        *(void **)value = as_seen_from_c(found);
    unlock(&communicator_mutex);
    release_keyval(key);
    *flag = found != NULL;
    return MPI_SUCCESS;
}

int get_attribute_word(communicator *comm, int number, MPI_Aint *word, int *flag)
{
    keyval *key = hold_keyval(number);
    if (key) {
        attribute_value value;
        *flag = read_value(comm, key, &value);
        if (*flag)
            *word = value.word;
        release_keyval(key);
        return MPI_SUCCESS;
    }
    /* Only a predefined attribute can be found now, and each of those is an int. */
    const int *predefined = NULL;
    const int result = light_get_attr(comm, number, &predefined, flag);
    if (result == MPI_SUCCESS && *flag)
        *word = *predefined;
    return result;
}

int list_attribute(communicator *comm, int number, value_kind kind)
{
    keyval *key = hold_keyval(number);
    if (!key)
        return MPI_SUCCESS;
    const int result = store(comm, key, (attribute_value){kind, 0});
    release_keyval(key);
    return result;
}

void unlist_attribute(communicator *comm, int number)
{
    keyval *key = hold_keyval(number);
    if (!key)
        return;
    drop(comm, key);
    release_keyval(key);
}

/* Fill in a value whose kind is known. Returns whether MPI has one. */
static bool ask_mpi_for_value(const communicator *comm, const keyval *key, attribute_value *value)
{
    void *seen = NULL;
    int flag = 0;
    real_Comm_get_attr(comm->handle, key->number, &seen, &flag);
    if (flag && value->kind == POINTER_VALUE)
        value->word = (MPI_Aint)seen;
    else if (flag)
        value->word = value->kind == AINT_VALUE ? *(const MPI_Aint *)seen : *(const int *)seen;
    return flag;
}

static int copy_one(communicator *parent, communicator *child, keyval *key)
{
    attribute_value value;
    int flag = 0;
    if (!read_value(parent, key, &value) ||
        (parent->real && !ask_mpi_for_value(parent, key, &value)))
        return MPI_SUCCESS;
    const int result = key->callbacks.language->copy(key, parent->handle, &value, &flag);
    if (result != MPI_SUCCESS)
        return REFUSE(result, "the copy callback of keyval %d returned %d", key->number, result);
    return flag ? store(child, key, value) : MPI_SUCCESS;
}

/* MPICH gives a copy the kind of its original, and Open MPI that of the key's language. */
static int list_one(communicator *parent, communicator *child, keyval *key)
{
    attribute_value value;
    if (!read_value(parent, key, &value))
        return MPI_SUCCESS;
#ifdef OPEN_MPI
    value.kind = key->callbacks.language->kind;
#endif
    return store(child, key, value);
}

static int for_each_attribute(int (*act)(communicator *, communicator *, keyval *),
                              communicator *parent, communicator *child)
{
    size_t count = 0;
    lock(&communicator_mutex);
    for (const attribute *a = parent->attributes; a; a = a->older)
        count++;
    keyval **keys = count > 0 ? malloc(count * sizeof(keyval *)) : NULL;
    size_t held = 0;
    for (const attribute *a = parent->attributes; keys && a; a = a->older)
        keys[held++] = hold_keyval(a->key->number);
    unlock(&communicator_mutex);

    int result = held == count ? MPI_SUCCESS : refuse_for_memory();
    while (held-- > 0) {
        if (result == MPI_SUCCESS)
            result = act(parent, child, keys[held]);
        release_keyval(keys[held]);
    }
    free(keys);
    return result;
}

int copy_attributes(communicator *parent, communicator *child)
{
    return for_each_attribute(copy_one, parent, child);
}

int list_copied_attributes(communicator *parent, communicator *child)
{
    return for_each_attribute(list_one, parent, child);
}

/* Only the thread that frees a communicator may use it, so these two read its list with no lock. */
int delete_attributes(communicator *comm)
{
    int result = MPI_SUCCESS;
    while (comm->attributes && result == MPI_SUCCESS)
        result = light_delete_attr(comm, comm->attributes->key->number);
    return result;
}

void drop_attributes(communicator *comm)
{
    while (comm->attributes)
        drop(comm, comm->attributes->key);
}
