"""This process's connection to the supervisor. src/base/protocol.h defines the messages."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import sys
from _json import encode_basestring_ascii
from _socket import (
    AF_UNIX,
    MSG_DONTWAIT,
    MSG_NOSIGNAL,
    MSG_PEEK,
    SCM_RIGHTS,
    SO_PEERCRED,
    SOCK_SEQPACKET,
    SOL_SOCKET,
    socket,
)
from _thread import start_new_thread

from _rerail.descriptor import Descriptor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Callable

VERSION = 1
PACKET_MAX = 65536

# What each request is answered with, by its name: a dict of fields, or None if it has sent its own.
answers: dict[str, Callable[[], object]] = {}
is_forked = False

_address = os.environ.get("RERAIL_CHANNEL")
_connection: tuple[socket, Descriptor] | None = None
_answering = False


def connect() -> bool:
    global _connection
    try:
        descriptor = Descriptor(socket(AF_UNIX, SOCK_SEQPACKET).detach())
    except OSError:
        return False
    connection = socket(AF_UNIX, SOCK_SEQPACKET, 0, descriptor.number)
    try:
        connection.setblocking(False)
        connection.connect(f"\0{_address}")
        connection.setblocking(True)
        owner = connection.getsockopt(SOL_SOCKET, SO_PEERCRED, 12)[4:8]
        if int.from_bytes(owner, sys.byteorder) == os.geteuid():
            _connection = connection, descriptor
            # Or it would warn that it is open, in a job that skips the atexit functions.
            if native := sys.modules.get("_rerail_native"):
                native.keep_forever(connection)
            return True
    except OSError:
        pass
    connection.close()
    return False


def reconnect() -> bool:
    """A forked child gets a connection of its own, if its parent had one."""
    global is_forked, _answering
    is_forked, _answering = True, False
    descriptor = let_go()
    if descriptor:
        descriptor.close()
    return descriptor is not None and connect()


def let_go() -> Descriptor | None:
    """Stops using the descriptor and leaves it open. Its closing tells of the process's end."""
    global _connection
    connection, _connection = _connection, None
    if connection:
        connection[0].detach()
    return connection[1] if connection else None


def _socket() -> socket | None:
    if _connection and not _connection[1].is_ours():
        let_go()
    return _connection[0] if _connection else None


def _encode(value: object) -> str:
    """Importing json would take longer than all the rest of the hook."""
    if isinstance(value, str):
        return encode_basestring_ascii(value.encode(errors="replace").decode())
    if isinstance(value, dict):
        pairs = (
            f"{_encode(key)}:{_encode(each)}" for key, each in value.items() if each is not None
        )
        return "{" + ",".join(pairs) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(_encode, value)) + "]"
    text = str(value).lower()
    return "null" if text in ("none", "nan", "inf", "-inf") else text


def send(name: str, lend: int | None = None, /, **fields: object) -> bool:
    """Never waits, and returns whether the message went.

    `lend` is a descriptor to pass along. A field that is None is left out.
    """
    connection = _socket()
    if connection is None:
        return False
    packet = _encode({"protocol": VERSION, "message": name, **fields}).encode()
    rights = [] if lend is None else [(SOL_SOCKET, SCM_RIGHTS, lend.to_bytes(4, sys.byteorder))]
    try:
        connection.sendmsg([packet], rights, MSG_DONTWAIT | MSG_NOSIGNAL)
    except OSError as error:
        # With no number it is not the kernel's, but from the job's own signal handler.
        if error.errno is None:
            raise
        return False
    return True


def report(kind: str, /, **fields: object) -> bool:
    """Puts something that this process saw into the record, for the verdict."""
    return send("report", kind=kind, **fields)


def has_request() -> bool:
    connection = _socket()
    try:
        return connection is not None and bool(connection.recv(1, MSG_PEEK | MSG_DONTWAIT))
    except BlockingIOError:
        return False


def answer_requests() -> None:
    """Starts a thread that answers.

    Call it only in a process that has lasting threads already, where one more changes nothing.
    """
    global _answering
    connection = _socket()
    if _answering or connection is None:
        return
    import select

    requests = select.poll()
    requests.register(connection.fileno(), select.POLLIN)
    _answering = True
    # The thread takes no signals, so that they arrive exactly where they would have.
    mask = _signal.pthread_sigmask(_signal.SIG_BLOCK, _signal.valid_signals())
    try:
        # While it waits it has no Python frame, so the job's own lists of stacks do not show it.
        start_new_thread(all, (map(_answer, iter(requests.poll, None)),))
    finally:
        _signal.pthread_sigmask(_signal.SIG_SETMASK, mask)


def _answer(_: object) -> bool:
    """Returns whether more requests may come."""
    try:
        import json

        connection = _socket()
        if connection is None:
            return False
        request = json.loads(connection.recv(PACKET_MAX, MSG_DONTWAIT))
        fields = answers.get(request["message"], dict)()
        if isinstance(fields, dict):
            send(request["message"], answers=request["id"], **fields)
    except Exception:
        return False
    return True
