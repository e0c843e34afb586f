/* All that an algorithm sees of a group, whichever public struct it came from. */
#ifndef LW_GROUP_VIEW_H
#define LW_GROUP_VIEW_H

#include "group/index.h"
#include "transport/common/envelope.h"

#include <assert.h>
#include <limits.h>
#include <stdint.h>

typedef enum { LW_LEFT, LW_RIGHT } lw_side;

/* The neighbours at *scale* d are 2^d places away. */
enum { LW_MOST_SCALES = 31 };

static_assert(INT_MAX >> LW_MOST_SCALES == 0, "every distance in a group has a scale");

/* A member, and the channel that it receives on. */
typedef struct {
    int address, channel;
} lw_peer;

/* A member's place in a group that is being built, or whose far neighbours are being found. */
typedef struct {
    int size, rank;
    int known;                      /* the scales filled in so far */
    lw_peer far[2][LW_MOST_SCALES]; /* by side and scale */
} lw_place;

/* Which of a group's subgroups a view shows; see hierarchy.h. */
typedef enum __attribute__((packed)) {
    LW_NO_SUBGROUP,
    LW_NODE,
    LW_LANE,
    LW_DOMAIN,
    LW_LANE_OF_DOMAINS
} lw_subgroup_kind;

typedef struct {
    MPI_Comm comm;
    struct lw_endpoint *endpoint; /* NULL on a communicator that is no family's */
    const lw_context *scope; /* NULL, unless the channel means something only together with it */
    int size, rank;
    lw_peer self;
    bool wraps;         /* false in a chain */
    bool shares_memory; /* all members know that they are on one node, which has its segment */
    lw_subgroup_kind subgroup;
    int other_lanes;         /* that carry as much at the same time, over the same links */
    const int *addresses[2]; /* by side and scale */
    const int *channels[2];  /* NULL where all members have the same */
    lw_place *place;         /* stands in for those lists in a bare chain or ring */
    const lw_index *index;   /* NULL where there can be none */
} lw_view;

/* What a link carries when this view sends `bytes` over it. Algorithms are chosen by that. */
static inline size_t lw_load(const lw_view *view, size_t bytes)
{
    return bytes + bytes * (size_t)view->other_lanes;
}

static inline lw_side lw_opposite(lw_side side)
{
    return side == LW_LEFT ? LW_RIGHT : LW_LEFT;
}

static inline int lw_floor_log2(int n)
{
    return 31 - __builtin_clz((unsigned)n);
}

/* How many scales d have 2^d < size. */
static inline int lw_scales(int size)
{
    return size > 1 ? lw_floor_log2(size - 1) + 1 : 0;
}

/* i modulo n, for i in [-n, 2n). */
static inline int lw_wrap(int64_t i, int n)
{
    if (i < 0)
        return (int)(i + n);
    return (int)(i < n ? i : i - n);
}

/* The rank 2^scale places away in a ring. */
static inline int lw_rank_at(int rank, int size, lw_side side, int scale)
{
    const int64_t hop = (int64_t)1 << scale;
    return lw_wrap(side == LW_LEFT ? rank - hop : rank + hop, size);
}

/* How many members stand between the caller and that end. */
static inline int lw_beyond(const lw_view *view, lw_side side)
{
    return side == LW_LEFT ? view->rank : view->size - 1 - view->rank;
}

/* Whether there is a member 2^scale places away, without wrapping. */
static inline bool lw_within(const lw_view *view, lw_side side, int scale)
{
    return lw_beyond(view, side) >> scale > 0;
}

/* How many scales have a neighbour on that side. */
static inline int lw_depth(const lw_view *view, lw_side side)
{
    return lw_scales(view->wraps ? view->size : lw_beyond(view, side) + 1);
}

/* Whether there is a member 2^scale places away. */
static inline bool lw_reaches(const lw_view *view, lw_side side, int scale)
{
    return view->wraps ? (view->size - 1) >> scale > 0 : lw_within(view, side, scale);
}

/* The member 2^scale places away. */
static inline lw_peer lw_neighbour(const lw_view *view, lw_side side, int scale)
{
    if (view->place)
        return view->place->far[side][scale];
    const int *channels = view->channels[side];
    return (lw_peer){view->addresses[side][scale], channels ? channels[scale] : view->self.channel};
}

/* Put the caller at rank in a group of size, knowing just its two neighbours. */
static inline void lw_place_between(lw_place *place, int size, int rank, lw_peer left,
                                    lw_peer right)
{
    place->size = size;
    place->rank = rank;
    place->known = 1;
    place->far[LW_LEFT][0] = left;
    place->far[LW_RIGHT][0] = right;
}

/* Put the caller at rank in an indexed ring of size, all of whose members receive on channel. */
static inline void lw_place_by_index(lw_place *place, int size, int rank, const lw_index *index,
                                     int channel)
{
    place->size = size;
    place->rank = rank;
    place->known = lw_scales(size);
    for (lw_side side = LW_LEFT; side <= LW_RIGHT; side++)
        for (int scale = 0; scale < place->known; scale++)
            place->far[side][scale] =
                (lw_peer){lw_index_address(index, lw_rank_at(rank, size, side, scale)), channel};
}

/* The ring in which the caller, as self, has that place. It travels as `parent` does. */
static inline lw_view lw_view_of(lw_place *place, const lw_view *parent, lw_peer self)
{
    return (lw_view){.comm = parent->comm,
                     .endpoint = parent->endpoint,
                     .scope = self.channel == parent->self.channel ? parent->scope : NULL,
                     .size = place->size,
                     .rank = place->rank,
                     .self = self,
                     .wraps = true,
                     .place = place};
}

#endif
