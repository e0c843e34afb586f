/* Arguments that MPI ignores, and arguments that are wrong. */
#include "kinds.h"
#include "suite.h"

/* What a member passes where nothing may be read. The count would be an error. */
#define NO_BUFFER NULL, -1, MPI_DATATYPE_NULL
#define NO_BUFFERS NULL, NULL, NULL, MPI_DATATYPE_NULL
#define IN_PLACE MPI_IN_PLACE, -1, MPI_DATATYPE_NULL

static const int ones[MAX_RANKS] = {1, 1, 1, 1, 1, 1, 1, 1};
static const int places[MAX_RANKS] = {0, 1, 2, 3, 4, 5, 6, 7};

/* Check that each block holds its number, and then keep only the caller's own. */
static void expect_ranks_and_reset(int all[])
{
    for (int i = 0; i < size; i++) {
        expect_eq(all[i], i);
        all[i] = i == rank ? i : -1;
    }
}

static void play_the_root(MPI_Comm comm)
{
    int all[MAX_RANKS] = {0}, sum = 1;
    MPI_Request request;
    MPI_Gather(IN_PLACE, all, 1, MPI_INT, 0, comm);
    expect_ranks_and_reset(all);
    MPI_Igatherv(IN_PLACE, all, ones, places, MPI_INT, 0, comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect_ranks_and_reset(all);
    MPI_Scatter(places, 1, MPI_INT, IN_PLACE, 0, comm);
    MPI_Scatterv(places, ones, places, MPI_INT, IN_PLACE, 0, comm);
    MPI_Reduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, 0, comm);
    expect_eq(sum, size);
}

static void play_another_member(MPI_Comm comm)
{
    int first = -1, second = -1;
    MPI_Request request;
    MPI_Gather(&rank, 1, MPI_INT, NO_BUFFER, 0, comm);
    MPI_Igatherv(&rank, 1, MPI_INT, NO_BUFFERS, 0, comm, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Scatter(NO_BUFFER, &first, 1, MPI_INT, 0, comm);
    MPI_Scatterv(NO_BUFFERS, &second, 1, MPI_INT, 0, comm);
    MPI_Reduce(ones, NULL, 1, MPI_INT, MPI_SUM, 0, comm);
    expect_eq(first, rank);
    expect_eq(second, rank);
}

static void what_only_the_root_needs_is_not_read_elsewhere(MPI_Comm comm)
{
    (rank == 0 ? play_the_root : play_another_member)(comm);
}

static void the_arguments_beside_in_place_are_not_read(MPI_Comm comm)
{
    int all[MAX_RANKS], bytes[MAX_RANKS];
    MPI_Datatype types[MAX_RANKS];
    for (int i = 0; i < size; i++) {
        all[i] = i == rank ? i : -1;
        bytes[i] = i * (int)sizeof(int);
        types[i] = MPI_INT;
    }
    MPI_Allgather(IN_PLACE, all, 1, MPI_INT, comm);
    expect_ranks_and_reset(all);
    MPI_Allgatherv(IN_PLACE, all, ones, places, MPI_INT, comm);
    expect_ranks_and_reset(all);

    /* Each of the three calls transposes the matrix whose rows the members hold. */
    for (int i = 0; i < size; i++)
        all[i] = 10 * rank + i;
    MPI_Alltoall(IN_PLACE, all, 1, MPI_INT, comm);
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, all, ones, places, MPI_INT, comm);
    MPI_Alltoallw(MPI_IN_PLACE, NULL, NULL, NULL, all, ones, bytes, types, comm);
    for (int i = 0; i < size; i++)
        expect_eq(all[i], 10 * i + rank);
}

