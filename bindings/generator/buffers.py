"""The one table: how much of each buffer a call uses, which its C declaration cannot say."""
from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto

from .headers import Call, Unsupported


class Layout(Enum):
    ONE = auto()     # count elements
    EACH = auto()    # count elements for each member
    OWN = auto()     # counts[rank] elements
    TOTAL = auto()   # the sum of the counts
    VECTOR = auto()  # counts[r] elements, displs[r] extents into the buffer
    TYPED = auto()   # counts[r] elements of types[r], displs[r] bytes into the buffer


@dataclass(frozen=True)
class Buffer:
    """The strings are names of the call's parameters."""

    name: str
    layout: Layout = Layout.ONE
    count: str = "count"
    displs: str = ""
    type: str = "type"
    root_only: bool = False
    in_place: Layout | None = None  # its layout when the send buffer is MPI_IN_PLACE, if another


SEND, RECV = Buffer("send"), Buffer("recv")
SEND_EACH, RECV_EACH = Buffer("send", Layout.EACH), Buffer("recv", Layout.EACH)

# A row serves the blocking call, its non-blocking twin, and their forms with 64-bit arrays.
COLLECTIVES: dict[str, tuple[Buffer, ...]] = {
    "barrier": (),
    "bcast": (Buffer("buf"),),
    "reduce": (SEND, replace(RECV, root_only=True)),
    "allreduce": (SEND, RECV),
    "scan": (SEND, RECV),
    "exscan": (SEND, RECV),
    "double_exscan": tuple(map(Buffer, ("sendleft", "recvright", "sendright", "recvleft"))),
    "reduce_scatter_block": (SEND_EACH, replace(RECV, in_place=Layout.EACH)),
    "reduce_scatter": (Buffer("send", Layout.TOTAL, "recvcounts"),
                       Buffer("recv", Layout.OWN, "recvcounts", in_place=Layout.TOTAL)),
    "gather": (SEND, replace(RECV_EACH, root_only=True)),
    "scatter": (replace(SEND_EACH, root_only=True), RECV),
    "allgather": (SEND, RECV_EACH),
    "alltoall": (SEND_EACH, RECV_EACH),
    "gatherv": (Buffer("send", count="sendcount"),
                Buffer("recv", Layout.VECTOR, "recvcounts", "displs", root_only=True)),
    "scatterv": (Buffer("send", Layout.VECTOR, "sendcounts", "displs", root_only=True),
                 Buffer("recv", count="recvcount")),
    "allgatherv": (Buffer("send", Layout.OWN, "counts"),
                   Buffer("recv", Layout.VECTOR, "counts", "displs")),
    "alltoallv": (Buffer("send", Layout.VECTOR, "sendcounts", "senddispls"),
                  Buffer("recv", Layout.VECTOR, "recvcounts", "recvdispls")),
    "alltoallw": (Buffer("send", Layout.TYPED, "sendcounts", "senddispls", "sendtypes"),
                  Buffer("recv", Layout.TYPED, "recvcounts", "recvdispls", "recvtypes")),
}

MESSAGES: dict[str, tuple[Buffer, ...]] = {
    "send": (Buffer("buf"),),
    "ssend": (Buffer("buf"),),
    "recv": (Buffer("buf"),),
    "mrecv": (Buffer("buf"),),
    "sendrecv": (Buffer("sendbuf", count="sendcount", type="sendtype"),
                 Buffer("recvbuf", count="recvcount", type="recvtype")),
}


def buffers_of(call: Call) -> dict[str, Buffer]:
    """The call's buffers by name, in the order of its parameters."""
    row = {**COLLECTIVES, **MESSAGES}.get(call.blocking_name, ())
    if [b.name for b in row] != [p.name for p in call.parameters if p.type.endswith("void *")]:
        raise Unsupported(f"{call.name}: describe its buffers in bindings/generator/buffers.py")
    return {buffer.name: buffer for buffer in row}


def described_by(call: Call, name: str) -> Buffer:
    """The last of the call's buffers that the parameter is a count, displacement or type of."""
    for buffer in reversed(list(buffers_of(call).values())):
        if name in (buffer.count, buffer.displs, buffer.type):
            return buffer
    raise Unsupported(f"{call.name}: {name} describes no buffer in bindings/generator/buffers.py")
