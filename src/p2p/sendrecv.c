/* After a lack of memory, the receive's status tells the program what it must repeat:
 *
 *     unchanged    both halves
 *     cancelled    the receive
 *     filled       the send
 */
#include "p2p/sendrecv.h"

#include "sched/wait.h"

/* Whether the receive has lacked memory, and has taken no message. */
static bool must_be_repeated(lw_error *error, lw_operation *receive, bool posted)
{
    if (posted)
        lw_finish_operation(receive);
    return error->code == MPI_ERR_NO_MEM && (!posted || receive->transfer.withdrawn);
}

/* A program that wants to see whether the status has changed puts MPI_ERR_PENDING in it. Any other
 * value stays. It may be uninitialised, and a branch on it would alarm memory checkers. */
static void mark_status(const lw_operation *receive, int code)
{
    MPI_Status *status = receive->request.status;
    if (status != MPI_STATUS_IGNORE)
        status->MPI_ERROR ^= (MPI_ERR_PENDING ^ code) & -(status->MPI_ERROR == MPI_ERR_PENDING);
}

/* The other member may be in the same call, where its send waits for this receive as ours waits for
 * its own. So the receive is given up only once the send is done. */
static void finish_both(lw_error *error, lw_operation *send, lw_operation *receive, bool posted)
{
    while (must_be_repeated(error, receive, posted)) {
        lw_clear_error(error);
        if (lw_transfer_done(&send->transfer)) {
            lw_finish_operation(send);
            lw_record(error, MPI_ERR_NO_MEM,
                      "out of memory: the send is complete, but the receive has been taken back; "
                      "its message is not lost");
            lw_fill_cancelled_status(receive->request.status);
            mark_status(receive, error->code);
            return;
        }
        lw_wait_turn(&(lw_wait){.must_return = true});
        posted = lw_prepare_operation(error, receive, receive->request.function) &&
                 lw_post_operation(receive, false);
    }
    mark_status(receive, error->code);
    lw_finish_operation(send);
}

/* A message to oneself needs no copy if its receive is posted first. */
static void receive_first(lw_error *error, lw_operation *send, lw_operation *receive)
{
    if (!lw_post_operation(receive, false)) {
        lw_drop_operation(send);
    } else if (lw_post_operation(send, false)) {
        finish_both(error, send, receive, true);
    } else {
        lw_transfer_withdraw(&receive->transfer, MPI_SUCCESS);
        if (receive->transfer.withdrawn)
            receive->request.status = MPI_STATUS_IGNORE;
        lw_finish_operation(receive);
        mark_status(receive, MPI_SUCCESS);
    }
}

void lw_run_sendrecv(lw_error *error, lw_operation *send, lw_operation *receive, bool to_self,
                     const char *function)
{
    if (!lw_prepare_operation(error, send, function))
        return;
    if (!lw_prepare_operation(error, receive, function))
        lw_drop_operation(send);
    else if (to_self)
        receive_first(error, send, receive);
    else if (lw_post_operation(send, false))
        finish_both(error, send, receive, lw_post_operation(receive, true));
    else
        lw_drop_operation(receive);
}
