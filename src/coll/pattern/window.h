/* The rounds in which a member's window grows from itself to n members in a row.
 *
 * In radix 2, Bruck's pattern, a window of length L is joined by that of the member at +L. In
 * radix 4 it is joined by those at +L, -L and +2L, all of them neighbours, in half the rounds. The
 * last round takes only what is missing.
 *
 *     n = 13, radix 4:  [0]  ->  [-1, 2]  ->  [3, 6] from +4, [-5, -2] from -4, [7] from +8
 */
#ifndef LW_COLL_PATTERN_WINDOW_H
#define LW_COLL_PATTERN_WINDOW_H

#include "group/view.h"

/* The values are the scales that a round climbs. */
typedef enum { LW_RADIX_2 = 1, LW_RADIX_4 = 2 } lw_radix;

/* What a round adds to the window from one neighbour. Offsets are from the member itself. */
typedef struct {
    lw_side side;
    int scale;
    int hop; /* the neighbour's offset */
    int first, count;
} lw_piece;

enum { LW_MOST_PIECES = 3 };

static inline int lw_rounds(int n, lw_radix radix)
{
    return (lw_scales(n) + (int)radix - 1) >> (radix - 1);
}

/* The window before a round: its length, and how far it reaches to the left. */
static inline int64_t lw_window_length(lw_radix radix, int round)
{
    return (int64_t)1 << (int)radix * round;
}

static inline int lw_window_reach(lw_radix radix, int round)
{
    return radix == LW_RADIX_4 ? (int)(lw_window_length(radix, round) / 3) : 0;
}

/* Returns how many pieces the round has. */
static inline int lw_pieces(int n, lw_radix radix, int round, lw_piece pieces[LW_MOST_PIECES])
{
    const int scale = (int)radix * round;
    const int length = 1 << scale;
    const int reach = lw_window_reach(radix, round);
    int missing = n - length;
    pieces[0] =
        (lw_piece){LW_RIGHT, scale, length, length - reach, missing < length ? missing : length};
    missing -= length;
    if (radix == LW_RADIX_2 || missing <= 0)
        return 1;
    const int left = missing < length ? missing : length;
    pieces[1] = (lw_piece){LW_LEFT, scale, -length, -reach - left, left};
    missing -= length;
    if (missing <= 0)
        return 2;
    pieces[2] = (lw_piece){LW_RIGHT, scale + 1, 2 * length, 2 * length - reach,
                           missing < length ? missing : length};
    return 3;
}

/* How far the final window reaches to the left. */
static inline int lw_final_reach(int n, lw_radix radix)
{
    lw_piece pieces[LW_MOST_PIECES];
    const int last = lw_rounds(n, radix) - 1;
    if (last < 0)
        return 0;
    return lw_pieces(n, radix, last, pieces) > 1 ? -pieces[1].first : lw_window_reach(radix, last);
}

/* The members that a window runs over: those a multiple of 2^shift places away, each with a block.
 * The caller's is `own`, and the next to the right has the next block. */
typedef struct {
    int own;
    int shift;
    lw_radix radix;
} lw_line;

#endif
