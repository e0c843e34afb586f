"""What each MPI function is.

A key is a regular expression for the name, without MPI_ and without the _c of the form with large
counts. MPIX_ is written X_. The first key that matches counts. After a colon, a key names the first
parameters for its route, since each mpi.h has names of its own. The collectives have a table of
their own. Any other function goes to MPI, and is refused if it is given a light handle.
"""

import re
from typing import Dict

from .collectives import collective_route
from .header import Function
from .routes import (FILE_CALL, MAKES, MAKES_WITH_OTHER_JOB, MEET, ON_LONE, TURN, UNWRAPPED, Route,
                     after, constructor, conversion, destructor, local, on_loan, on_request,
                     on_requests, refusing_light_handles, while_on)

LIFETIME = {
    "Init": Route(real="start_job({args}, NULL, NULL)"),
    "Init_thread: argc argv required provided":
        Route(real="start_job({argc}, {argv}, &{required}, {provided})"),
    "Session_init": Route(before="expect_other_threads();"),
    "Query_thread": Route(real="after_query_thread({real}, {args})"),
    "Finalize": Route(real="end_job()"),
    "Abort": Route(real="abort_job({args})"),
}

IDUP = "decide_on_idup(&v, {name}, {comm})"

CONSTRUCTORS = {
    "Comm_dup": constructor("light_dup(light, MPI_INFO_NULL, {made})", then="after_dup"),
    "Comm_dup_with_info": constructor("light_dup(light, {rest})", then="after_dup"),
    "Comm_idup": constructor("light_idup(light, MPI_INFO_NULL, {rest})", IDUP, "after_dup"),
    "Comm_idup_with_info": constructor("light_idup(light, {rest})", IDUP, "after_dup"),
    "Comm_split": constructor("light_split(light, {rest})"),
    "Comm_split_type": constructor("light_split_type(light, {rest})"),
    "Comm_create": constructor("light_create(light, {rest})"),
    "Comm_create_group: comm group tag":
        constructor("light_create_group(light, {rest})",
                    "vote_in_group(&v, {name}, {comm}, {group}, {tag})"),
    "Cart_create: comm ndims dims periods":
        constructor("light_cart_create(light, {ndims}, {dims}, {periods}, {made})"),
    "Cart_sub": constructor("light_cart_sub(light, {rest})"),
    "Graph_create: comm nodes index edges":
        constructor("light_graph_create(light, {nodes}, {index}, {edges}, {made})"),
    "Dist_graph_create: comm n sources degrees targets weights info":
        constructor("light_dist_graph_create(light, {n}, {sources}, {degrees}, {targets}, "
                    "{weights}, {info}, {made})"),
    "Dist_graph_create_adjacent: comm n_in sources weights_in n_out targets weights_out info":
        constructor("light_dist_graph_create_adjacent(light, {n_in}, {sources}, {weights_in}, "
                    "{n_out}, {targets}, {weights_out}, {info}, {made})"),
    "Intercomm_merge":
        ON_LONE._replace(before=MEET, real="after_merge({name}, {real}, {comm}, {made})",
                         report=MAKES),
    "Comm_create_from_group: group": Route(before="meet_in_group({group});", report=MAKES),
    "Intercomm_create_from_groups: local leader remote remote_leader":
        Route(before="meet_across_groups({local}, {leader}, {remote}, {remote_leader});",
              report=MAKES),
    "Comm_join": Route(before=TURN, report=MAKES_WITH_OTHER_JOB),
    "Comm_free": destructor("light_free"),
    "Comm_disconnect": destructor("light_disconnect", "if ({made})\n        meet_on_comm({comm});")
    ._replace(report="count_free(UNTIMED, {call})"),
}

NEW_COMMUNICATOR = "end_loan_for_communicator(&l, {real_on_loan}, {made})"

