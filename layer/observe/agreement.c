#include "observe/agreement.h"

#include "comm/errhandlers.h"
#include "observe/objects.h"
#include "real/choice.h"
#include "real/meeting.h"

#include <stdio.h>

/* The members of a communicator, as the calling one sees them. */
typedef struct {
    MPI_Comm comm;
    communicator *record; /* NULL with --off */
    const program_object *known;
    const statement *own;
} members;

static void take_least(const members *m, int64_t values[], int count)
{
    if (m->record)
        agree_on(m->record, values, count);
    else
        real_Allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, MPI_MIN, m->comm);
}

/* All members have come by now, so these two may block inside MPI. */
static void spread(const members *m, char *text, int bytes, int root)
{
    if (is_light_comm(m->comm))
        lwgrp_comm_bcast(text, bytes, MPI_CHAR, root, &m->record->group);
    else
        real_Bcast(text, bytes, MPI_CHAR, root, m->comm);
}

static void exchange(const members *m, const int64_t sent[], int64_t received[])
{
    if (is_light_comm(m->comm))
        lwgrp_comm_alltoall(sent, received, 1, MPI_INT64_T, &m->record->group);
    else
        real_Alltoall(sent, 1, MPI_INT64_T, received, 1, MPI_INT64_T, m->comm);
}

enum { DETAIL = 96 };

/* Two members tell what they have called. `detail` is the caller's own, and may be "". */
static int complain(const members *m, const char *aspect, const int64_t ranks[2],
                    const char *detail)
{
    char stories[2][LW_SITE_TEXT + 2 * DETAIL] = {""};
    char name[LW_SITE_TEXT];
    int process = 0;
    real_Comm_rank(MPI_COMM_WORLD, &process);
    for (int i = 0; i < 2; i++) {
        if (m->known->rank == ranks[i]) {
            const lw_text story = lw_empty_text(stories[i], sizeof stories[i]);
            lw_add_text(story, "process %d (rank %d) calls %s%s, ", process, m->known->rank,
                        m->own->function, detail);
            lw_name_own_callers(story, LW_UP_TO_A_LINE);
        }
        spread(m, stories[i], sizeof stories[i], (int)ranks[i]);
    }
    if (m->known->rank == 0) {
        name_object(lw_empty_text(name, sizeof name), m->known);
        fprintf(stderr, "lwgrp: the members of %s disagree on the %s: %s, but %s\n", name, aspect,
                stories[0], stories[1]);
    }
    /* Nobody may end the job before that line is out. */
    take_least(m, &(int64_t){0}, 1);
    if (m->record)
        return raise_on(m->record, m->own->function,
                        REFUSE(MPI_ERR_OTHER, "the members disagree on the %s", aspect));
    real_Comm_call_errhandler(m->comm, MPI_ERR_OTHER);
    return MPI_ERR_OTHER;
}

static const char *name_of_op(MPI_Op op)
{
    /* clang-format off */
#define NAMED(op) {op, #op}
    const struct { MPI_Op op; const char *name; } ops[] = {
        NAMED(MPI_MAX), NAMED(MPI_MIN), NAMED(MPI_SUM), NAMED(MPI_PROD), NAMED(MPI_LAND),
        NAMED(MPI_BAND), NAMED(MPI_LOR), NAMED(MPI_BOR), NAMED(MPI_LXOR), NAMED(MPI_BXOR),
        NAMED(MPI_MINLOC), NAMED(MPI_MAXLOC), NAMED(MPI_OP_NULL)};
    /* clang-format on */
    for (size_t i = 0; i < sizeof ops / sizeof *ops; i++)
        if (ops[i].op == op)
            return ops[i].name;
    return "an operation of the program's";
}

/* Whoever runs the call reports a missing array. */
static int64_t bytes_of_block(const lwgrp_blocks *side, int i)
{
    if (side->shape == LWGRP_EQUAL_BLOCKS)
        return (int64_t)bytes_of(side->count, side->type);
    const MPI_Count count = side->counts        ? side->counts[i]
                            : side->wide_counts ? side->wide_counts[i]
                                                : 0;
    return (int64_t)bytes_of(count, side->types ? side->types[i] : side->type);
}

/* The bytes that the caller sends to a rank, or expects from it. */
static int64_t bytes_between(const members *m, int rank, bool sends)
{
    const collective *call = &m->own->arguments;
    const collective_flow flow = m->own->kind->flow;
    const bool needs_root = flow == (sends ? TO_THE_ROOT : FROM_THE_ROOT);
    const bool must_be_root = flow == (sends ? FROM_THE_ROOT : TO_THE_ROOT);
    if (rank == m->known->rank || (needs_root && rank != call->root) ||
        (must_be_root && m->known->rank != call->root))
        return 0;
    return bytes_of_block(sends && call->send.buf != MPI_IN_PLACE ? &call->send : &call->recv,
                          rank);
}

