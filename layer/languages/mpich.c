/* MPICH's bindings for Fortran and C++ call its C functions, except for the four below.
 * generator/languages.py lists them. */
#include "comm/attributes.h"
#include "comm/errhandlers.h"

#if defined(MPICH_NAME) && !(defined(MPI_ABI_VERSION) && MPI_ABI_VERSION > 0)

/* How MPICH says what an attribute's value is. */
enum { MPICH_POINTER = 0, MPICH_AINT = 1, MPICH_INT = 3 };

/* A binding's functions that call the program's callbacks in its own way. */
typedef int copy_proxy(any_function callback, MPI_Comm comm, int number, void *extra_state,
                       int type, void *value, void **copy, int *flag);
typedef int erase_proxy(any_function callback, MPI_Comm comm, int number, int type, void *value,
                        void *extra_state);

#pragma GCC visibility push(default)
int wrap_MPII_Comm_set_attr(MPI_Comm comm, int number, void *value, int type);
int wrap_MPII_Comm_get_attr(MPI_Comm comm, int number, void *value, int *flag, int type);
void wrap_MPII_Keyval_set_proxy(int number, copy_proxy *copy, erase_proxy *erase);
void wrap_MPII_Errhandler_set_cxx(MPI_Errhandler errhandler, any_function proxy);
#pragma GCC visibility pop

static int type_of(attribute_value value)
{
    if (value.kind == POINTER_VALUE)
        return MPICH_POINTER;
    return value.kind == AINT_VALUE ? MPICH_AINT : MPICH_INT;
}

int wrap_MPII_Comm_set_attr(MPI_Comm comm, int number, void *value, int type)
{
    static const char function[] = "MPI_Comm_set_attr";
    static hidden_function own;
    attribute_value stored = {POINTER_VALUE, (MPI_Aint)value};
    if (type != MPICH_POINTER)
        stored.kind = type == MPICH_AINT ? AINT_VALUE : FINT_VALUE;
    if (!is_light_comm(comm))
        return after_set_attr(HIDDEN(own, , MPII_Comm_set_attr)(comm, number, value, type), comm,
                              number, stored.kind);
    communicator *light = find_light(comm);
    return light ? conclude(light, function, set_attribute(light, number, stored))
                 : raise_for_freed(function);
}

int wrap_MPII_Comm_get_attr(MPI_Comm comm, int number, void *value, int *flag, int type)
{
    static const char function[] = "MPI_Comm_get_attr";
    static hidden_function own;
    if (!is_light_comm(comm))
        return HIDDEN(own, , MPII_Comm_get_attr)(comm, number, value, flag, type);
    communicator *light = find_light(comm);
    if (!light)
        return raise_for_freed(function);
    if (type == MPICH_POINTER)
        return conclude(light, function, light_get_attr(light, number, value, flag));
    /* Each predefined key of Fortran is one more than that of C. */
    const int in_c = is_predefined_keyval(number - 1) ? number - 1 : number;
    return conclude(light, function, get_attribute_word(light, in_c, value, flag));
}

static int copy_by_proxy(const keyval *key, MPI_Comm comm, attribute_value *value, int *flag)
{
    const keyval_callbacks *c = &key->callbacks;
    void *copy = NULL;
    if (!c->copy)
        return MPI_SUCCESS;
    const int result =
        ((copy_proxy *)c->copy_proxy)(c->copy, comm, key->number, (void *)c->extra_state,
                                      type_of(*value), (void *)value->word, &copy, flag);
    value->word = (MPI_Aint)copy;
    return result;
}

static int erase_by_proxy(const keyval *key, MPI_Comm comm, attribute_value value)
{
    const keyval_callbacks *c = &key->callbacks;
    if (!c->erase)
        return MPI_SUCCESS;
    return ((erase_proxy *)c->erase_proxy)(c->erase, comm, key->number, type_of(value),
                                           (void *)value.word, (void *)c->extra_state);
}

/* A binding calls this just after it has made a key in C. The key may be one for windows or types.
 */
void wrap_MPII_Keyval_set_proxy(int number, copy_proxy *copy, erase_proxy *erase)
{
    static const keyval_language by_proxy = {copy_by_proxy, erase_by_proxy, AINT_VALUE};
    static hidden_function own;
    HIDDEN(own, , MPII_Keyval_set_proxy)(number, copy, erase);
    keyval *key = hold_keyval(number);
    if (!key)
        return;
    key->callbacks.language = &by_proxy;
    key->callbacks.copy_proxy = (any_function)copy;
    key->callbacks.erase_proxy = (any_function)erase;
    release_keyval(key);
}

/* Such a handler takes an object of the removed C++ bindings, which only MPICH can make. */
void wrap_MPII_Errhandler_set_cxx(MPI_Errhandler errhandler, any_function proxy)
{
    static hidden_function own;
    HIDDEN(own, , MPII_Errhandler_set_cxx)(errhandler, proxy);
    note_errhandler(errhandler, (error_callback){0});
}

#endif