static void addresses_may_count_from_the_bottom(MPI_Comm comm)
{
    int value = rank;
    MPI_Aint address;
    MPI_Datatype there;
    MPI_Get_address(&value, &address);
    MPI_Type_create_hindexed_block(1, 1, &address, MPI_INT, &there);
    MPI_Type_commit(&there);
    MPI_Sendrecv_replace(MPI_BOTTOM, 1, there, right, 0, left, 0, comm, MPI_STATUS_IGNORE);
    expect_eq(value, left);
    MPI_Bcast(MPI_BOTTOM, 1, there, 0, comm);
    expect_eq(value, size - 1);
    MPI_Type_free(&there);
}

static struct {
    int calls, error;
    MPI_Comm comm;
} heard;

static void hear(MPI_Comm *comm, int *error, ...)
{
    heard.calls++;
    heard.comm = *comm;
    heard.error = *error;
}

static void listen_to(MPI_Comm comm)
{
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(hear, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
}

/* The call returns the class, and gives it once to the handler of @p comm. */
#define expect_raised(call, class) expect_raised_at(__LINE__, call, class, comm)
static void expect_raised_at(int line, int error, int class, MPI_Comm comm)
{
    /* MPICH 5 returns success once a handler of the program's has run. */
    if (is_light(comm) || error != MPI_SUCCESS)
        expect_eq_at(__FILE__, line, "the class", class_of(error), class);
    expect_eq_at(__FILE__, line, "the number of calls of the handler", heard.calls, 1);
    expect_eq_at(__FILE__, line, "the handler's class", class_of(heard.error), class);
    expect_eq_at(__FILE__, line, "whether the handler got the handle", heard.comm == comm, true);
    heard.calls = 0;
}

static void a_bad_message_raises_its_class(MPI_Comm comm)
{
    listen_to(comm);
    int value = 0;
    MPI_Request request;
    expect_raised(MPI_Send(&value, 1, MPI_INT, size, 0, comm), MPI_ERR_RANK);
    expect_raised(MPI_Send(&value, 1, MPI_INT, right, -5, comm), MPI_ERR_TAG);
    expect_raised(MPI_Isend(&value, -1, MPI_INT, right, 0, comm, &request), MPI_ERR_COUNT);
    expect_raised(MPI_Irecv(&value, 1, MPI_DATATYPE_NULL, left, 0, comm, &request), MPI_ERR_TYPE);
    expect_raised(MPI_Send_init(&value, 1, MPI_INT, size, 0, comm, &request), MPI_ERR_RANK);
    expect_raised(MPI_Iprobe(size, 0, comm, &value, MPI_STATUS_IGNORE), MPI_ERR_RANK);
    int *sequence = new_sequence(0);
    if (!skips_if_real(comm, "MPI need not notice that no buffer is attached"))
        expect_raised(MPI_Bsend(sequence, LONG_COUNT, MPI_INT, right, 0, comm), MPI_ERR_BUFFER);
    expect_sequence(sequence, 0);
    expect_raised(MPI_Sendrecv(ones, 2, MPI_INT, right, 0, &value, 1, MPI_INT, left, 0, comm,
                               MPI_STATUS_IGNORE),
                  MPI_ERR_TRUNCATE);
    expect_working(comm);
}

static void a_bad_collective_raises_its_class(MPI_Comm comm)
{
    listen_to(comm);
    int value = 0, all[MAX_RANKS];
    MPI_Request request;
    expect_raised(MPI_Bcast(&value, 1, MPI_INT, size, comm), MPI_ERR_ROOT);
    expect_raised(MPI_Ibcast(&value, -1, MPI_INT, 0, comm, &request), MPI_ERR_COUNT);
    expect_raised(MPI_Allreduce(ones, &value, 1, MPI_INT, MPI_OP_NULL, comm), MPI_ERR_OP);
    expect_raised(MPI_Allgather(ones, 1, MPI_INT, all, 1, MPI_DATATYPE_NULL, comm), MPI_ERR_TYPE);
    expect_working(comm);
}

static void a_bad_question_or_constructor_raises_its_class(MPI_Comm comm)
{
    listen_to(comm);
    int value = 0;
    void *attribute = NULL;
    MPI_Comm made;
    expect_raised(MPI_Comm_get_attr(comm, MPI_KEYVAL_INVALID, &attribute, &value), MPI_ERR_KEYVAL);
    expect_raised(MPI_Cartdim_get(comm, &value), MPI_ERR_TOPOLOGY);
    if (!skips_if_real(comm, "MPICH gives the error of a null group to the world"))
        expect_raised(MPI_Comm_create(comm, MPI_GROUP_NULL, &made), MPI_ERR_GROUP);
    expect_raised(MPI_Comm_rank(comm, NULL), MPI_ERR_ARG);
    expect_working(comm);
}

/* MPI 3 gives an error that has no communicator to the world, and MPI 4 to MPI_COMM_SELF. */
static void a_freed_handle_is_refused_even_after_another_is_made(MPI_Comm comm)
{
    MPI_Comm freed = light_dup_of(comm), copy = freed;
    const bool real = skips_if_real(freed, "MPI uses a freed handle again at once");
    MPI_Comm_free(&freed);
    if (real)
        return;
    MPI_Comm another = light_dup_of(comm);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    int value = 0;
    expect_eq(class_of(MPI_Comm_size(copy, &value)), MPI_ERR_COMM);
    expect_eq(class_of(MPI_Barrier(copy)), MPI_ERR_COMM);
    expect_eq(class_of(MPI_Send(&value, 1, MPI_INT, 0, 0, copy)), MPI_ERR_COMM);
    freed = copy;
    expect_eq(class_of(MPI_Comm_free(&freed)), MPI_ERR_COMM);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_ARE_FATAL);
    expect_working(another);
    MPI_Comm_free(&another);
}

