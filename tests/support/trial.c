#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "oracle.h"

enum { GUARD = 64, ALIGNMENT = 16, MOST_GAP = 2 };

/* A buffer argument and its blocks. */
typedef struct {
    bool passed; /* otherwise it is ignored here, or lies within another */
    int blocks;
    Packed packed;
    const Layout *layouts[MAX_RANKS];
    MPI_Aint origin;             /* in the arena */
    MPI_Aint offsets[MAX_RANKS]; /* from the origin */
    int counts[MAX_RANKS], displs[MAX_RANKS];
    MPI_Count counts_c[MAX_RANKS];
    MPI_Aint displs_c[MAX_RANKS];
    MPI_Datatype types[MAX_RANKS];
} Buffer;

/* A double exscan has two, and the other collectives one. */
typedef struct {
    Buffer input, output;
    bool in_place;
    bool has_result;
} Stream;

struct Trial {
    Case c;
    const Shape *shape;
    int root;
    uint64_t shared, own; /* seeds: of all members, and of this one */
    int n_layouts, n_streams;
    Layout layouts[WORD_KINDS], packed;
    Stream streams[2];
    bool one_input; /* both streams send the same buffer */
    size_t bytes;
    unsigned char *arena, *before, *after;
    MPI_Aint bottom; /* the address that the datatypes hold, or 0 */
    lwgrp_request request;
    char description[256];
};

Case draw_case(Collective collective, uint64_t seed)
{
    static const int limits[] = {2, 4, 8, 8, 40, 40, 300};
    Case c = {.collective = collective};
    c.kind = (Kind)draw(&seed, KINDS);
    c.count = draw(&seed, limits[draw(&seed, LENGTH(limits))]) + (draw(&seed, 8) > 0);
    c.commutes = draw(&seed, 2);
    c.in_place = draw(&seed, 2);
    c.mixed = draw(&seed, 4) == 0;
    c.absolute = draw(&seed, 8) == 0;
    c.seed = seed;
    return c;
}

/* How many packed items go from one rank to another. */
static int amount(const Trial *t, int from, int to)
{
    const Collective collective = t->c.collective;
    if (!has(collective, VARIES))
        return t->c.count;
    const int a = has(collective, BY_SENDER) ? from : -1;
    const int b = has(collective, BY_RECEIVER) ? to : -1;
    const bool swap = t->c.in_place && a > b;
    uint64_t seed = mix(mix(t->c.seed, swap ? b : a), swap ? a : b);
    return draw(&seed, 4) == 0 ? 0 : draw(&seed, 2 * t->c.count + 1);
}

static void make_layouts(Trial *t)
{
    const Case *c = &t->c;
    const bool own_types = c->collective == ALLTOALLW;
    const int block = (has(c->collective, VARIES) ? 2 : 1) * c->count * (c->mixed ? 6 : 1);
    const bool many = has(c->collective, SENDS_EACH | GETS_EACH) && !own_types;
    const int items = many ? (block + MOST_GAP) * t->shape->size : block;
    const int first = draw(&t->own, WORD_KINDS);
    t->n_layouts = c->mixed && own_types ? WORD_KINDS : 1;
    for (int i = 0; i < t->n_layouts; i++)
        t->layouts[i] =
            make_layout(c->mixed ? (Kind)((first + i) % WORD_KINDS) : c->kind, items, c->commutes);
    t->packed = packed_layout(c->mixed ? MAX_ITEM : t->layouts[0].size, t->layouts[0].fold);
}

/* Widen [*low, *high) to hold a block. */
static void cover(const Layout *l, MPI_Aint offset, int items, MPI_Aint *low, MPI_Aint *high)
{
    const MPI_Aint reach = (items - 1) * l->extent;
    for (int i = 0; i < MAX_PIECES && items > 0; i++) {
        const MPI_Aint from = offset + l->pieces[i].at + (reach < 0 ? reach : 0);
        const MPI_Aint to =
            offset + l->pieces[i].at + (MPI_Aint)l->pieces[i].bytes + (reach > 0 ? reach : 0);
        *low = from < *low ? from : *low;
        *high = to > *high ? to : *high;
    }
}

