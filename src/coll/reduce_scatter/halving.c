/* Reduce-scatter by halving, for commutative operations and any P.
 *
 * It is Bruck's allgather run backwards (Traff, arXiv 2410.14234). Blocks are numbered from the
 * member's own. Each round hands the far part of what is left to the member that many places away.
 *
 *     P = 6:  send [4,6) to +4,  [2,4) to +2,  [1,2) to +1,  keep block 0
 *
 * In radix 4 a round hands on three parts of four.
 *
 * Cost: ceil(log2 P) or ceil(log4 P) rounds; P - 1 blocks sent and folded.
 */
#include "base/settings.h"
#include "coll/reduce_scatter/reduce_scatter.h"

typedef struct {
    lw_phase phase;
    lw_block_buffer in;
    lw_block_buffer partial; /* covers what is left after the first round; may be `in` */
    lw_line line;
    const lw_fold *fold;
    char *arrivals;
    char *result;
} halving;

/* In the first round, the first piece can arrive where its partial results will be. */
static bool lands_in_place(const halving *s, int round, int piece)
{
    return piece == 0 && s->partial.base != s->in.base &&
           round == lw_rounds(s->in.blocks.count, s->line.radix) - 1;
}

typedef enum { MEASURE, RECEIVE, FOLD } action;

/* Go through what arrives in a round. Returns the bytes of `arrivals` that it takes. */
static size_t visit(lw_task *task, const halving *s, int round, action act)
{
    lw_piece pieces[LW_MOST_PIECES];
    const int n = lw_pieces(s->in.blocks.count, s->line.radix, round, pieces);
    size_t used = 0;
    for (int i = 0; i < n; i++) {
        const lw_piece *p = &pieces[i];
        const bool in_place = lands_in_place(s, round, i);
        lw_span spans[2];
        const int parts = lw_spans(&s->in.blocks, s->in.cut,
                                   (int64_t)s->line.own + p->first - p->hop, p->count, spans);
        for (const lw_span *span = spans; span < spans + parts; span++) {
            char *partial = lw_block_at(&s->partial, span->first);
            if (act == RECEIVE)
                lw_recv_from(task, lw_opposite(p->side), p->scale + s->line.shift,
                             in_place ? partial : s->arrivals + used, span->bytes);
            else if (act == FOLD)
                lw_combine(task, s->fold, partial,
                           in_place ? lw_block_at(&s->in, span->first) : s->arrivals + used,
                           partial, span->bytes);
            used += in_place ? 0 : span->bytes;
        }
    }
    return used;
}

static void post_round(lw_task *task, const halving *s, int round, bool first)
{
    const int64_t own = s->line.own;
    lw_piece pieces[LW_MOST_PIECES];
    const int n = lw_pieces(s->in.blocks.count, s->line.radix, round, pieces);
    visit(task, s, round, RECEIVE);
    for (const lw_piece *p = pieces; p < pieces + n; p++)
        lw_send_blocks(task, p->side, p->scale + s->line.shift, first ? &s->in : &s->partial,
                       own + p->first, p->count);
    /* What the first piece does not cover starts from the caller's own operands. */
    if (first)
        lw_copy_blocks(&s->partial, &s->in, own + pieces[0].first - pieces[0].hop + pieces[0].count,
                       pieces[0].hop - pieces[0].count);
}

static lw_next step(lw_task *task, void *state, int turn)
{
    const halving *s = state;
    const int round = lw_rounds(s->in.blocks.count, s->line.radix) - 1 - turn;
    if (turn > 0)
        visit(task, s, round + 1, FOLD);
    if (round >= 0) {
        post_round(task, s, round, turn == 0);
        return LW_MORE;
    }
    lw_copy_bytes(s->result, lw_block_at(&s->partial, s->line.own),
                  lw_run_bytes(&s->in.blocks, s->line.own, 1));
    return LW_DONE;
}

static lw_phase *start(lw_task *task, halving *s)
{
    if (lw_failed(task))
        return NULL;
    size_t most = 0;
    for (int round = 0; round < lw_rounds(s->in.blocks.count, s->line.radix); round++) {
        const size_t bytes = visit(task, s, round, MEASURE);
        most = bytes > most ? bytes : most;
    }
    s->phase = (lw_phase){.step = step, .view = task->view};
    s->arrivals = lw_alloc(task, most);
    return lw_keep(task, s, sizeof *s);
}

lw_phase *lw_reduce_scatter_along(lw_task *task, const lw_block_buffer *buffer, lw_line line,
                                  const lw_fold *fold)
{
    return start(task, &(halving){.in = *buffer,
                                  .partial = *buffer,
                                  .line = line,
                                  .fold = fold,
                                  .result = lw_block_at(buffer, line.own)});
}

lw_phase *lw_reduce_scatter_halving(lw_task *task, const lw_reduce_scatter_args *args,
                                    lw_radix radix)
{
    const lw_blocks *blocks = &args->blocks;
    const int rank = task->view->rank;
    const int last = lw_rounds(blocks->count, radix) - 1;
    halving s = {.in = lw_whole_buffer(blocks, args->in),
                 .line = {rank, 0, radix},
                 .fold = args->fold,
                 .result = args->result};
    if (last > 0 && blocks->total <= lw_limit(LW_ROTATE)) {
        s.partial = lw_new_buffer(task, blocks, rank - lw_final_reach(blocks->count, radix),
                                  blocks->count, false);
        if (s.partial.base)
            lw_copy_blocks(&s.partial, &s.in, s.partial.origin, blocks->count);
        s.in = s.partial;
    } else if (args->whole) {
        s.partial = lw_whole_buffer(blocks, args->whole);
    } else if (last <= 0) {
        const bool direct = args->result && args->result != args->in;
        s.partial = direct ? (lw_block_buffer){*blocks, args->result, rank, true}
                           : lw_new_buffer(task, blocks, rank, 1, true);
    } else {
        s.partial = lw_new_buffer(task, blocks, rank - lw_window_reach(radix, last),
                                  (int)lw_window_length(radix, last), true);
    }
    return start(task, &s);
}
