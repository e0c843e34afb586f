#include "group/family.h"

#include "base/communicator.h"
#include "base/lock.h"
#include "base/pool.h"
#include "transport/ending.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_BITS = 64 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* MPI puts the attribute on MPI_COMM_WORLD, and on the communicators of a session. */
static int last_tag_of(MPI_Comm comm)
{
    const int *last_tag = NULL;
    int found = 0;
    MPI_Comm_get_attr(lw_world_running() ? MPI_COMM_WORLD : comm, MPI_TAG_UB, &last_tag, &found);
    return found ? *last_tag : LW_MOST_PUBLIC_TAG;
}

lw_family *lw_family_new(lw_error *error, MPI_Comm parent)
{
    lw_family *family = lw_malloc(error, sizeof *family);
    if (!family)
        return NULL;
    *family = (lw_family){.comm = MPI_COMM_NULL,
                          .second_comm = MPI_COMM_NULL,
                          .holders = 1,
                          .last_tag = last_tag_of(parent),
                          .words = LW_OWN_CHANNEL_WORDS,
                          .taken = family->own_words};
    lw_pool_hold();
    return family;
}

void lw_family_hold(lw_family *family)
{
    if (!family)
        return;
    lw_lock(&mutex);
    family->holders++;
    lw_unlock(&mutex);
}

static void free_words(lw_family *family)
{
    if (family->taken != family->own_words)
        free(family->taken);
}

void lw_family_release(lw_family *family)
{
    if (!family)
        return;
    lw_lock(&mutex);
    const bool last = --family->holders == 0;
    lw_unlock(&mutex);
    if (!last)
        return;
    lw_endpoint_close(&family->endpoint);
    lw_node_free(family->endpoint.node);
    /* A C++ destructor may free a group after MPI_Finalize. */
    if (lw_mpi_running()) {
        lw_free_communicator(&family->comm);
        lw_free_communicator(&family->second_comm);
    }
    free_words(family);
    free(family);
    lw_pool_release();
}

static bool grow(lw_error *error, lw_family *family)
{
    const size_t bytes = family->words * sizeof *family->taken;
    uint64_t *taken = lw_malloc(error, 2 * bytes);
    if (!taken)
        return false;
    memcpy(taken, family->taken, bytes);
    memset(taken + family->words, 0, bytes);
    free_words(family);
    family->taken = taken;
    family->words *= 2;
    return true;
}

static bool take(lw_error *error, lw_family *family, int *channel)
{
    while (family->full < family->words && family->taken[family->full] == UINT64_MAX)
        family->full++;
    if (family->full == family->words && !grow(error, family))
        return false;
    uint64_t *word = &family->taken[family->full];
    const size_t number = family->full * WORD_BITS + (size_t)__builtin_ctzll(~*word);
    if (number >= LW_CHILD_CHANNELS)
        return LW_FAIL(error, MPI_ERR_OTHER,
                       "no channel is left: this process has %zu dups and splits of one family",
                       number);
    *word |= (uint64_t)1 << number % WORD_BITS;
    *channel = lw_channel_for(LW_FOR_CHILD, (int)number);
    return true;
}

bool lw_channel_take(lw_error *error, lw_family *family, int *channel)
{
    lw_lock(&mutex);
    const bool taken = take(error, family, channel);
    lw_unlock(&mutex);
    return taken;
}

void lw_channel_give(lw_family *family, int channel)
{
    if (!family)
        return;
    const size_t number = (size_t)lw_number_of_channel(channel);
    lw_lock(&mutex);
    family->taken[number / WORD_BITS] &= ~((uint64_t)1 << number % WORD_BITS);
    if (number / WORD_BITS < family->full)
        family->full = number / WORD_BITS;
    lw_unlock(&mutex);
}
