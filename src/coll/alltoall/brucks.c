/* Alltoall of short blocks by Bruck's algorithm, in radix 2 or 4.
 *
 * A block must travel some offset, and each round moves it by one digit of that. The digits are 0
 * and 1, or -1, 0, 1 and 2, so that every hop is to a neighbour. Throughout, the block with offset
 * j is kept in the slot of rank - j, which is where it belongs on arrival.
 *
 *     radix 4:  offset 7 = -1 + 2 * 4 goes one place left, then eight right
 *
 * Cost: ceil(log2 P) rounds of P / 2 blocks, or ceil(log4 P) rounds of 3P / 4.
 */
#include "coll/alltoall/alltoall.h"

typedef struct {
    lw_phase phase;
    lw_radix radix;
    size_t block;
    char *slots;
    char *outgoing, *arrivals;
} brucks;

/* Copy the blocks that make a piece's hop to or from a message. Returns its size. */
static size_t copy_message(const lw_view *view, const brucks *s, int round, const lw_piece *piece,
                           char *message, bool arrived)
{
    /* Adding the reach of a full window turns the digits into 0, 1, 2 and 3. */
    const int64_t bias = lw_window_reach(s->radix, lw_rounds(view->size, s->radix));
    const int64_t length = lw_window_length(s->radix, round);
    const int64_t digit = piece->hop / length + (s->radix == LW_RADIX_4);
    const int64_t first = -lw_final_reach(view->size, s->radix);
    const int64_t end = first + view->size;
    size_t bytes = 0;
    for (int64_t run = digit * length - bias; run < end; run += length << s->radix) {
        for (int64_t offset = run > first ? run : first; offset < run + length && offset < end;
             offset++) {
            char *slot = s->slots + (size_t)lw_wrap(view->rank - offset, view->size) * s->block;
            memcpy(arrived ? slot : message + bytes, arrived ? message + bytes : slot, s->block);
            bytes += s->block;
        }
    }
    return bytes;
}

static lw_next step(lw_task *task, void *state, int round)
{
    const brucks *s = state;
    const lw_view *view = task->view;
    lw_piece pieces[LW_MOST_PIECES];
    size_t at = 0;
    int n = round > 0 ? lw_pieces(view->size, s->radix, round - 1, pieces) : 0;
    for (const lw_piece *p = pieces; p < pieces + n; p++)
        at += copy_message(view, s, round - 1, p, s->arrivals + at, true);
    if (round == lw_rounds(view->size, s->radix))
        return LW_DONE;

    size_t starts[LW_MOST_PIECES + 1] = {0};
    n = lw_pieces(view->size, s->radix, round, pieces);
    for (int i = 0; i < n; i++) {
        starts[i + 1] =
            starts[i] + copy_message(view, s, round, &pieces[i], s->outgoing + starts[i], false);
        lw_recv_from(task, lw_opposite(pieces[i].side), pieces[i].scale, s->arrivals + starts[i],
                     starts[i + 1] - starts[i]);
    }
    for (int i = 0; i < n; i++)
        lw_send_to(task, pieces[i].side, pieces[i].scale, s->outgoing + starts[i],
                   starts[i + 1] - starts[i]);
    return LW_MORE;
}

/* Move the block for rank + j to the slot of rank - j, through a spare block. */
static void mirror(const lw_view *view, const brucks *s, const char *from)
{
    for (int to = 0; to < view->size; to++) {
        const int other = lw_wrap(2 * (int64_t)view->rank - to, view->size);
        char *slot = s->slots + (size_t)to * s->block;
        const char *source = from + (size_t)other * s->block;
        if (from != s->slots) {
            memcpy(slot, source, s->block);
        } else if (to < other) {
            memcpy(s->outgoing, slot, s->block);
            memcpy(slot, source, s->block);
            memcpy(s->slots + (size_t)other * s->block, s->outgoing, s->block);
        }
    }
}

lw_phase *lw_alltoall_brucks(lw_task *task, const lw_layout *send, const lw_layout *recv,
                             lw_radix radix)
{
    const int size = task->view->size;
    const lw_data in = {send->buf, send->count * size, send->type};
    const lw_data out = {recv->buf, recv->count * size, recv->type};
    const size_t block = (size_t)send->count * send->type.size;
    const size_t moving = (size_t)(radix == LW_RADIX_2 ? size / 2 : size - 1) * block;
    char *packed = lw_packed_copy(task, &in);
    brucks *s =
        LW_PHASE(task, brucks, step, .radix = radix, .block = block,
                 .slots = out.type.dense || in.type.dense ? lw_packed_room(task, &out) : packed,
                 .outgoing = lw_alloc(task, moving), .arrivals = lw_alloc(task, moving));
    if (!s)
        return NULL;
    mirror(task->view, s, packed);
    return lw_then_unpack(task, &s->phase, &out, s->slots);
}