static void a_handler_is_inherited_and_can_be_called(MPI_Comm parent)
{
    listen_to(parent);
    MPI_Comm comm;
    MPI_Comm_split(parent, 0, 0, &comm);
    MPI_Comm_set_errhandler(parent, MPI_ERRORS_ARE_FATAL);
    expect_raised(MPI_Send(NULL, 0, MPI_INT, size, 0, comm), MPI_ERR_RANK);
    expect_eq(MPI_Comm_call_errhandler(comm, MPI_ERR_OTHER), MPI_SUCCESS);
    expect_raised(heard.error, MPI_ERR_OTHER);

    /* A library saves the handler, sets its own, and puts the first one back. */
    MPI_Errhandler saved;
    MPI_Comm_get_errhandler(comm, &saved);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    expect_eq(class_of(MPI_Send(NULL, 0, MPI_INT, size, 0, comm)), MPI_ERR_RANK);
    expect_eq(heard.calls, 0);
    MPI_Comm_set_errhandler(comm, saved);
    MPI_Errhandler_free(&saved);
    expect_raised(MPI_Send(NULL, 0, MPI_INT, size, 0, comm), MPI_ERR_RANK);
    MPI_Comm_free(&comm);
}

static MPI_Comm doomed;

static void free_the_doomed(MPI_Comm *comm, int *error, ...)
{
    hear(comm, error);
    MPI_Comm_free(&doomed);
}

static void a_handler_may_free_another_communicator(MPI_Comm comm)
{
    doomed = dup_of(comm);
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(free_the_doomed, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
    expect_raised(MPI_Bcast(NULL, 0, MPI_INT, size, comm), MPI_ERR_ROOT);
    expect(doomed == MPI_COMM_NULL);
}

SUITE(MPI_THREAD_SINGLE, TEST(what_only_the_root_needs_is_not_read_elsewhere),
      TEST(the_arguments_beside_in_place_are_not_read), TEST(addresses_may_count_from_the_bottom),
      TEST(a_bad_message_raises_its_class), TEST(a_bad_collective_raises_its_class),
      TEST(a_bad_question_or_constructor_raises_its_class),
      TEST(a_freed_handle_is_refused_even_after_another_is_made),
      TEST(a_handler_is_inherited_and_can_be_called), TEST(a_handler_may_free_another_communicator))