STAND_INS = {
    "Win_(create|allocate|allocate_shared|create_dynamic)":
        on_loan("FOR_WINDOW", "end_loan_for_window(&l, {real_on_loan}, {last})"),
    "File_open": on_loan("FOR_FILE", "end_loan_for_file(&l, "
                         + FILE_CALL.replace("{real}", "{real_on_loan}") + ")"),
    "Comm_(accept|connect|spawn|spawn_multiple)":
        on_loan("FOR_OTHER_JOB", NEW_COMMUNICATOR)._replace(report=MAKES_WITH_OTHER_JOB),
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
    "Comm_compare: comm other": Route(when="is_light_comm({comm}) || is_light_comm({other})",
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
    "Comm_free_keyval|Keyval_free": Route(real="free_keyval({args})"),
    "Comm_set_attr|Attr_put: comm key":
        local("light_set_attr", after("after_set_attr({real}, {comm}, {key}, POINTER_VALUE)")),
    "Comm_get_attr|Attr_get": local("light_get_attr"),
    "Comm_delete_attr|Attr_delete":
        local("light_delete_attr", after("after_delete_attr({real}, {args})")),
    "Comm_create_errhandler|Errhandler_create":
        Route(real="after_create_errhandler({real}, {args})"),
    "X_Comm_create_errhandler_x: callback destructor state handler":
        Route(real="after_create_errhandler_x({real}, {callback}, {state}, {handler})"),
    "Comm_set_errhandler|Errhandler_set":
        local("light_set_errhandler", after("after_set_errhandler({real}, {rest})")),
    "Comm_get_errhandler|Errhandler_get": local("light_get_errhandler"),
    "Comm_call_errhandler": local("light_call_errhandler"),
    "Errhandler_free": while_on("release_errhandler({args})"),
    "Type_free": while_on("release_datatype({args})"),
    "Group_free": while_on("release_group({args})"),
    "Op_free": while_on("release_op({args})"),
}


MESSAGE = "buf count type peer tag"
TWO_MESSAGES = f"{MESSAGE} in_buf in_count in_type in_peer in_tag"


def message(mode: str, parameters: str = MESSAGE) -> str:
    return f"message_of({mode}, " + ", ".join(f"{{{name}}}" for name in parameters.split()) + ")"


def polled(call: str, condition: str = "must_poll()") -> str:
    return f"{condition} ? {call} : {{real}}"


def send_routes(letter: str, mode: str) -> Dict[str, Route]:
    is_buffered = mode == "BUFFERED_SEND"
    also = "takes_buffered_send({comm})" if is_buffered else ""
    real = polled(f"polled_message({{comm}}, {message(mode)}, MPI_STATUS_IGNORE)")
    return {
        f"{letter}send: {MESSAGE}".capitalize():
            Route(f"light_send(light, {message(mode)})", also, blocks=True, earns=True,
                  real="{real}" if is_buffered else real),
        f"I{letter}send: {MESSAGE}":
            Route(f"light_post(light, {message(mode)}, {{last}})", also, earns=True),
        f"{letter}send_init: {MESSAGE}".capitalize():
            Route(f"light_message_init(light, {message(mode)}, {{last}})", also),
    }


RECEIVED = message("RECEIVE")
SENT = message("STANDARD_SEND")
EXCHANGE = f"{SENT}, {message('RECEIVE', 'in_buf in_count in_type in_peer in_tag')}, {{last}}"
REPLACE = f"{SENT}, {message('RECEIVE', 'buf count type in_peer in_tag')}, {{last}}"
PARTITIONS = "buf partitions count type peer tag"
MATCHED = "buf count type message"
IS_MATCHED = "{message} && is_light_message(*{message})"
INTO = "data_at({buf}, {count}, {type}), {message}, {last}"

MESSAGES = {
    **send_routes("", "STANDARD_SEND"),
    **send_routes("r", "STANDARD_SEND"),
    **send_routes("s", "SYNCHRONOUS_SEND"),
    **send_routes("b", "BUFFERED_SEND"),
    f"Recv: {MESSAGE}": Route(f"light_recv(light, {RECEIVED}, {{last}})", blocks=True,
                              real=polled(f"polled_message({{comm}}, {RECEIVED}, {{last}})")),
    f"Irecv: {MESSAGE}": Route(f"light_post(light, {RECEIVED}, {{last}})"),
    f"Recv_init: {MESSAGE}": Route(f"light_message_init(light, {RECEIVED}, {{last}})"),
    f"Sendrecv: {TWO_MESSAGES}":
        Route(f"light_sendrecv(light, {EXCHANGE})", blocks=True, earns=True,
              real=polled(f"polled_sendrecv({{comm}}, {EXCHANGE})")),
    f"Sendrecv_replace: {MESSAGE} in_peer in_tag":
        Route(f"light_sendrecv_replace(light, {REPLACE})", blocks=True, earns=True,
              real=polled(f"polled_sendrecv_replace({{comm}}, {REPLACE})")),
    f"Isendrecv: {TWO_MESSAGES}": Route(f"light_isendrecv(light, {EXCHANGE})", earns=True),
    f"Isendrecv_replace: {MESSAGE} in_peer in_tag":
        Route(f"light_isendrecv_replace(light, {REPLACE})", earns=True),
    "Probe: peer tag comm status":
        Route("light_probe(light, {peer}, {tag}, NULL, NULL, {status})", blocks=True,
              real=polled("polled_probe({comm}, {peer}, {tag}, NULL, {status})")),
    "Mprobe: peer tag comm message status":
        Route("light_probe(light, {peer}, {tag}, NULL, {message}, {status})", blocks=True,
              real=polled("polled_probe({comm}, {peer}, {tag}, {message}, {status})",
                          "must_poll() && {message}")),
    "Iprobe: peer tag comm flag status":
        Route("light_probe(light, {peer}, {tag}, {flag}, NULL, {status})", before=TURN),
    "Improbe": Route("light_probe(light, {rest})", before=TURN),
    f"Mrecv: {MATCHED}": Route(when=IS_MATCHED, then=f"light_mrecv({{name}}, {INTO})",
                               real=polled(f"polled_mrecv({INTO})")),
    f"Imrecv: {MATCHED}": Route(when=IS_MATCHED, then=f"light_imrecv({{name}}, {INTO})"),
    f"Psend_init: {PARTITIONS}":
        Route(f"light_partitioned_init(light, {{partitions}}, {SENT}, {{last}})"),
    f"Precv_init: {PARTITIONS}":
        Route(f"light_partitioned_init(light, {{partitions}}, {RECEIVED}, {{last}})"),
    "Pready: part": on_request("light_pready_range({name}, {part}, {args})", handle="{last}"),
    "Pready_(range|list)": on_request("light_{lower}({name}, {args})", handle="{last}"),
    "Parrived": on_request("light_parrived({name}, {args})", before=TURN, handle="{first}"),
    "Buffer_attach": Route(real="after_buffer_attach({real}, {args})"),
    "Buffer_detach": Route(before="flush_buffer(NULL);", real="after_buffer_detach({real})"),
    "Buffer_flush": Route(before="flush_buffer(NULL);"),
    "Buffer_iflush": Route(real="after_iflush({name}, {real}, MPI_COMM_NULL, {args})"),
    "Comm_attach_buffer": local("light_attach_buffer", "after_comm_attach({real}, {args})"),
    "Comm_detach_buffer": local("light_detach_buffer{large}", "after_comm_detach({real}, {comm})")
    ._replace(before="flush_buffer_of_real({comm});"),
    "Comm_flush_buffer": Route("flush_buffer(light)", before="flush_buffer_of_real({comm});"),
    "Comm_iflush_buffer": local("light_iflush_buffer", "after_iflush({name}, {real}, {args})"),
}

ARRAY = "count requests"

REQUESTS = {
    "Wait": on_request("light_wait({name}, {args})", real=polled("wait_for_real({args})")),
    "Test": on_request("light_test({name}, {args})", before=TURN),
    "Request_get_status":
        on_request("light_get_status({name}, {args})", before=TURN, handle="{first}"),
    "Cancel": on_request("light_cancel({name}, {args})"),
    "Request_free": on_request("light_request_free({name}, {args})")._replace(
        before="count_freed_request();"),
    "Start": on_request("start_requests({name}, 1, {args})")._replace(earns=True),
    "Startall": Route(when="expects_operations && has_light_request({args})",
                      then="start_requests({name}, {args})", earns=True),
    **{f"Wait{which}: {ARRAY}": on_requests(f"wait_for_{which}({{name}}, {{args}})")
       for which in ("all", "any", "some")},
    **{f"{prefix}{which}: {ARRAY}": on_requests(f"test_{which}({{name}}, {changed}, {{args}})")
       for prefix, changed in (("Test", "{requests}"), ("Request_get_status_", "NULL"))
       for which in ("all", "any", "some")},
    "Grequest_complete": on_request("refuse_light_requests({name}, &{first})", handle="{first}"),
    "X_Request_is_complete": on_request("test_light({first})", handle="{first}"),
    "X_Wait_enqueue": on_request("refuse_light_requests({name}, {first})"),
    f"X_Waitall_enqueue: {ARRAY}": Route(when="has_light_request({count}, {requests})",
                                         then="refuse_light_requests({name}, {requests})"),
}

CONVERSIONS = {
    f"{kind}_{direction}": route
    for kind, base in (("Comm", "COMM_BASE"), ("Request", "REQUEST_BASE"),
                       ("Message", "REQUEST_BASE"))
    for direction, route in (
        ("(c2f|toint)", conversion(f"is_light_handle((uintptr_t){{first}}, {base})",
                                   "integer_of_handle((uintptr_t){first})")),
        ("(f2c|fromint)", conversion(f"is_light_integer({{first}}, {base})",
                                     f"(MPI_{kind})handle_of_integer({{first}})")))
}

WINDOWS_AND_FILES = {
    "Win_free": while_on("polled_win_free({first})", "{first}"),
    "Win_(post|start|wait)": while_on("polled_{lower}({args})"),
    "Win_fence":
        Route(before=TURN + "\n    if (may_have_to_meet)\n        meet_at_window({last});"),
    "Win_set_info": Route(before="meet_at_window({first});"),
    "Win_(test|complete|sync|(un)?lock(_all)?|flush(_local)?(_all)?)": Route(before=TURN),
    "File_close": Route(before="if ({first})\n        meet_at_file(*{first});", real=FILE_CALL),
    "File_((read|write)_(all|at_all|ordered)(_begin)?|set_(size|info|view|atomicity)|preallocate"
    "|seek_shared|sync)": Route(before="meet_at_file({first});", real=FILE_CALL),
    r"File_(i?(read|write)\w*|delete|get_position_shared)": Route(before=TURN, real=FILE_CALL),
}

OTHERS = {
    **{f"T_{kind}_handle_alloc: {session} index object":
       Route(when=f"binds_{kind}_to_light({{index}}, {{object}})", then="MPI_T_ERR_INVALID_HANDLE")
       for kind, session in (("cvar", ""), ("pvar", "session"), ("event", ""))},
    # These only give a handle of MPI's own.
    "Comm_get_parent|R(put|get|accumulate|get_accumulate)|(X_)?Grequest_start"
    "|X_Grequest_class_allocate|Session_iflush_buffer": UNWRAPPED,
}

TABLE: Dict[str, Route] = {**LIFETIME, **CONSTRUCTORS, **STAND_INS, **QUERIES, **CALLBACKS,
                           **MESSAGES, **REQUESTS, **CONVERSIONS, **WINDOWS_AND_FILES, **OTHERS}


def route_of(function: Function) -> Route:
    for key, route in TABLE.items():
        pattern, _, parameters = key.partition(":")
        if re.fullmatch(pattern, function.base_name):
            return route._replace(parameters=parameters)
    can_refuse = (function.result == "int" and any(p.is_handle for p in function.parameters)
                  and all(p.name for p in function.parameters))
    return collective_route(function) or (
        refusing_light_handles(function) if can_refuse else UNWRAPPED)
