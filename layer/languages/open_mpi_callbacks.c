/* Open MPI's Fortran routines for attributes, their keys and error handlers do not go through C.
 *
 * The routines that MPI 2 has replaced work with plain integers, and the newer ones with integers
 * of the size of an address.
 */
#include "languages/open_mpi.h"

#ifdef OPEN_MPI

#include "comm/attributes.h"
#include "comm/errhandlers.h"

typedef void copy_callback(MPI_Fint *comm, MPI_Fint *number, void *extra_state, void *value,
                           void *copy, MPI_Fint *flag, MPI_Fint *ierror);
typedef void erase_callback(MPI_Fint *comm, MPI_Fint *number, void *value, void *extra_state,
                            MPI_Fint *ierror);

/* An argument of either size. */
typedef union {
    MPI_Aint wide;
    MPI_Fint narrow;
} integer;

static integer integer_for(const keyval *key, MPI_Aint word)
{
    return key->callbacks.language->kind == FINT_VALUE ? (integer){.narrow = (MPI_Fint)word}
                                                       : (integer){.wide = word};
}

static int copy_in_fortran(const keyval *key, MPI_Comm comm, attribute_value *value, int *flag)
{
    integer extra_state = integer_for(key, key->callbacks.extra_state);
    integer original = integer_for(key, value->word);
    integer copy = {0};
    MPI_Fint result = MPI_SUCCESS;
    ((copy_callback *)key->callbacks.copy)(&(MPI_Fint){wrap_Comm_c2f(comm)},
                                           &(MPI_Fint){key->number}, &extra_state, &original, &copy,
                                           flag, &result);
    *value = key->callbacks.language->kind == FINT_VALUE
                 ? (attribute_value){FINT_VALUE, copy.narrow}
                 : (attribute_value){AINT_VALUE, copy.wide};
    return result;
}

static int erase_in_fortran(const keyval *key, MPI_Comm comm, attribute_value value)
{
    integer extra_state = integer_for(key, key->callbacks.extra_state);
    integer original = integer_for(key, value.word);
    MPI_Fint result = MPI_SUCCESS;
    ((erase_callback *)key->callbacks.erase)(&(MPI_Fint){wrap_Comm_c2f(comm)},
                                             &(MPI_Fint){key->number}, &original, &extra_state,
                                             &result);
    return result;
}

static const keyval_language narrow_fortran = {copy_in_fortran, erase_in_fortran, FINT_VALUE};
static const keyval_language wide_fortran = {copy_in_fortran, erase_in_fortran, AINT_VALUE};

typedef void create_routine(any_function copy, any_function erase, MPI_Fint *number,
                            void *extra_state, MPI_Fint *ierror);

static int create(create_routine *own, const keyval_language *language, any_function copy,
                  any_function erase, MPI_Fint *number, void *extra_state)
{
    MPI_Fint result = MPI_SUCCESS;
    own(copy, erase, number, extra_state, &result);
    if (result != MPI_SUCCESS)
        return result;
    const MPI_Aint word =
        language == &narrow_fortran ? *(MPI_Fint *)extra_state : *(MPI_Aint *)extra_state;
    return note_keyval(*number, (keyval_callbacks){language, copy, erase, word, NULL, NULL});
}

#define CREATE_PARAMETERS \
    (any_function copy, any_function erase, MPI_Fint * number, void *extra_state, MPI_Fint *ierror)

FORTRAN_ROUTINE(mpi_comm_create_keyval, CREATE_PARAMETERS)
{
    static hidden_function own;
    give_ierror(ierror, create(HIDDEN(own, o, mpi_comm_create_keyval_f), &wide_fortran, copy, erase,
                               number, extra_state));
}

FORTRAN_ROUTINE(mpi_keyval_create, CREATE_PARAMETERS)
{
    static hidden_function own;
    give_ierror(ierror, create(HIDDEN(own, o, mpi_keyval_create_f), &narrow_fortran, copy, erase,
                               number, extra_state));
}

