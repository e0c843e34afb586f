#include "comm/errhandlers.h"

#include "base/lone.h"
#include "base/references.h"
#include "real_mpi.h"

#include <stdio.h>
#include <stdlib.h>

/* An entry stays until MPI gives its handle to another handler, because the program can get a freed
 * handler back from a real communicator. */
static lw_map *callbacks;

static bool stops_the_job(MPI_Errhandler errhandler)
{
#ifdef MPI_ERRORS_ABORT
    if (errhandler == MPI_ERRORS_ABORT)
        return true;
#endif
    return errhandler == MPI_ERRORS_ARE_FATAL;
}

void note_errhandler(MPI_Errhandler errhandler, error_callback callback)
{
    lock(&communicator_mutex);
    error_callback *entry = (error_callback *)lw_map_get(callbacks, (uintptr_t)errhandler);
    if (!entry)
        entry = malloc(sizeof *entry);
    if (entry && lw_map_set(&callbacks, (uintptr_t)errhandler, (uintptr_t)entry))
        *entry = callback;
    else
        free(entry);
    unlock(&communicator_mutex);
}

static void invoke_c(const error_callback *callback, MPI_Comm comm, int code)
{
    ((MPI_Comm_errhandler_function *)callback->function)(&comm, &code, error_text(), NULL);
}

int after_create_errhandler(int result, MPI_Comm_errhandler_function *function,
                            const MPI_Errhandler *errhandler)
{
    if (result == MPI_SUCCESS)
        note_errhandler(*errhandler, (error_callback){invoke_c, (any_function)function, NULL});
    return result;
}

static void invoke_with_state(const error_callback *callback, MPI_Comm comm, int code)
{
    ((void (*)(MPI_Comm, int, void *))callback->function)(comm, code, callback->extra_state);
}

int after_create_errhandler_x(int result, void (*function)(MPI_Comm, int, void *),
                              void *extra_state, const MPI_Errhandler *errhandler)
{
    if (result == MPI_SUCCESS)
        note_errhandler(*errhandler,
                        (error_callback){invoke_with_state, (any_function)function, extra_state});
    return result;
}

int light_set_errhandler(communicator *comm, MPI_Errhandler errhandler)
{
    if (errhandler == MPI_ERRHANDLER_NULL)
        return REFUSE(MPI_ERR_ARG, "errhandler is MPI_ERRHANDLER_NULL");
    const int result =
        is_predefined_errhandler(errhandler) ? MPI_SUCCESS : hold_errhandler(errhandler);
    if (result != MPI_SUCCESS)
        return result;
    if (!stops_the_job(errhandler))
        lwgrp_errors_are_fatal(false);
    lock(&communicator_mutex);
    MPI_Errhandler before = comm->errhandler;
    comm->errhandler = errhandler;
    unlock(&communicator_mutex);
    unshare_errhandler(before);
    return MPI_SUCCESS;
}

int after_set_errhandler(int result, MPI_Errhandler errhandler)
{
    if (result == MPI_SUCCESS && !stops_the_job(errhandler))
        lwgrp_errors_are_fatal(false);
    return result;
}

int light_get_errhandler(communicator *comm, MPI_Errhandler *errhandler)
{
    lock(&communicator_mutex);
    *errhandler = comm->errhandler;
    const int result = hold_errhandler(*errhandler);
    unlock(&communicator_mutex);
    return result;
}

static void invoke_through_mpi(MPI_Errhandler errhandler, int code)
{
    MPI_Comm carrier = MPI_COMM_NULL;
    if (copy_lone_comm(MPI_INFO_NULL, &carrier) != MPI_SUCCESS)
        return;
    real_Comm_set_errhandler(carrier, errhandler);
    real_Comm_call_errhandler(carrier, code);
    real_Comm_free(&carrier);
}

static bool has_fatal_handler(communicator *comm)
{
    MPI_Errhandler errhandler = MPI_ERRORS_ARE_FATAL;
    share_errhandler(comm, &errhandler);
    const bool is_fatal = stops_the_job(errhandler);
    unshare_errhandler(errhandler);
    return is_fatal;
}

void start_errhandlers(void)
{
    lwgrp_errors_are_fatal(has_fatal_handler(world) && has_fatal_handler(self));
}

/* MPI 4 moved such errors from the world to MPI_COMM_SELF. Many programs still set only the
 * world's handler, and the MPI libraries still honour that. */
static communicator *owner_of_stray_errors(void)
{
    return MPI_VERSION >= 4 && !has_fatal_handler(self) ? self : world;
}

static void invoke_for_light(const communicator *comm, int code)
{
    lock(&communicator_mutex);
    MPI_Errhandler errhandler = comm->errhandler;
    const error_callback *entry = (error_callback *)lw_map_get(callbacks, (uintptr_t)errhandler);
    const error_callback callback = entry ? *entry : (error_callback){0};
    unlock(&communicator_mutex);
    if (errhandler == MPI_ERRORS_RETURN)
        return;
    if (callback.invoke)
        callback.invoke(&callback, comm->handle, code);
    else
        invoke_through_mpi(errhandler, code);
}

int raise_on(communicator *comm, const char *function, int code)
{
    if (!layer_is_on) {
        fprintf(stderr, "lwgrp: %s: the handle is not valid, or MPI is not running\n", function);
        return code;
    }
    /* A request may outlive its real communicator. */
    if (!comm || (comm->real && find_real(comm->handle) != comm))
        comm = owner_of_stray_errors();
    if (has_fatal_handler(comm))
        stop_job(function, code);
    if (comm->real)
        real_Comm_call_errhandler(comm->handle, code);
    else
        invoke_for_light(comm, code);
    return code;
}

int raise_for_freed(const char *function)
{
    return raise_on(NULL, function, REFUSE(MPI_ERR_COMM, "the communicator has been freed"));
}

int refuse_light_handle(const char *function, MPI_Comm comm)
{
    return raise_on(find_communicator(comm), function,
                    REFUSE(MPI_ERR_UNSUPPORTED_OPERATION,
                           "the layer cannot serve this call on a light communicator or request; "
                           "raise the credit with lwgrp-run --real, or use --off"));
}

int light_call_errhandler(communicator *comm, int code)
{
    raise_on(comm, "MPI_Comm_call_errhandler", REFUSE(code, "the program raised code %d", code));
    return MPI_SUCCESS;
}
