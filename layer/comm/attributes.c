/* A callback may set or delete any attribute, so none of these functions keeps a pointer into a
 * list while one runs. */
#include "comm/attributes.h"

#include "real_mpi.h"

#include <stdlib.h>

typedef struct attribute {
    struct attribute *older;
    keyval *key; /* held */
    attribute_value value;
    int narrow; /* C is given the address of this for a FINT_VALUE */
} attribute;

/* The link that points to the attribute, or the last link. The caller holds the mutex. */
static attribute **link_to(communicator *comm, int number)
{
    attribute **link = &comm->attributes;
    while (*link && (*link)->key->number != number)
        link = &(*link)->older;
    return link;
}

static bool read_value(communicator *comm, int number, attribute_value *value)
{
    lock(&communicator_mutex);
    const attribute *found = *link_to(comm, number);
    if (found)
        *value = found->value;
    unlock(&communicator_mutex);
    return found;
}

static void drop(communicator *comm, int number)
{
    lock(&communicator_mutex);
    attribute **link = link_to(comm, number);
    attribute *found = *link;
    if (found)
        *link = found->older;
    unlock(&communicator_mutex);
    if (found)
        release_keyval(found->key);
    free(found);
}

static int store(communicator *comm, const keyval *key, attribute_value value)
{
    attribute *added = malloc(sizeof *added);
    if (!added)
        return refuse_for_memory();
    *added = (attribute){NULL, hold_keyval(key->number), value, (int)value.word};
    drop(comm, key->number);
    lock(&communicator_mutex);
    added->older = comm->attributes;
    comm->attributes = added;
    unlock(&communicator_mutex);
    return MPI_SUCCESS;
}

static int erase(communicator *comm, const keyval *key)
{
    attribute_value value;
    if (!read_value(comm, key->number, &value))
        return MPI_SUCCESS;
    const int result = key->callbacks.language->erase(key, comm->handle, value);
    if (result != MPI_SUCCESS)
        return REFUSE(result, "the delete callback of keyval %d returned %d", key->number, result);
    drop(comm, key->number);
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

static bool is_programs_keyval(int number)
{
    keyval *key = hold_keyval(number);
    if (key)
        release_keyval(key);
    return key;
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
    lock(&communicator_mutex);
    attribute *found = *link_to(comm, number);
    if (found)
        *(void **)value = as_seen_from_c(found);
    unlock(&communicator_mutex);
    *flag = found != NULL;
    return found || is_programs_keyval(number) ? MPI_SUCCESS : refuse_keyval(number);
}

int get_attribute_word(communicator *comm, int number, MPI_Aint *word, int *flag)
{
    attribute_value value;
    *flag = read_value(comm, number, &value);
    if (*flag) {
        *word = value.word;
        return MPI_SUCCESS;
    }
    /* Only a predefined attribute can be found now, and each of those is an int. */
    const int *predefined = NULL;
    const int result = light_get_attr(comm, number, &predefined, flag);
    if (result == MPI_SUCCESS && *flag)
        *word = *predefined;
    return result;
}

int after_set_attr(int result, MPI_Comm comm, int number, attribute_value value)
{
    keyval *key = result == MPI_SUCCESS && is_served(comm) ? hold_keyval(number) : NULL;
    if (key) {
        result = store(find_communicator(comm), key, value);
        release_keyval(key);
    }
    return result;
}

int after_delete_attr(int result, MPI_Comm comm, int number)
{
    if (result == MPI_SUCCESS && is_served(comm))
        drop(find_communicator(comm), number);
    return result;
}

/* A mirror does not see the deletions that MPI_Finalize makes. */
static bool is_still_set(const communicator *comm, const keyval *key)
{
    void *value = NULL;
    int flag = 1;
    if (!is_light_comm(comm->handle))
        real_Comm_get_attr(comm->handle, key->number, &value, &flag);
    return flag;
}

static int copy_one(communicator *parent, communicator *child, const keyval *key)
{
    attribute_value value;
    int flag = 0;
    if (!read_value(parent, key->number, &value) || !is_still_set(parent, key))
        return MPI_SUCCESS;
    const int result = key->callbacks.language->copy(key, parent->handle, &value, &flag);
    if (result != MPI_SUCCESS)
        return REFUSE(result, "the copy callback of keyval %d returned %d", key->number, result);
    return flag ? store(child, key, value) : MPI_SUCCESS;
}

int copy_attributes(communicator *parent, communicator *child)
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
            result = copy_one(parent, child, keys[held]);
        release_keyval(keys[held]);
    }
    free(keys);
    return result;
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
        drop(comm, comm->attributes->key->number);
}