/* MPI's libraries allow room to spare, but may wait for ever for a block that is empty. */
static bool fits(int64_t sent, int64_t room)
{
    return sent == room || (sent > 0 && sent < room);
}

static int compare_pairs(const members *m)
{
    const int size = m->known->size;
    const int rank = m->known->rank;
    int64_t *sent = calloc(2 * (size_t)size, sizeof *sent);
    if (!sent)
        stop_job(m->own->function, refuse_for_memory());
    int64_t *coming = sent + size;
    for (int i = 0; i < size; i++)
        sent[i] = bytes_between(m, i, true);
    exchange(m, sent, coming);
    int sender = 0;
    while (sender < size && fits(coming[sender], bytes_between(m, sender, false)))
        sender++;
    free(sent);
    int64_t pair = sender < size ? (int64_t)sender * size + rank : INT64_MAX;
    take_least(m, &pair, 1);
    if (pair == INT64_MAX)
        return MPI_SUCCESS;
    const int64_t ranks[2] = {pair / size, pair % size};
    const bool sends = rank == ranks[0];
    char detail[DETAIL];
    snprintf(detail, sizeof detail,
             sends ? " and sends %lld bytes to rank %d" : " and expects %lld bytes from rank %d",
             (long long)bytes_between(m, (int)ranks[sends], sends), (int)ranks[sends]);
    return complain(m, "size", ranks, detail);
}

static int64_t digest_of(const char *text)
{
    uint64_t digest = 0;
    for (; *text; text++)
        digest = digest * 131 + (unsigned char)*text;
    return (int64_t)(lw_scramble(digest) >> 1);
}

/* The root of a gather or a scatter has the size of its blocks in the other side. */
static int64_t size_of_call(const members *m)
{
    const collective *call = &m->own->arguments;
    uint64_t digest = 0;
    if (m->own->kind && m->own->sizes == ONE_SIZE) {
        const collective_flow of_send = m->known->rank == call->root ? FROM_THE_ROOT : TO_THE_ROOT;
        return bytes_of_block(m->own->kind->flow == of_send ? &call->send : &call->recv, 0);
    }
    for (int i = 0; m->own->sizes == SAME_COUNTS && i < m->known->size; i++)
        digest = lw_scramble(digest + 1 + (uint64_t)bytes_of_block(&call->recv, i));
    return (int64_t)(digest >> 33);
}

typedef enum { CALL, ROOT_RANK, OPERATION, SIZE, ASPECTS } aspect;

static int complain_of(const members *m, aspect which, int64_t value, int64_t least, int64_t most)
{
    static const char *const names[ASPECTS] = {"call", "root", "operation", "size"};
    const bool has_counts = which == SIZE && m->own->sizes == SAME_COUNTS;
    const int rank = m->known->rank;
    int64_t ranks[2] = {value == least ? rank : INT64_MAX, value == most ? rank : INT64_MAX};
    char detail[DETAIL] = "";
    take_least(m, ranks, 2);
    if (which == OPERATION)
        snprintf(detail, sizeof detail, " with %s", name_of_op(m->own->arguments.op));
    else if (which != CALL)
        snprintf(detail, sizeof detail,
                 which == ROOT_RANK ? " with root %lld"
                 : has_counts       ? " with counts whose checksum is %lld"
                                    : " with %lld bytes",
                 (long long)value);
    const bool is_falling = ranks[0] > ranks[1];
    return complain(m, has_counts ? "counts" : names[which],
                    (int64_t[]){ranks[is_falling], ranks[!is_falling]}, detail);
}

/* The least of a negated value tells the greatest. */
static int compare(const members *m)
{
    const statement *own = m->own;
    const int64_t values[ASPECTS] = {
        digest_of(own->function), own->has_root ? own->arguments.root : 0,
        own->kind && own->kind->reduces ? digest_of(name_of_op(own->arguments.op)) : 0,
        size_of_call(m) & INT64_MAX};
    int64_t least[2 * ASPECTS];
    for (aspect a = 0; a < ASPECTS; a++) {
        least[a] = values[a];
        least[ASPECTS + a] = -values[a];
    }
    take_least(m, least, 2 * ASPECTS);
    for (aspect a = 0; a < ASPECTS; a++)
        if (least[a] != -least[ASPECTS + a])
            return complain_of(m, a, values[a], least[a], -least[ASPECTS + a]);
    return own->sizes == SIZES_OF_PAIRS ? compare_pairs(m) : MPI_SUCCESS;
}

int compare_with_members(MPI_Comm comm, const statement *own)
{
    program_object *known = hold_object(ID_OF(COMMUNICATOR, comm));
    const int result = known && known->is_of_world && known->size > 1
                           ? compare(&(members){comm, find_communicator(comm), known, own})
                           : MPI_SUCCESS;
    release_object(known);
    return result;
}
