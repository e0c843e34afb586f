/* The stack that a blocking collective takes. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/trial.h"

enum { STACK_BYTES = 1 << 20, PAINT = 0xa5 };

/* The count includes the frames of MPI's calls. MPICH's are larger, and its MPI_Pack takes 128 KiB.
 */
#ifdef OPEN_MPI
enum { MOST_BYTES = 10 << 10, SECOND_KIND = VECTOR };
#else
enum { MOST_BYTES = 15 << 10, SECOND_KIND = DOUBLE };
#endif

typedef struct {
    Collective collective;
    Arguments arguments;
    const unsigned char *top;
} Call;

static void *make_call(void *data)
{
    Call *call = data;
    call->top = __builtin_frame_address(0);
    OK(entry_of(call->collective, BLOCKING)->call(&call->arguments));
    return NULL;
}

/* Run the call on a painted stack, and see how far down the paint is gone. */
static size_t stack_of(Call *call)
{
    unsigned char *stack = memset(aligned_alloc(4096, STACK_BYTES), PAINT, STACK_BYTES);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    expect_eq(pthread_attr_setstack(&attributes, stack, STACK_BYTES), 0);
    expect_eq(pthread_create(&thread, &attributes, make_call, call), 0);
    expect_eq(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
    const unsigned char *lowest = stack;
    while (*lowest == PAINT)
        lowest++;
    const size_t bytes = (size_t)(call->top - lowest);
    free(stack);
    return bytes;
}

START_TEST(a_blocking_collective_takes_little_stack)
{
    Shape shape = make_shape("create shuffle", 1);
    size_t most = 0;
    for (int i = 0; i < 4 * COLLECTIVES; i++) {
        const Case c = {(Collective)(i / 4), i % 2 ? (Kind)SECOND_KIND : CONTIGUOUS,
                        i / 2 % 2 ? 3000 : 2, .seed = (uint64_t)i};
        Trial *trial = make_trial(&c, &shape);
        trying("%s", describe(trial));
        Call call = {c.collective, arm(trial)};
        const size_t bytes = stack_of(&call);
        expect_result(trial);
        free_trial(trial);
        most = bytes > most ? bytes : most;
        expect(bytes <= MOST_BYTES, "it has taken %zu bytes", bytes);
    }
    printf("rank %d: at most %zu bytes\n", job_rank, most);
    free_shape(&shape);
}
END_TEST

SUITE(MPI_THREAD_SERIALIZED, a_blocking_collective_takes_little_stack)
