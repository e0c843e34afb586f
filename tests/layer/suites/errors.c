/* What follows an error: which handler hears of it, and what the program may do next. */
#include <setjmp.h>

#include "kinds.h"
#include "suite.h"

/* MPICH 5 gives these errors to the world only while the handler of MPI_COMM_SELF has never been
 * set, so no test in this file may set it. */
static void errors_return_if_the_worlds_handler_says_so(MPI_Comm comm)
{
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    const MPI_Comm comms[] = {MPI_COMM_WORLD, comm};
    for (int i = 0; i < LENGTH(comms); i++) {
        const int next = (rank_in(comms[i]) + 1) % size, out[2] = {0};
        int in = 0;
        MPI_Request request;
        MPI_Status status;
        MPI_Irecv(&in, 1, MPI_INT, MPI_ANY_SOURCE, 0, comms[i], &request);
        MPI_Barrier(comm);
        MPI_Send(out, 2, MPI_INT, next, 0, comms[i]);
        expect_eq(class_of(MPI_Waitall(1, &request, &status)), MPI_ERR_IN_STATUS);
        expect_eq(class_of(status.MPI_ERROR), MPI_ERR_TRUNCATE);
    }
    MPI_Datatype type;
    if (!skips(OPEN_MPI_RELEASE > 4, "Open MPI gives a datatype's error to MPI_COMM_SELF"))
        expect_eq(class_of(MPI_Type_contiguous(-1, MPI_INT, &type)), MPI_ERR_COUNT);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
}

static jmp_buf way_out;

static void leave_a_file(MPI_File *file, int *error, ...)
{
    (void)file, (void)error;
    longjmp(way_out, 1);
}

static void leave_a_window(MPI_Win *window, int *error, ...)
{
    (void)window, (void)error;
    longjmp(way_out, 1);
}

static void leave_a_communicator(MPI_Comm *comm, int *error, ...)
{
    (void)comm, (void)error;
    longjmp(way_out, 1);
}

/* Only rank 0 fails, so the others would wait for it if it took another path afterwards. */
static void jump_and_go_on(void (*fail)(void *object), void *object, MPI_Comm comm)
{
    if (rank == 0) {
        if (setjmp(way_out) == 0) {
            fail(object);
            fail_at(__FILE__, __LINE__, "the handler was not called");
        }
    }
    int sum = 1;
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    expect_eq(sum, size);
    MPI_Comm copies[] = {dup_of(MPI_COMM_WORLD), dup_of(comm)};
    for (int i = 0; i < LENGTH(copies); i++) {
        expect_working(copies[i]);
        MPI_Comm_free(&copies[i]);
    }
}

static void write_a_negative_count(void *file)
{
    MPI_File_write(*(MPI_File *)file, "", -1, MPI_CHAR, MPI_STATUS_IGNORE);
}

static void open_a_missing_file(void *file)
{
    MPI_File_open(MPI_COMM_SELF, "missing", MPI_MODE_RDONLY, MPI_INFO_NULL, file);
}

static void a_files_handler_may_leave_by_longjmp(MPI_Comm comm)
{
    MPI_File file;
    MPI_Errhandler handler;
    MPI_File_create_errhandler(leave_a_file, &handler);
    MPI_File_open(comm, "errors.data", MPI_MODE_CREATE | MPI_MODE_WRONLY | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    MPI_File_set_errhandler(file, handler);
    jump_and_go_on(write_a_negative_count, &file, comm);
    MPI_File_close(&file);

    MPI_File_set_errhandler(MPI_FILE_NULL, handler);
    jump_and_go_on(open_a_missing_file, &file, comm);
    MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_RETURN);
    MPI_Errhandler_free(&handler);
}

static void lock_a_missing_rank(void *window)
{
    MPI_Win_lock(MPI_LOCK_SHARED, size, 0, *(MPI_Win *)window);
}

static void a_windows_handler_may_leave_by_longjmp(MPI_Comm comm)
{
    void *memory = NULL;
    MPI_Win window;
    MPI_Errhandler handler;
    MPI_Win_create_errhandler(leave_a_window, &handler);
    MPI_Win_allocate(0, 1, MPI_INFO_NULL, comm, &memory, &window);
    MPI_Win_set_errhandler(window, handler);
    MPI_Errhandler_free(&handler);
    jump_and_go_on(lock_a_missing_rank, &window, comm);
    MPI_Win_free(&window);
}

static void send_to_a_missing_rank(void *comm)
{
    MPI_Send(NULL, 0, MPI_INT, size, 0, *(MPI_Comm *)comm);
}

static void a_communicators_handler_may_leave_by_longjmp(MPI_Comm comm)
{
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(leave_a_communicator, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
    jump_and_go_on(send_to_a_missing_rank, &comm, comm);
}

/* The layer has no class for the functions of fault tolerance. MPICH may stop at a correct call of
 * one, so a wrong argument shows that the call has reached it. */
static void an_unknown_function_serves_real_communicators_and_refuses_light_ones(MPI_Comm comm)
{
#ifdef HAS_FAILURE_CALLS
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    expect_eq(class_of(MPIX_Comm_failure_get_acked(comm, NULL)),
              is_light(comm) ? MPI_ERR_UNSUPPORTED_OPERATION : MPI_ERR_ARG);
#else
    skips(true, "mpi.h declares no MPIX_Comm_failure_get_acked");
#endif
    expect_working(comm);
}

/* MPI forbids this order, but its libraries run it. */
static void collectives_in_different_orders_give_the_sums_or_an_error(MPI_Comm comm)
{
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    int ones = 1, hundreds = 100, started = MPI_SUCCESS;
    MPI_Request request = MPI_REQUEST_NULL;
    if (rank == 0)
        started = MPI_Iallreduce(MPI_IN_PLACE, &ones, 1, MPI_INT, MPI_SUM, comm, &request);
    const int blocking = MPI_Allreduce(MPI_IN_PLACE, &hundreds, 1, MPI_INT, MPI_SUM, comm);
    if (rank != 0)
        started = MPI_Iallreduce(MPI_IN_PLACE, &ones, 1, MPI_INT, MPI_SUM, comm, &request);
    if (started == MPI_SUCCESS && MPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_SUCCESS)
        expect_eq(ones, size);
    if (blocking == MPI_SUCCESS)
        expect_eq(hundreds, 100 * size);
}

SUITE(MPI_THREAD_SINGLE, TEST(errors_return_if_the_worlds_handler_says_so),
      TEST(a_files_handler_may_leave_by_longjmp), TEST(a_windows_handler_may_leave_by_longjmp),
      TEST(a_communicators_handler_may_leave_by_longjmp),
      TEST(an_unknown_function_serves_real_communicators_and_refuses_light_ones),
      TEST(collectives_in_different_orders_give_the_sums_or_an_error))
