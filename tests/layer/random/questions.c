/* The calls that are local: groups, comparisons, attributes, names, info and packing. */
#include <stdlib.h>

#include "data.h"

static void members(Player *p)
{
    MPI_Group group, world;
    MPI_Comm_group(p->comm, &group);
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    for (int i = 0; i < p->size; i++) {
        int in_world = -1;
        MPI_Group_translate_ranks(group, 1, &i, world, &in_world);
        note(p, "rank %d is %d in the world", i, in_world);
    }
    MPI_Group_free(&world);
    MPI_Group_free(&group);
}

static void kind(Player *p)
{
    int likeness = -1, inter = -1;
    const int topology = topology_of(p->comm);
    MPI_Comm_compare(p->comm, MPI_COMM_WORLD, &likeness);
    MPI_Comm_test_inter(p->comm, &inter);
    /* MPICH 5.0 finds the first ranks of the world congruent with all of it. */
    if (!is_light(p->comm) && p->size != size)
        likeness = MPI_UNEQUAL;
    note(p, "congruent %d, similar %d, unequal %d, inter %d", likeness == MPI_CONGRUENT,
         likeness == MPI_SIMILAR, likeness == MPI_UNEQUAL, inter);
    note(p, "grid %d, graph %d, distributed graph %d", topology == MPI_CART, topology == MPI_GRAPH,
         topology == MPI_DIST_GRAPH);
}

static int note_deletion(MPI_Comm comm, int key, void *value, void *player)
{
    (void)key;
    note(player, "deleted \"%s\" on rank %d", (const char *)value, rank_in(comm));
    return MPI_SUCCESS;
}

static void attribute(Player *p)
{
    int key = MPI_KEYVAL_INVALID, found = false;
    char first[] = "first", second[] = "second", *value = NULL;
    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, note_deletion, &key, p);
    MPI_Comm_set_attr(p->comm, key, first);
    MPI_Comm_set_attr(p->comm, key, second);
    MPI_Comm_get_attr(p->comm, key, &value, &found);
    note(p, "found \"%s\"", found ? value : "");
    MPI_Comm_delete_attr(p->comm, key);
    MPI_Comm_free_keyval(&key);
}

static void name(Player *p)
{
    char text[MPI_MAX_OBJECT_NAME];
    int length = -1;
    snprintf(text, sizeof text, "number %d", pick(p, 1000));
    MPI_Comm_set_name(p->comm, text);
    text[0] = '\0';
    MPI_Comm_get_name(p->comm, text, &length);
    note(p, "the name \"%s\" has %d letters", text, length);
}

static void pack(Player *p)
{
    const int units = pick_units(p);
    Buffer from = new_buffer(p, pick_layout(p), 1, units);
    Buffer to = new_buffer(p, pick_layout(p), 1, units);
    Count room = 0, written = 0, read = 0;
    SIZED(MPI_Pack_size)(from.count, from.type, p->comm, &room);
    void *packed = malloc((size_t)room + 1);
    SIZED(MPI_Pack)(from.data, from.count, from.type, packed, room, &written, p->comm);
    SIZED(MPI_Unpack)(packed, written, &read, to.data, to.count, to.type, p->comm);
    expect_eq(read, written);
    free(packed);
    note_and_free(p, &from);
    note_and_free(p, &to);
}

const Step question_steps[] = {STEP(members), STEP(kind), STEP(attribute),
                               STEP(name),    STEP(pack), {0}};