static MPI_Aint aligned(MPI_Aint bytes)
{
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* Blocks lie end to end in rank order, or where the call allows it, with gaps in any order. */
static void place_blocks(Trial *t, Buffer *b)
{
    const bool displaced =
        b->blocks > 1 && has(t->c.collective, VARIES) && !has(t->c.collective, FOLDS);
    const bool scattered = displaced && draw(&t->own, 4) > 0;
    const bool in_bytes = displaced && t->c.collective == ALLTOALLW;
    int order[MAX_RANKS];
    shuffle(t->own, b->blocks, order);
    MPI_Aint next = scattered ? ALIGNMENT * (draw(&t->own, 3) - 1L) : 0;
    for (int i = 0; i < b->blocks; i++) {
        const int j = scattered ? order[i] : i;
        MPI_Aint low = 0;
        MPI_Aint high = in_bytes ? 0 : b->counts[j];
        if (in_bytes)
            cover(b->layouts[j], 0, b->counts[j], &low, &high);
        b->displs_c[j] = next + aligned(-low);
        b->displs[j] = (int)b->displs_c[j];
        b->offsets[j] = b->displs_c[j] * (in_bytes ? 1 : b->layouts[j]->extent);
        next = b->displs_c[j] +
               (in_bytes ? aligned(high) : high + (scattered ? draw(&t->own, MOST_GAP + 1) : 0));
    }
}

static void plan_buffer(Trial *t, Buffer *b, bool sends)
{
    const int me = t->shape->rank;
    const bool each = has(t->c.collective, sends ? SENDS_EACH : GETS_EACH);
    b->passed = !has(t->c.collective, sends ? FROM_ROOT : TO_ROOT) || me == t->root;
    b->blocks = each ? t->shape->size : 1;
    int total = 0;
    for (int j = 0; j < b->blocks; j++) {
        const int other = each ? j : me;
        const int items = sends ? amount(t, me, other) : amount(t, other, me);
        b->packed.counts[j] = items;
        b->packed.displs[j] = total;
        total += items;
        b->layouts[j] = &t->layouts[draw(&t->own, t->n_layouts)];
        b->counts[j] = t->c.mixed ? items * (int)(MAX_ITEM / b->layouts[j]->size) : items;
        b->counts_c[j] = b->counts[j];
    }
    b->packed.data = allocate((size_t)total, t->packed.size);
    place_blocks(t, b);

    fill_randomly(t->own, b->packed.data, (size_t)total * t->packed.size);
    for (int i = 0; i < total; i++)
        t->packed.fold->tame(b->packed.data + (size_t)i * t->packed.size, t->packed.size);
}

static void plan_stream(Trial *t, int index)
{
    const Collective collective = t->c.collective;
    const bool at_root = t->shape->rank == t->root;
    Stream *s = &t->streams[index];
    plan_buffer(t, &s->input, true);
    plan_buffer(t, &s->output, false);
    s->in_place =
        collective == BCAST ? at_root : t->c.in_place && (at_root || !has(collective, ROOTED));
    if (collective == DOUBLE_EXSCAN && draw(&t->shared, 4) == 0)
        s->in_place = false;

    const int first = index == 0 ? 0 : t->shape->size - 1;
    const bool exclusive = collective == EXSCAN || collective == DOUBLE_EXSCAN;
    s->has_result =
        collective != BARRIER && s->output.passed && !(exclusive && t->shape->rank == first);
    if (s->in_place && has(collective, SENDS_EACH) && !has(collective, GETS_EACH)) {
        s->output.passed = false;
        s->has_result = has(collective, FOLDS);
    } else if (s->in_place || (index == 1 && t->one_input)) {
        s->input.passed = false;
    }
}

/* Give each buffer that is passed a stretch of the arena, between guards. */
static void plan_arena(Trial *t)
{
    const int n = 2 * t->n_streams;
    MPI_Aint end = GUARD;
    for (int i = 0, first = draw(&t->own, n); i < n; i++) {
        Stream *s = &t->streams[(first + i) % n / 2];
        Buffer *b = (first + i) % 2 ? &s->output : &s->input;
        MPI_Aint low = 0;
        MPI_Aint high = 0;
        for (int j = 0; j < b->blocks && b->passed; j++)
            cover(b->layouts[j], b->offsets[j], b->counts[j], &low, &high);
        b->origin = end + aligned(-low);
        end = b->origin + aligned(high) + GUARD;
        if (b->passed && !t->bottom)
            t->bottom = b->origin;
    }
    t->bytes = (size_t)end;
    t->arena = allocate(t->bytes, 1);
    t->before = allocate(t->bytes, 1);
    t->after = allocate(t->bytes, 1);
}

/* In place, one buffer lies within the other. */
static void overlay(Trial *t, int index)
{
    Stream *s = &t->streams[index];
    const Buffer *host = &t->streams[t->n_streams - 1 - index].output;
    if (!s->output.passed) {
        s->output.origin = s->input.origin;
    } else if (s->input.blocks == host->blocks) {
        const Packed packed = s->input.packed;
        s->input = *host;
        s->input.packed = packed;
        s->input.passed = false;
    } else {
        s->input.origin = host->origin + host->offsets[t->shape->rank];
    }
}

static void write_blocks(const Trial *t, const Buffer *b, unsigned char *image)
{
    for (int j = 0; j < b->blocks; j++)
        unpack(b->layouts[j], b->packed.data + (size_t)b->packed.displs[j] * t->packed.size,
               b->counts[j], offset_by(image, b->origin + b->offsets[j] - t->bottom));
}

static void commit_types(Trial *t)
{
    t->bottom = t->c.absolute ? (MPI_Aint)t->arena + t->bottom : 0;
    for (int i = 0; i < t->n_layouts; i++) {
        if (t->c.absolute)
            make_absolute(&t->layouts[i], t->bottom);
        commit_layout(&t->layouts[i]);
    }
    commit_layout(&t->packed);
}

static void draw_images(Trial *t)
{
    fill_randomly(mix(t->own, 1), t->before, t->bytes);
    for (int i = 0; i < t->n_streams; i++) {
        Stream *s = &t->streams[i];
        if (s->in_place)
            overlay(t, i);
        if (s->input.passed || s->in_place)
            write_blocks(t, &s->input, t->before);
    }
    memcpy(t->after, t->before, t->bytes);
    for (int i = 0; i < t->n_streams; i++) {
        Stream *s = &t->streams[i];
        const Buffer *input = t->one_input ? &t->streams[0].input : &s->input;
        ask_mpi(t->c.collective, &input->packed, &s->output.packed, &t->packed, t->root,
                i == 0 ? t->shape->twin : t->shape->mirror);
        if (s->has_result)
            write_blocks(t, &s->output, t->after);
    }
}

Trial *make_trial(const Case *c, const Shape *shape)
{
    Trial *t = allocate(1, sizeof *t);
    t->c = *c;
    t->c.mixed = c->mixed && !has(c->collective, FOLDS);
    t->shape = shape;
    t->shared = c->seed;
    t->own = mix(c->seed, shape->rank);
    t->root = draw(&t->shared, shape->size);
    t->n_streams = c->collective == DOUBLE_EXSCAN ? 2 : 1;
    t->one_input = t->n_streams == 2 && !c->in_place && draw(&t->shared, 2);
    snprintf(t->description, sizeof t->description,
             "%s of %d %s%s%s%s, root %d, as rank %d of %d in \"%s\"", name_of(c->collective),
             c->count, t->c.mixed ? "mixed" : kind_name(c->kind), c->commutes ? "" : ", ordered",
             c->in_place ? ", in place" : "", c->absolute ? ", from MPI_BOTTOM" : "", t->root,
             shape->rank, shape->size, shape->recipe);

    make_layouts(t);
    for (int i = 0; i < t->n_streams; i++)
        plan_stream(t, i);
    plan_arena(t);
    commit_types(t);
    draw_images(t);
    return t;
}

void free_types(Trial *t)
{
    for (int i = 0; i < t->n_layouts; i++)
        free_layout(&t->layouts[i]);
}

void free_trial(Trial *t)
{
    free_types(t);
    free_layout(&t->packed);
    for (int i = 0; i < t->n_streams; i++) {
        free(t->streams[i].input.packed.data);
        free(t->streams[i].output.packed.data);
    }
    free(t->arena);
    free(t->before);
    free(t->after);
    free(t);
}

const char *describe(const Trial *t)
{
    return t->description;
}

size_t buffer_bytes(const Trial *t)
{
    return t->bytes;
}

bool suits(const Trial *t, const Entry *entry)
{
    return entry->collective == t->c.collective &&
           (entry->style != NONBLOCKING || t->shape->private) &&
           (entry->style != COMMUTATIVE || t->packed.fold->commutes);
}

static void *ignored(Trial *t)
{
    static _Thread_local void *unreadable;
    if (!unreadable)
        unreadable = mmap(NULL, 1 << 16, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return draw(&t->own, 2) ? unreadable : NULL;
}

static void *pointer_to(Trial *t, const Buffer *b)
{
    const int last = b->blocks - 1;
    const bool empty = b->packed.displs[last] + b->packed.counts[last] == 0;
    if (!b->passed || (empty && draw(&t->own, 2)))
        return ignored(t);
    return offset_by(t->arena, b->origin - t->bottom);
}

static Arrays arrays_of(Trial *t, Buffer *b, bool read)
{
    const void *none = ignored(t);
    if (!read)
        return (Arrays){none, none, none, none, none};
    for (int j = 0; j < b->blocks; j++)
        b->types[j] = b->layouts[j]->type;
    return (Arrays){b->counts, b->displs, b->counts_c, b->displs_c, b->types};
}

static void choose_buffers(Trial *t, const Stream *s, const void **send, void **recv)
{
    const bool second = s != t->streams;
    if (!s->in_place || s->output.passed) {
        *send = s->in_place
                    ? MPI_IN_PLACE
                    : pointer_to(t, second && t->one_input ? &t->streams[0].input : &s->input);
        *recv = pointer_to(t, &s->output);
    } else if (has(t->c.collective, FOLDS)) {
        *send = MPI_IN_PLACE;
        *recv = pointer_to(t, &s->input);
    } else {
        *send = pointer_to(t, &s->input);
        *recv = MPI_IN_PLACE;
    }
}

Arguments arm(Trial *t)
{
    const Collective collective = t->c.collective;
    Stream *s = t->streams;
    Arguments a = arguments_on(t->shape, &t->request);
    a.type = t->layouts[0].type;
    a.op = t->layouts[0].op;
    a.root = t->root;
    a.count = (has(collective, SENDS_EACH) ? &s->output : &s->input)->counts[0];
    if (s->in_place && has(collective, VARIES))
        a.count = -1;
    a.out = arrays_of(t, &s->input, s->input.passed);
    a.in = arrays_of(t, &s->output, s->output.passed);
    choose_buffers(t, s, &a.send, &a.recv);
    if (t->n_streams == 2)
        choose_buffers(t, s + 1, &a.send2, &a.recv2);
    memcpy(t->arena, t->before, t->bytes);
    return a;
}

void expect_result(const Trial *t)
{
    if (memcmp(t->arena, t->after, t->bytes) == 0)
        return;
    size_t at = 0;
    while (t->arena[at] == t->after[at])
        at++;
    ck_abort_msg("%s: byte %zu is %#x, not %#x, and was %#x; send is at %ld and recv at %ld",
                 t->description, at, t->arena[at], t->after[at], t->before[at],
                 (long)t->streams[0].input.origin, (long)t->streams[0].output.origin);
}

const char *tiny_thresholds(uint64_t seed)
{
    static const char *const settings[] = {
        "bcast.short=8",     "bcast.long=64", "reduce.short=8",  "reduce.long=64",
        "allreduce.long=32", "gathered=64",   "gather.long=32",  "alltoall.long=32",
        "direct.long=16",    "window=2",      "latency=1",       "rotate=0",
        "segment=20",        "slab=400",      "scatter.long=32", "shared.eager=300",
        "levels.long=16",    "lanes.long=32", "relayed=24",      "multicast=1",
    };
    static char text[448];
    text[0] = '\0';
    for (int i = 0, used = 0; i < LENGTH(settings); i++)
        if (draw(&seed, 3) > 0)
            used += snprintf(text + used, sizeof text - (size_t)used, ",%s", settings[i]);
    return text;
}

static void run_once(Trial *t, const Entry *entry, const char *algorithm, bool tiny,
                     const char *replay)
{
    const char *call = name_of(entry->collective);
    t->shared = mix(t->shared, 0);
    const char *thresholds = tiny ? tiny_thresholds(t->shared) : "";
    trying("%s with %s=%s%s: %s%s", entry->name, call, algorithm, thresholds, t->description,
           replay);
    tune("%s=%s%s", call, algorithm, thresholds);
    const Arguments a = arm(t);
    OK(call_and_wait(entry, &a));
    expect_result(t);
}

void run_every_way(Trial *t, bool tiny, const char *replay)
{
    const Entry *choosers[8];
    int n = 0;
    for (const Entry *entry = entries; entry->name; entry++) {
        if (!suits(t, entry))
            continue;
        run_once(t, entry, "auto", tiny, replay);
        if (entry->style < NAMED)
            choosers[n++] = entry;
    }
    const char *algorithm = NULL;
    for (int i = 0; (algorithm = algorithm_of(name_of(t->c.collective), i)); i++)
        run_once(t, choosers[draw(&t->shared, n)], algorithm, tiny, replay);
}
