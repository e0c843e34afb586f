// What a program can do after an exception. Include this before lwgrp.hpp.
#ifndef LWGRP_TESTS_CPP_FAILURES_HPP
#define LWGRP_TESTS_CPP_FAILURES_HPP

#include <lwgrp.h>

enum class done_before_failing { both, neither, send, receive };
inline done_before_failing next_sendrecv = done_before_failing::both;

/// Lacks memory at the chosen point, and leaves the status as docs/errors.md says.
inline int failing_sendrecv(const void *out, MPI_Count out_count, MPI_Datatype out_type, int dest,
                            int out_tag, void *in, MPI_Count in_count, MPI_Datatype in_type,
                            int source, int in_tag, const lwgrp_comm *comm, MPI_Status *status)
{
    if (next_sendrecv == done_before_failing::both)
        return lwgrp_comm_sendrecv(out, out_count, out_type, dest, out_tag, in, in_count, in_type,
                                   source, in_tag, comm, status);
    if (next_sendrecv == done_before_failing::send) {
        lwgrp_comm_send(out, out_count, out_type, dest, out_tag, comm);
        MPI_Status_set_cancelled(status, 1);
    } else if (next_sendrecv == done_before_failing::receive) {
        lwgrp_comm_recv(in, in_count, in_type, source, in_tag, comm, status);
    }
    next_sendrecv = done_before_failing::both;
    return MPI_ERR_NO_MEM;
}

#define lwgrp_comm_sendrecv failing_sendrecv

#include "check.hpp"

inline void a_failed_sendrecv_says_what_to_repeat(const lwgrp::comm &world)
{
    const auto fails_after = [&](done_before_failing done, bool sent, bool received) {
        int got = -1;
        next_sendrecv = done;
        try {
            world.sendrecv(1, me, 0, got, me, 9);
        } catch (const lwgrp::sendrecv_error &error) {
            return error.code() == MPI_ERR_NO_MEM && error.sent() == sent &&
                   error.received() == received && (!received || error.status().tag() == 9);
        }
        return false;
    };
    CHECK(fails_after(done_before_failing::neither, false, false));
    CHECK(fails_after(done_before_failing::send, true, false) && world.recv<int>(me, 0) == 1);
    world.send(2, me, 9);
    CHECK(fails_after(done_before_failing::receive, false, true));
}

#endif
