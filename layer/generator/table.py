"""What each MPI function is.

A key is a regular expression for the name, without MPI_ and without the _c of the form with large
counts. MPIX_ is written X_. The first key that matches counts. The collectives have a table of
their own. Any other function goes to MPI, and is refused if it is given a light handle.
"""

import re
from typing import Dict

from .collectives import collective_route
from .header import Function
from .routes import (FILE_CALL, MAKES, MEET, ON_LONE, TURN, UNWRAPPED, Route, after, constructor,
                     conversion, destructor, local, on_loan, on_request, on_requests,
                     refusing_light_handles, while_on)

LIFETIME = {
    "Init": Route(real="start_job({args}, NULL, NULL)"),
    "Init_thread": Route(real="start_job({0}, {1}, &{2}, {3})"),
    "Session_init": Route(before="expect_other_threads();"),
    "Query_thread": Route(real="after_query_thread({real}, {0})"),
    "Finalize": Route(real="end_job()"),
    "Abort": Route(when="is_light_comm({0})", then="real_Abort(MPI_COMM_WORLD, {1})"),
}

IDUP = "decide_on_idup(&v, {name}, {comm})"

CONSTRUCTORS = {
    "Comm_dup": constructor("light_dup(light, MPI_INFO_NULL, {1})", then="after_dup"),
    "Comm_dup_with_info": constructor("light_dup(light, {rest})", then="after_dup"),
    "Comm_idup": constructor("light_idup(light, MPI_INFO_NULL, {rest})", IDUP, "after_dup"),
    "Comm_idup_with_info": constructor("light_idup(light, {rest})", IDUP, "after_dup"),
    "Comm_split": constructor("light_split(light, {rest})"),
    "Comm_split_type": constructor("light_split_type(light, {rest})"),
    "Comm_create": constructor("light_create(light, {rest})"),
    "Comm_create_group": constructor("light_create_group(light, {rest})",
                                     "vote_in_group(&v, {name}, {0}, {1}, {2})"),
    "Cart_create": constructor("light_cart_create(light, {1}, {2}, {3}, {5})"),
    "Cart_sub": constructor("light_cart_sub(light, {rest})"),
    "Graph_create": constructor("light_graph_create(light, {1}, {2}, {3}, {5})"),
    "Dist_graph_create":
        constructor("light_dist_graph_create(light, {1}, {2}, {3}, {4}, {5}, {6}, {8})"),
    "Dist_graph_create_adjacent": constructor(
        "light_dist_graph_create_adjacent(light, {1}, {2}, {3}, {4}, {5}, {6}, {7}, {9})"),
    "Intercomm_merge": ON_LONE._replace(before=MEET, real="after_merge({name}, {real}, {0}, {2})",
                                        report=MAKES),
    "Comm_create_from_group": Route(before="meet_in_group({0});", report=MAKES),
    "Intercomm_create_from_groups":
        Route(before="meet_across_groups({0}, {1}, {2}, {3});", report=MAKES),
    "Comm_join": Route(before=TURN, report=MAKES),
    "Comm_free": destructor("light_free"),
    "Comm_disconnect": destructor("light_disconnect", "if ({0})\n        meet_on_comm(*{0});"),
}

NEW_COMMUNICATOR = "end_loan_for_communicator(&l, {real_on_loan}, {made})"

STAND_INS = {
    "Win_(create|allocate|allocate_shared|create_dynamic)":
        on_loan("FOR_WINDOW", "end_loan_for_window(&l, {real_on_loan}, {last})"),
    "File_open": on_loan("FOR_FILE", "end_loan_for_file(&l, "
                         + FILE_CALL.replace("{real}", "{real_on_loan}") + ")"),
    "Comm_(accept|connect|spawn|spawn_multiple)":
        on_loan("FOR_OTHER_JOB", NEW_COMMUNICATOR)._replace(report=MAKES),
    "X_Stream_comm_create(_multiplex)?|X_Threadcomm_init":
        on_loan("FOR_COMMUNICATOR", NEW_COMMUNICATOR)._replace(report=MAKES),
    "Intercomm_create":
        while_on("create_intercommunicator({name}, {args})")._replace(report=MAKES),
}

