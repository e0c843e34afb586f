/* Scan from neighbour to neighbour: receive the prefix, fold, pass it on.
 *
 * A long vector goes in segments, as a pipeline. In round t the member at place p sends segment
 * t - p, and receives the next meanwhile. All members count rounds alike, idle ones too, so the
 * two vectors of a double exscan never wait for each other.
 *
 * Cost: P - 2 + k rounds for k segments; the vector sent and folded once.
 */
#include "coll/scan/scan.h"

typedef struct {
    lw_phase phase;
    lw_reduce_args vector;
    size_t segment;
    int64_t segments;
    char *arrivals[2]; /* NULL if segments can arrive in the result */
    char *outgoing;    /* of an exclusive scan */
} scan;

size_t lw_scan_segment(int size, size_t bytes)
{
    /* (P - 2 + bytes / segment) * (latency + segment) is least where (P - 2) * segment^2 is this.
     */
    const double product = (double)bytes * (double)lw_limit(LW_LATENCY);
    size_t segment = lw_limit(LW_SEGMENT);
    while (segment < bytes && 2.0 * (size - 2) * (double)segment * (double)segment < product)
        segment *= 2;
    return segment < bytes ? segment : bytes;
}

static size_t length(const scan *s, int64_t k)
{
    return k + 1 < s->segments ? s->segment : s->vector.bytes - (size_t)k * s->segment;
}

static char *landing(const scan *s, int64_t k)
{
    return s->arrivals[0] ? s->arrivals[k % 2] : s->vector.out + (size_t)k * s->segment;
}

static void pass_on(lw_task *task, const scan *s, int64_t k)
{
    const lw_reduce_args *vector = &s->vector;
    const lw_side onward = lw_opposite(vector->from);
    const bool receives = lw_within(task->view, vector->from, 0);
    const bool sends = lw_within(task->view, onward, 0);
    const size_t at = (size_t)k * s->segment;
    const size_t bytes = length(s, k);
    const char *prefix = vector->in + at;
    if (receives && (vector->inclusive || sends)) {
        char *folded = vector->inclusive ? vector->out + at : s->outgoing;
        lw_combine(task, vector->fold, folded, landing(s, k), prefix, bytes);
        prefix = folded;
    }
    if (sends)
        lw_send_to(task, onward, 0, prefix, bytes);
    if (vector->out)
        lw_copy_bytes(vector->out + at, vector->inclusive ? prefix : landing(s, k), bytes);
}

static lw_next step(lw_task *task, void *state, int turn)
{
    const scan *s = state;
    const int place = lw_beyond(task->view, s->vector.from);
    const int64_t k = (int64_t)turn - place;
    if (place > 0 && k + 1 >= 0 && k + 1 < s->segments)
        lw_recv_from(task, s->vector.from, 0, landing(s, k + 1), length(s, k + 1));
    if (k >= 0)
        pass_on(task, s, k);
    return k + 1 < s->segments ? LW_MORE : LW_DONE;
}

lw_phase *lw_scan_linear(lw_task *task, const lw_reduce_args *vector)
{
    const size_t unit = vector->fold->type.size;
    const size_t load = lw_scan_segment(task->view->size, lw_load(task->view, vector->bytes));
    const size_t segment = ((load - 1) / lw_load(task->view, unit) + 1) * unit;
    const int64_t segments = (int64_t)((vector->bytes + segment - 1) / segment);
    const bool in_place = vector->out == vector->in;
    const bool relays =
        !vector->inclusive && vector->out && lw_within(task->view, lw_opposite(vector->from), 0);
    return LW_PHASE(task, scan, step, .vector = *vector, .segment = segment, .segments = segments,
                    .arrivals = {in_place ? lw_alloc(task, segment) : NULL,
                                 in_place && segments > 1 ? lw_alloc(task, segment) : NULL},
                    .outgoing = lw_alloc(task, relays ? segment : 0));
}
