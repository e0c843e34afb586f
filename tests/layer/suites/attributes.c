/* What a communicator carries: attributes with their callbacks, a name, and hints. */
#include <string.h>

#include "kinds.h"
#include "suite.h"

/* The state of a key: what its callbacks heard, and what they are to do. */
typedef struct {
    int key, copies, deletions, error;
    MPI_Comm comm; /* from the latest callback */
    char *deleted;
} Key;

/* An attribute's value points into this. A copy points to the next letter. */
static char letters[] = "abcdef";

static int copy_to_next(MPI_Comm comm, int key, void *state, void *in, void *out, int *flag)
{
    Key *k = state;
    expect_eq(key, k->key);
    expect_eq(size_of(comm), size);
    k->copies++;
    k->comm = comm;
    *(char **)out = (char *)in + 1;
    *flag = true;
    return k->error;
}

static int note_deletion(MPI_Comm comm, int key, void *value, void *state)
{
    Key *k = state;
    expect_eq(key, k->key);
    expect_eq(size_of(comm), size);
    k->deletions++;
    k->comm = comm;
    k->deleted = value;
    return k->error;
}

static void make_key(Key *k)
{
    *k = (Key){.error = MPI_SUCCESS};
    MPI_Comm_create_keyval(copy_to_next, note_deletion, &k->key, k);
}

static void drop_key(MPI_Comm comm, int key)
{
    MPI_Comm_delete_attr(comm, key);
    expect(!value_of(comm, key));
    MPI_Comm_free_keyval(&key);
}

static void expect_copied_from(MPI_Comm comm)
{
    Key k;
    make_key(&k);
    MPI_Comm_set_attr(comm, k.key, letters);
    MPI_Comm copy = dup_of(comm), handle = copy;
    expect(k.copies == 1 && k.comm == comm);
    expect(value_of(copy, k.key) == letters + 1);
    MPI_Comm_free(&copy);
    expect(k.deletions == 1 && k.comm == handle && k.deleted == letters + 1);

    MPI_Comm_set_attr(comm, k.key, letters + 3);
    expect(k.deletions == 2 && k.comm == comm && k.deleted == letters);
    drop_key(comm, k.key);
    expect(k.deletions == 3 && k.deleted == letters + 3);
}

static void callbacks_get_the_programs_handle(MPI_Comm comm)
{
    expect_copied_from(comm);
    expect_copied_from(MPI_COMM_WORLD);
}

static void an_idup_copies_the_attributes_of_the_time_of_its_call(MPI_Comm comm)
{
    Key k;
    make_key(&k);
    MPI_Comm_set_attr(comm, k.key, letters);
    MPI_Comm copy;
    MPI_Request request;
    MPI_Comm_idup(comm, &copy, &request);
    MPI_Comm_set_attr(comm, k.key, letters + 3);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect(value_of(copy, k.key) == letters + 1);
    MPI_Comm_free(&copy);
    drop_key(comm, k.key);
}

static void only_a_dup_copies_attributes(MPI_Comm comm)
{
    if (OPEN_MPI_RELEASE && skips_if_real(comm, "Open MPI copies them in MPI_Comm_create_group"))
        return;
    Key k;
    make_key(&k);
    MPI_Comm_set_attr(comm, k.key, letters);
    MPI_Group group;
    MPI_Comm_group(comm, &group);
    MPI_Comm made[4];
    MPI_Comm_split(comm, 0, 0, &made[0]);
    MPI_Comm_create(comm, group, &made[1]);
    MPI_Comm_create_group(comm, group, 0, &made[2]);
    MPI_Cart_create(comm, 1, &size, (int[]){true}, false, &made[3]);
    for (int i = 0; i < LENGTH(made); i++) {
        expect(!value_of(made[i], k.key));
        MPI_Comm_free(&made[i]);
    }
    expect_eq(k.copies, 0);
    MPI_Group_free(&group);
    drop_key(comm, k.key);
}

static void the_predefined_callbacks_copy_or_do_not(MPI_Comm comm)
{
    int copied, dropped;
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &copied, NULL);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &dropped, NULL);
    MPI_Comm_set_attr(comm, copied, letters);
    MPI_Comm_set_attr(comm, dropped, letters);
    MPI_Comm copy = dup_of(comm);
    expect(value_of(copy, copied) == letters);
    expect(!value_of(copy, dropped));
    MPI_Comm_free(&copy);
    drop_key(comm, copied);
    drop_key(comm, dropped);
}

static void a_freed_key_lives_as_long_as_its_attributes(MPI_Comm parent)
{
    Key k, later;
    make_key(&k);
    MPI_Comm comm = dup_of(parent);
    MPI_Comm_set_attr(comm, k.key, letters);
    int key = k.key;
    MPI_Comm_free_keyval(&key);
    expect_eq(key, MPI_KEYVAL_INVALID);
    make_key(&later);
    expect(!value_of(comm, later.key));
    MPI_Comm_free(&comm);
    expect_eq(k.deletions, 1);
    expect_eq(later.deletions, 0);
    MPI_Comm_free_keyval(&later.key);
}