QUERIES = {
    "Comm_rank": local("light_comm_rank"),
    "Comm_size": local("light_comm_size"),
    "Comm_group": local("light_comm_group"),
    "Comm_test_inter": local("light_comm_test_inter"),
    "Comm_compare": Route(when="is_light_comm({0}) || is_light_comm({1})",
                          then="compare_communicators({name}, {args})"),
    "Comm_set_name": local("light_set_name"),
    "Comm_get_name": local("light_get_name"),
    "Comm_set_info": local("light_set_info"),
    "Comm_get_info": local("light_get_info"),
    "Pack|Unpack|Pack_size|Comm_remote_(size|group)|X_Comm_(test_threadcomm|get_stream)": ON_LONE,
    "Topo_test": local("light_topo_test"),
    "Cart_(map|get|rank|coords|shift)|Cartdim_get|Graph_(map|get|neighbors|neighbors_count)"
    "|Graphdims_get|Dist_graph_neighbors(_count)?": local("light_{lower}"),
}

CALLBACKS = {
    "Comm_create_keyval|Keyval_create": Route(real="after_create_keyval({real}, {args})"),
    "Comm_free_keyval|Keyval_free": Route(real="free_keyval({0})"),
    "Comm_set_attr|Attr_put":
        local("light_set_attr", after("after_set_attr({real}, {0}, {1}, POINTER_VALUE)")),
    "Comm_get_attr|Attr_get": local("light_get_attr"),
    "Comm_delete_attr|Attr_delete":
        local("light_delete_attr", after("after_delete_attr({real}, {args})")),
    "Comm_create_errhandler|Errhandler_create":
        Route(real="after_create_errhandler({real}, {args})"),
    "X_Comm_create_errhandler_x":
        Route(real="after_create_errhandler_x({real}, {0}, {2}, {3})"),
    "Comm_set_errhandler|Errhandler_set":
        local("light_set_errhandler", after("after_set_errhandler({real}, {1})")),
    "Comm_get_errhandler|Errhandler_get": local("light_get_errhandler"),
    "Comm_call_errhandler": local("light_call_errhandler"),
    "Errhandler_free": while_on("release_errhandler({0})"),
    "Type_free": while_on("release_datatype({0})"),
    "Group_free": while_on("release_group({0})"),
    "Op_free": while_on("release_op({0})"),
}


def message(mode: str, first: int = 0) -> str:
    """The message whose five arguments begin at `first`."""
    return f"message_of({mode}, " + ", ".join(f"{{{first + i}}}" for i in range(5)) + ")"


def polled(call: str, condition: str = "must_poll()") -> str:
    return f"{condition} ? {call} : {{real}}"


def send_routes(letter: str, mode: str) -> Dict[str, Route]:
    is_buffered = mode == "BUFFERED_SEND"
    also = "takes_buffered_send({comm})" if is_buffered else ""
    real = polled(f"polled_message({{comm}}, {message(mode)}, MPI_STATUS_IGNORE)")
    return {
        f"{letter}send".capitalize():
            Route(f"light_send(light, {message(mode)})", also, blocks=True, earns=True,
                  real="{real}" if is_buffered else real),
        f"I{letter}send": Route(f"light_post(light, {message(mode)}, {{last}})", also, earns=True),
        f"{letter}send_init".capitalize():
            Route(f"light_message_init(light, {message(mode)}, {{last}})", also),
    }


RECEIVED = message("RECEIVE")
EXCHANGE = f"{message('STANDARD_SEND')}, {message('RECEIVE', 5)}, {{last}}"
REPLACE = (f"{message('STANDARD_SEND')}, "
           "message_of(RECEIVE, {0}, {1}, {2}, {5}, {6}), {last}")
PARTITIONED = "light_partitioned_init(light, {{1}}, message_of({}, {{0}}, {{2}}, {{3}}, {{4}}, " \
    "{{5}}), {{last}})"
