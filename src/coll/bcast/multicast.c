/* Broadcast on a node, in which the vector is written once in each domain.
 *
 * The root writes it for its own domain, and for the first member of each other domain. That member
 * is a *relay*, and writes it again for the rest of its domain. A long vector goes in segments, so
 * that the root and the relays work at the same time.
 *
 *     domains {0, 1, 2} and {3, 4, 5}, root 1:     1 -> 0, 2, 3     3 -> 4, 5
 *
 * Cost: one round for each segment, and one more for the relays. Each member reads the vector once,
 * and only the relays read it from another domain.
 */
#include "coll/allgather/directory.h"
#include "coll/bcast/bcast.h"

typedef struct {
    lw_phase phase;
    char *packed;
    size_t bytes;
    int root;
    lw_blocks segments;
    lw_peer source;
    lw_peer *readers;
    int reader_count;
} bcast;

static int domain_of(const lw_task *task, lw_peer member)
{
    const lw_view *view = task->view;
    return view->shares_memory ? lw_domain_at(view->endpoint->node, member.address) : 0;
}

static bool has_reader_in(const lw_task *task, const bcast *s, int domain)
{
    for (int i = s->reader_count - 1; i >= 0; i--)
        if (domain_of(task, s->readers[i]) == domain)
            return true;
    return false;
}

/* The member that writes for the caller's domain. */
static int find_writer(const lw_task *task, int root)
{
    const int own = domain_of(task, task->view->self);
    if (domain_of(task, lw_member(task, root)) == own)
        return root;
    int rank = 0;
    while (domain_of(task, lw_member(task, rank)) != own)
        rank++;
    return rank;
}

/* A relay gets its records first, since it has further to go. */
static void list_readers(lw_task *task, bcast *s)
{
    const lw_view *view = task->view;
    const int own = domain_of(task, view->self);
    s->readers = lw_alloc(task, (size_t)view->size * sizeof *s->readers);
    for (int rank = 0; s->readers && view->rank == s->root && rank < view->size; rank++) {
        const lw_peer member = lw_member(task, rank);
        const int domain = domain_of(task, member);
        if (domain != own && !has_reader_in(task, s, domain))
            s->readers[s->reader_count++] = member;
    }
    for (int rank = 0; s->readers && rank < view->size; rank++)
        if (rank != view->rank && domain_of(task, lw_member(task, rank)) == own)
            s->readers[s->reader_count++] = lw_member(task, rank);
}

static int count_segments(const lw_task *task, size_t bytes)
{
    enum { MOST = 16, LEAST_SEGMENTS_IN_ONE = 8 };
    const size_t fitting = bytes / LEAST_SEGMENTS_IN_ONE / lw_limit(LW_SEGMENT);
    const int own = domain_of(task, task->view->self);
    for (int rank = 0; fitting > 1 && rank < task->view->size; rank++)
        if (domain_of(task, lw_member(task, rank)) != own)
            return fitting < MOST ? (int)fitting : MOST;
    return 1;
}

static void plan(lw_task *task, bcast *s)
{
    const int writer = find_writer(task, s->root);
    const bool writes = writer == task->view->rank;
    s->source = lw_member(task, writes ? s->root : writer);
    s->segments = lw_even_blocks(count_segments(task, s->bytes), s->bytes, 1);
    if (writes)
        list_readers(task, s);
}

static lw_next step(lw_task *task, void *state, int round)
{
    bcast *s = state;
    const bool is_root = task->view->rank == s->root;
    if (round == 0)
        plan(task, s);
    if (!is_root && round < s->segments.count) {
        const lw_byte_range in = lw_one_block(&s->segments, round);
        lw_recv(task, s->source, s->packed + in.start, in.bytes);
    }
    const int finished = !is_root && s->reader_count > 0 ? round - 1 : round;
    if (s->reader_count > 0 && finished >= 0) {
        const lw_byte_range out = lw_one_block(&s->segments, finished);
        lw_send_to_many(task, s->readers, s->reader_count, s->packed + out.start, out.bytes);
    }
    return finished + 1 < s->segments.count ? LW_MORE : LW_DONE;
}

lw_phase *lw_bcast_multicast(lw_task *task, void *packed, size_t bytes, int root)
{
    return lw_with_kept_directory(
        task, LW_PHASE(task, bcast, step, .packed = packed, .bytes = bytes, .root = root));
}