typedef void set_routine(MPI_Fint *comm, MPI_Fint *number, void *value, MPI_Fint *ierror);

static int set(const char *function, set_routine *own, value_kind kind, MPI_Fint *handle,
               MPI_Fint *number, void *value)
{
    const attribute_value stored = {kind,
                                    kind == FINT_VALUE ? *(MPI_Fint *)value : *(MPI_Aint *)value};
    MPI_Comm comm = wrap_Comm_f2c(*handle);
    if (!is_light_comm(comm)) {
        MPI_Fint result = MPI_SUCCESS;
        own(handle, number, value, &result);
        return after_set_attr(result, comm, *number, kind);
    }
    communicator *light = find_light(comm);
    return light ? conclude(light, function, set_attribute(light, *number, stored))
                 : raise_for_freed(function);
}

#define SET_PARAMETERS (MPI_Fint * comm, MPI_Fint * number, void *value, MPI_Fint *ierror)

FORTRAN_ROUTINE(mpi_comm_set_attr, SET_PARAMETERS)
{
    static hidden_function own;
    give_ierror(ierror, set("MPI_Comm_set_attr", HIDDEN(own, o, mpi_comm_set_attr_f), AINT_VALUE,
                            comm, number, value));
}

FORTRAN_ROUTINE(mpi_attr_put, SET_PARAMETERS)
{
    static hidden_function own;
    give_ierror(ierror, set("MPI_Attr_put", HIDDEN(own, o, mpi_attr_put_f), FINT_VALUE, comm,
                            number, value));
}

static int get(const char *function, MPI_Fint handle, int number, MPI_Aint *word, MPI_Fint *flag)
{
    communicator *light = find_light(wrap_Comm_f2c(handle));
    return light ? conclude(light, function, get_attribute_word(light, number, word, flag))
                 : raise_for_freed(function);
}

FORTRAN_ROUTINE(mpi_comm_get_attr, (MPI_Fint * comm, MPI_Fint *number, MPI_Aint *value,
                                    MPI_Fint *flag, MPI_Fint *ierror))
{
    static hidden_function own;
    if (is_light_integer(*comm, COMM_BASE))
        give_ierror(ierror, get("MPI_Comm_get_attr", *comm, *number, value, flag));
    else
        HIDDEN(own, o, mpi_comm_get_attr_f)(comm, number, value, flag, ierror);
}

FORTRAN_ROUTINE(mpi_attr_get, (MPI_Fint * comm, MPI_Fint *number, MPI_Fint *value, MPI_Fint *flag,
                               MPI_Fint *ierror))
{
    static hidden_function own;
    if (!is_light_integer(*comm, COMM_BASE)) {
        HIDDEN(own, o, mpi_attr_get_f)(comm, number, value, flag, ierror);
        return;
    }
    MPI_Aint word = 0;
    const int result = get("MPI_Attr_get", *comm, *number, &word, flag);
    if (result == MPI_SUCCESS && *flag)
        *value = (MPI_Fint)word;
    give_ierror(ierror, result);
}

static void invoke_fortran(const error_callback *callback, MPI_Comm comm, int code)
{
    ((void (*)(MPI_Fint *, MPI_Fint *))callback->function)(&(MPI_Fint){wrap_Comm_c2f(comm)}, &code);
}

FORTRAN_ROUTINE(mpi_comm_create_errhandler,
                (any_function function, MPI_Fint *errhandler, MPI_Fint *ierror))
{
    static hidden_function own;
    MPI_Fint result = MPI_SUCCESS;
    HIDDEN(own, o, mpi_comm_create_errhandler_f)(function, errhandler, &result);
    if (result == MPI_SUCCESS)
        note_errhandler(PMPI_Errhandler_f2c(*errhandler),
                        (error_callback){invoke_fortran, function, NULL});
    give_ierror(ierror, result);
}

FORTRAN_ROUTINE(mpi_errhandler_create,
                (any_function function, MPI_Fint *errhandler, MPI_Fint *ierror))
{
    wrap_mpi_comm_create_errhandler_f(function, errhandler, ierror);
}

#endif