IS_MATCHED = "{3} && is_light_message(*{3})"

MESSAGES = {
    **send_routes("", "STANDARD_SEND"),
    **send_routes("r", "STANDARD_SEND"),
    **send_routes("s", "SYNCHRONOUS_SEND"),
    **send_routes("b", "BUFFERED_SEND"),
    "Recv": Route(f"light_recv(light, {RECEIVED}, {{last}})", blocks=True,
                  real=polled(f"polled_message({{comm}}, {RECEIVED}, {{last}})")),
    "Irecv": Route(f"light_post(light, {RECEIVED}, {{last}})"),
    "Recv_init": Route(f"light_message_init(light, {RECEIVED}, {{last}})"),
    "Sendrecv": Route(f"light_sendrecv(light, {EXCHANGE})", blocks=True, earns=True,
                      real=polled(f"polled_sendrecv({{comm}}, {EXCHANGE})")),
    "Sendrecv_replace": Route(f"light_sendrecv_replace(light, {REPLACE})", blocks=True, earns=True,
                              real=polled(f"polled_sendrecv_replace({{comm}}, {REPLACE})")),
    "Isendrecv": Route(f"light_isendrecv(light, {EXCHANGE})", earns=True),
    "Isendrecv_replace": Route(f"light_isendrecv_replace(light, {REPLACE})", earns=True),
    "Probe": Route("light_probe(light, {0}, {1}, NULL, NULL, {3})", blocks=True,
                   real=polled("polled_probe({2}, {0}, {1}, NULL, {3})")),
    "Mprobe": Route("light_probe(light, {0}, {1}, NULL, {3}, {4})", blocks=True,
                    real=polled("polled_probe({2}, {0}, {1}, {3}, {4})", "must_poll() && {3}")),
    "Iprobe": Route("light_probe(light, {0}, {1}, {3}, NULL, {4})", before=TURN),
    "Improbe": Route("light_probe(light, {rest})", before=TURN),
    "Mrecv": Route(when=IS_MATCHED, then="light_mrecv({name}, data_at({0}, {1}, {2}), {3}, {4})",
                   real=polled("polled_mrecv(data_at({0}, {1}, {2}), {3}, {4})")),
    "Imrecv": Route(when=IS_MATCHED, then="light_imrecv({name}, data_at({0}, {1}, {2}), {3}, {4})"),
    "Psend_init": Route(PARTITIONED.format("STANDARD_SEND")),
    "Precv_init": Route(PARTITIONED.format("RECEIVE")),
    "Pready": on_request("light_pready_range({name}, {0}, {0}, {1})", handle="{1}"),
    "Pready_(range|list)": on_request("light_{lower}({name}, {args})", handle="{2}"),
    "Parrived": on_request("light_parrived({name}, {args})", before=TURN, handle="{0}"),
    "Buffer_attach": Route(real="after_buffer_attach({real}, {args})"),
    "Buffer_detach": Route(before="flush_buffer(NULL);", real="after_buffer_detach({real})"),
    "Buffer_flush": Route(before="flush_buffer(NULL);"),
    "Buffer_iflush": Route(real="after_iflush({name}, {real}, MPI_COMM_NULL, {0})"),
    "Comm_attach_buffer": local("light_attach_buffer", "after_comm_attach({real}, {args})"),
    "Comm_detach_buffer": local("light_detach_buffer{large}", "after_comm_detach({real}, {0})")
    ._replace(before="flush_buffer_of_real({0});"),
    "Comm_flush_buffer": Route("flush_buffer(light)", before="flush_buffer_of_real({0});"),
    "Comm_iflush_buffer": local("light_iflush_buffer", "after_iflush({name}, {real}, {args})"),
}