static void a_callback_that_fails_fails_the_call(MPI_Comm comm)
{
    Key k;
    make_key(&k);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    MPI_Comm_set_attr(comm, k.key, letters);
    k.error = MPI_ERR_OTHER;
    MPI_Comm copy;
    expect(MPI_Comm_dup(comm, &copy) != MPI_SUCCESS);
    expect(MPI_Comm_delete_attr(comm, k.key) != MPI_SUCCESS);
    k.error = MPI_SUCCESS;
    expect_working(comm);
    drop_key(comm, k.key);
}

static int use_and_free_inner(MPI_Comm comm, int key, void *inner, void *state)
{
    (void)key, (void)state;
    expect_working(comm);
    expect_working(*(MPI_Comm *)inner);
    return MPI_Comm_free(inner);
}

/* This is how a library keeps a communicator of its own beside its user's. */
static void a_callback_may_free_another_communicator(MPI_Comm parent)
{
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, use_and_free_inner, &key, NULL);
    MPI_Comm outer = dup_of(parent), middle = dup_of(outer), inner = dup_of(middle);
    MPI_Comm_set_attr(outer, key, &middle);
    MPI_Comm_set_attr(middle, key, &inner);
    MPI_Comm_free(&outer);
    expect(middle == MPI_COMM_NULL && inner == MPI_COMM_NULL);
    MPI_Comm_free_keyval(&key);
}

static void a_dup_has_the_worlds_predefined_attributes(MPI_Comm comm)
{
    (void)comm;
    MPI_Comm copy = dup_of(MPI_COMM_WORLD);
    const int keys[] = {MPI_TAG_UB, MPI_IO, MPI_WTIME_IS_GLOBAL};
    for (int i = 0; i < LENGTH(keys); i++) {
        const int *want = value_of(MPI_COMM_WORLD, keys[i]), *got = value_of(copy, keys[i]);
        expect(want && got);
        expect_eq(*got, *want);
    }
    MPI_Comm_free(&copy);
}

static void the_greatest_tag_works(MPI_Comm comm)
{
    const int *greatest = value_of(MPI_COMM_WORLD, MPI_TAG_UB);
    expect(greatest);
    MPI_Status status;
    MPI_Sendrecv(NULL, 0, MPI_INT, right, *greatest, NULL, 0, MPI_INT, left, MPI_ANY_TAG, comm,
                 &status);
    expect_eq(status.MPI_TAG, *greatest);
}

static void expect_name(MPI_Comm comm, const char *want)
{
    char name[MPI_MAX_OBJECT_NAME];
    int length = -1;
    MPI_Comm_get_name(comm, name, &length);
    expect_eq(length, strlen(want));
    expect(strcmp(name, want) == 0);
}

static void a_name_is_kept_and_not_inherited(MPI_Comm comm)
{
    expect_name(comm, "");
    MPI_Comm_set_name(comm, "the rows");
    MPI_Comm copy = dup_of(comm);
    expect_name(comm, "the rows");
    expect_name(copy, "");
    MPI_Comm_free(&copy);
}

static bool has_hint(MPI_Comm comm, const char *key)
{
    MPI_Info info;
    char value[8] = "";
    int found = false;
    MPI_Comm_get_info(comm, &info);
    MPI_Info_get(info, key, sizeof value - 1, value, &found);
    MPI_Info_free(&info);
    return found && strcmp(value, "true") == 0;
}

static void a_hint_can_be_set_and_read(MPI_Comm comm)
{
    const char key[] = "mpi_assert_allow_overtaking";
    MPI_Info info;
    MPI_Comm copy;
    MPI_Info_create(&info);
    MPI_Info_set(info, key, "true");
    MPI_Comm_dup_with_info(comm, info, &copy);
    expect(!has_hint(comm, key));
    MPI_Comm_set_info(comm, info);
    MPI_Info_free(&info);
    expect(has_hint(comm, key) && has_hint(copy, key));
    MPI_Comm_free(&copy);
}

SUITE(MPI_THREAD_SINGLE, TEST(callbacks_get_the_programs_handle),
      TEST(an_idup_copies_the_attributes_of_the_time_of_its_call),
      TEST(only_a_dup_copies_attributes), TEST(the_predefined_callbacks_copy_or_do_not),
      TEST(a_freed_key_lives_as_long_as_its_attributes), TEST(a_callback_that_fails_fails_the_call),
      TEST(a_callback_may_free_another_communicator),
      TEST(a_dup_has_the_worlds_predefined_attributes), TEST(the_greatest_tag_works),
      TEST(a_name_is_kept_and_not_inherited), TEST(a_hint_can_be_set_and_read))
