/* The sparse exchange. A short parcel is routed to its receiver. For a long one, only a note is:
 * that tells the receiver what will come from where, and the answer tells the sender where to send.
 *
 * Cost: that of the routing, and then one message for each long parcel.
 */
#include "base/settings.h"
#include "comm/comm.h"
#include "p2p/parcels.h"
#include "p2p/route.h"
#include "p2p/straight.h"
#include "sched/packing.h"

#include <stdio.h>

typedef struct {
    uint64_t bytes;
    lw_peer sender;
    int64_t place; /* in the sender's array */
} note;

/* A parcel that has come, or whose note has. */
typedef struct {
    int sender;
    size_t bytes;
    const lw_item *item;
} arrival;

typedef struct {
    lw_phase phase;
    int n;
    const lwgrp_parcel *send;
    lw_type type;
    MPI_Aint lb;
    int *n_received;
    lwgrp_parcel **received;

    lw_items items;
    lw_connections *answers;
    int count;
    lwgrp_parcel *parcels;
    size_t notes_sent, listed;
    lw_straight_message *messages; /* of the long parcels, in and out */
    arrival misfit; /* a parcel that is no whole number of elements, unless its bytes are 0 */
} exchange;

static lw_data data_of(const lwgrp_parcel *parcel, const lw_type *type)
{
    return (lw_data){parcel->data, parcel->count, *type};
}

static bool is_long(const lw_data *data)
{
    return lw_bytes(data) >= lw_limit(LW_SPARSE_LONG);
}

static note note_in(const lw_item *item)
{
    note n;
    memcpy(&n, lw_contents(item), sizeof n);
    return n;
}

static void make_items(lw_task *task, exchange *s)
{
    size_t bytes = 0;
    for (int i = 0; i < s->n; i++) {
        const lw_data data = data_of(&s->send[i], &s->type);
        bytes += lw_item_size(is_long(&data) ? sizeof(note) : lw_bytes(&data));
    }
    lw_reserve_items(task, &s->items, bytes);
    for (int i = 0; i < s->n && !lw_failed(task); i++) {
        const int rank = s->send[i].rank;
        const lw_data data = data_of(&s->send[i], &s->type);
        if (is_long(&data)) {
            lw_item *item = lw_add_item(task->view, &s->items, rank, sizeof(note));
            memcpy(lw_contents(item), &(note){lw_bytes(&data), task->view->self, i}, sizeof(note));
            item->is_note = true;
            item->asks = !lw_find_peer(task->view, task->group, rank, &(lw_peer){0});
        } else {
            const lw_item *item = lw_add_item(task->view, &s->items, rank, lw_bytes(&data));
            if (item->bytes > 0)
                lw_pack(task, lw_contents(item), &data);
        }
    }
}

static int by_sender(const void *left, const void *right)
{
    const arrival *a = left;
    const arrival *b = right;
    if (a->sender != b->sender)
        return a->sender < b->sender ? -1 : 1;
    return (a->item > b->item) - (a->item < b->item);
}

/* Sets the count. NULL if that is 0, or after an error. */
static const arrival *sort_arrivals(lw_task *task, exchange *s)
{
    size_t count = 0;
    for (const lw_item *item = NULL; (item = lw_next_item(&s->items, item));)
        count++;
    if (count > INT_MAX)
        lw_record(&task->error, MPI_ERR_COUNT, "%zu parcels came, more than an int can count",
                  count);
    arrival *arrivals = count > 0 ? lw_alloc(task, count * sizeof *arrivals) : NULL;
    if (!arrivals)
        return NULL;
    for (const lw_item *item = NULL; (item = lw_next_item(&s->items, item));)
        arrivals[s->count++] = (arrival){lw_sender_of(task->view, item),
                                         item->is_note ? note_in(item).bytes : item->bytes, item};
    qsort(arrivals, count, sizeof *arrivals, by_sender);
    return arrivals;
}

/* The type to receive in. If a parcel does not fit the caller's, all are taken as bytes and then
 * dropped, so that their senders finish. */
static lw_type fitting_type(exchange *s, const arrival arrivals[])
{
    for (const arrival *a = arrivals; a < arrivals + s->count; a++) {
        if (a->bytes > 0 && (s->type.size == 0 || a->bytes % s->type.size != 0)) {
            s->misfit = *a;
            s->lb = 0;
            return lw_packed(NULL, 0).type;
        }
    }
    return s->type;
}

/* Copy a parcel into place, or list the message that will bring it. */
static void receive(lw_task *task, exchange *s, const arrival *a, const lw_data *to)
{
    if (!a->item->is_note) {
        if (a->bytes > 0)
            lw_unpack(task, to, lw_contents(a->item));
        return;
    }
    const note n = note_in(a->item);
    if (a->sender == task->view->rank) {
        const lw_data from = data_of(&s->send[n.place], &s->type);
        lw_copy(task, to, &from);
    } else {
        s->messages[s->listed++] =
            (lw_straight_message){a->sender, task->view->rank, (int)n.place, n.sender, *to};
    }
}