REQUESTS = {
    "Wait": on_request("light_wait({name}, {args})", real=polled("wait_for_real({args})")),
    "Test": on_request("light_test({name}, {args})", before=TURN),
    "Request_get_status": on_request("light_get_status({name}, {args})", before=TURN, handle="{0}"),
    "Cancel": on_request("light_cancel({name}, {0})"),
    "Request_free": on_request("light_request_free({name}, {0})")._replace(
        before="count_freed_request();"),
    "Start": on_request("start_requests({name}, 1, {0})")._replace(earns=True),
    "Startall": Route(when="expects_operations && has_light_request({args})",
                      then="start_requests({name}, {args})", earns=True),
    "Waitall": on_requests("wait_for_all({name}, {args})"),
    "Waitany": on_requests("wait_for_any({name}, {args})"),
    "Waitsome": on_requests("wait_for_some({name}, {args})"),
    **{f"{prefix}{which}": on_requests(f"test_{which}({{name}}, {changed}, {{args}})")
       for prefix, changed in (("Test", "{1}"), ("Request_get_status_", "NULL"))
       for which in ("all", "any", "some")},
    "Grequest_complete": on_request("refuse_light_requests({name}, &{0})", handle="{0}"),
    "X_Request_is_complete": on_request("test_light({0})", handle="{0}"),
    "X_Wait_enqueue": on_request("refuse_light_requests({name}, {0})"),
    "X_Waitall_enqueue": Route(when="has_light_request({0}, {1})",
                               then="refuse_light_requests({name}, {1})"),
}

CONVERSIONS = {
    f"{kind}_{direction}": route
    for kind, base in (("Comm", "COMM_BASE"), ("Request", "REQUEST_BASE"),
                       ("Message", "REQUEST_BASE"))
    for direction, route in (
        ("(c2f|toint)", conversion(f"is_light_handle((uintptr_t){{0}}, {base})",
                                   "integer_of_handle((uintptr_t){0})")),
        ("(f2c|fromint)", conversion(f"is_light_integer({{0}}, {base})",
                                     f"(MPI_{kind})handle_of_integer({{0}})")))
}

WINDOWS_AND_FILES = {
    "Win_free": while_on("polled_win_free({0})", "{0}"),
    "Win_(post|start|wait)": while_on("polled_{lower}({args})"),
    "Win_fence": Route(before=TURN + "\n    if (may_have_to_meet)\n        meet_at_window({1});"),
    "Win_set_info": Route(before="meet_at_window({0});"),
    "Win_(test|complete|sync|(un)?lock(_all)?|flush(_local)?(_all)?)": Route(before=TURN),
    "File_close": Route(before="if ({0})\n        meet_at_file(*{0});", real=FILE_CALL),
    "File_((read|write)_(all|at_all|ordered)(_begin)?|set_(size|info|view|atomicity)|preallocate"
    "|seek_shared|sync)": Route(before="meet_at_file({0});", real=FILE_CALL),
    r"File_(i?(read|write)\w*|delete|get_position_shared)": Route(before=TURN, real=FILE_CALL),
}

OTHERS = {
    **{f"T_{kind}_handle_alloc":
       Route(when=f"binds_{kind}_to_light({arguments})", then="MPI_T_ERR_INVALID_HANDLE")
       for kind, arguments in (("cvar", "{0}, {1}"), ("pvar", "{1}, {2}"), ("event", "{0}, {1}"))},
    # These only give a handle of MPI's own.
    "Comm_get_parent|R(put|get|accumulate|get_accumulate)|(X_)?Grequest_start"
    "|X_Grequest_class_allocate|Session_iflush_buffer": UNWRAPPED,
}

TABLE: Dict[str, Route] = {**LIFETIME, **CONSTRUCTORS, **STAND_INS, **QUERIES, **CALLBACKS,
                           **MESSAGES, **REQUESTS, **CONVERSIONS, **WINDOWS_AND_FILES, **OTHERS}


def route_of(function: Function) -> Route:
    for pattern, route in TABLE.items():
        if re.fullmatch(pattern, function.base_name):
            return route
    can_refuse = (function.result == "int" and any(p.is_handle for p in function.parameters)
                  and all(p.name for p in function.parameters))
    return collective_route(function) or (
        refusing_light_handles(function) if can_refuse else UNWRAPPED)