static void receive_all(lw_task *task, exchange *s)
{
    const arrival *arrivals = sort_arrivals(task, s);
    lwgrp_parcel *plan = arrivals ? lw_alloc(task, (size_t)s->count * sizeof *plan) : NULL;
    if (!plan)
        return;
    const lw_type type = fitting_type(s, arrivals);
    for (int i = 0; i < s->count; i++) {
        const size_t bytes = arrivals[i].bytes;
        plan[i] =
            (lwgrp_parcel){arrivals[i].sender, bytes ? (MPI_Count)(bytes / type.size) : 0, NULL};
    }
    s->parcels = lw_parcels_new(&task->error, s->count, plan, &type, s->lb);
    for (int i = 0; i < s->count && !lw_failed(task); i++) {
        const lw_data to = data_of(&s->parcels[i], &type);
        receive(task, s, &arrivals[i], &to);
    }
}

static void list_long_sends(const lw_task *task, exchange *s)
{
    const int own = task->view->rank;
    for (int i = 0; i < s->n && !lw_failed(task); i++) {
        const int rank = s->send[i].rank;
        const lw_data data = data_of(&s->send[i], &s->type);
        lw_peer peer;
        if (is_long(&data) && rank != own &&
            (lw_find_peer(task->view, task->group, rank, &peer) ||
             lw_find_connection(&s->answers, rank, &peer)))
            s->messages[s->listed++] = (lw_straight_message){own, rank, i, peer, data};
    }
}

static size_t count_notes(const lw_items *items)
{
    size_t notes = 0;
    for (const lw_item *item = NULL; (item = lw_next_item(items, item));)
        notes += item->is_note;
    return notes;
}

static lw_next step(lw_task *task, void *state, int turn)
{
    exchange *s = state;
    if (turn == 0) {
        make_items(task, s);
        s->notes_sent = count_notes(&s->items);
        return lw_run(s, lw_route_items(task, &s->items, &s->answers), LW_MORE);
    }
    s->messages = lw_alloc(task, (s->notes_sent + count_notes(&s->items)) * sizeof *s->messages);
    receive_all(task, s);
    list_long_sends(task, s);
    return lw_run(s, lw_exchange_straight(task, s->listed, s->messages), LW_DONE);
}

static lw_phase *begin(lw_task *task, void *args)
{
    exchange *s = args;
    s->phase = (lw_phase){.step = step, .view = task->view};
    return &s->phase;
}

static void conclude(lw_error *error, const lw_view *view, void *args, bool quiet)
{
    const exchange *s = args;
    (void)view;
    (void)quiet;
    free(s->answers);
    if (s->misfit.bytes > 0)
        lw_record(error, MPI_ERR_TYPE,
                  "a parcel of %zu bytes came from rank %d, which is no whole number of elements "
                  "of type, whose size is %zu; the members' datatypes differ",
                  s->misfit.bytes, s->misfit.sender, s->type.size);
    if (error->code == LWGRP_SUCCESS) {
        *s->n_received = s->count;
        *s->received = s->parcels;
    } else {
        lw_parcels_free(s->parcels);
    }
}

static bool check_parcel(lw_call *call, const lwgrp_parcel *parcel, int i, const lw_type *type)
{
    const int size = call->task.whole.size;
    if (parcel->rank < 0 || parcel->rank >= size)
        return LW_REFUSE(call, MPI_ERR_RANK, "send[%d].rank is %d, but must be from 0 to %d", i,
                         parcel->rank, size - 1);
    const bool fits = lw_count_fits(parcel->count, 1, type);
    if (fits && parcel->data != MPI_IN_PLACE && (parcel->data || parcel->count == 0))
        return true;
    char name[32];
    snprintf(name, sizeof name, "send[%d].%s", i, fits ? "data" : "count");
    return fits ? lw_check_bytes(call, name, parcel->data, (size_t)parcel->count * type->size,
                                 type->true_lb)
                : lw_refuse_count(call, name, -1, parcel->count);
}

static int sparse_alltoall(lw_call *call, int n, const lwgrp_parcel send[], MPI_Datatype type,
                           int *n_received, lwgrp_parcel **received)
{
    exchange s = {.n = n, .send = send, .n_received = n_received, .received = received};
    if (lw_given(call, "n_received", n_received))
        *n_received = 0;
    if (lw_given(call, "received", received))
        *received = NULL;
    if (!lw_live(call) || !(n >= 0 || lw_refuse_count(call, "n", -1, n)) ||
        (n > 0 && !lw_given(call, "send", send)) || !lw_check_type(call, type, &s.type))
        return lw_close(call);
    for (int i = 0; i < n; i++)
        if (!check_parcel(call, &send[i], i, &s.type))
            return lw_close(call);

    MPI_Aint extent = 0;
    if (s.type.derived)
        MPI_Type_get_extent(type, &s.lb, &extent);
    call->task.conclude = conclude;
    lw_launch(call, &(lw_call_signature){.call = "sparse_alltoall"}, begin, &s, sizeof s);
    return lw_close(call);
}

int lwgrp_comm_sparse_alltoall(int n, const lwgrp_parcel send[], MPI_Datatype type, int *n_received,
                               lwgrp_parcel **received, const lwgrp_comm *comm)
{
    lw_call call;
    return sparse_alltoall(lw_on_comm(&call, __func__, comm), n, send, type, n_received, received);
}

int lwgrp_comm_isparse_alltoall(int n, const lwgrp_parcel send[], MPI_Datatype type,
                                int *n_received, lwgrp_parcel **received, const lwgrp_comm *comm,
                                lwgrp_request *request)
{
    lw_call call;
    return sparse_alltoall(lw_start_on_comm(&call, __func__, comm, request), n, send, type,
                           n_received, received);
}
