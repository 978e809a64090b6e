"""A `rayrover serve` child, and the frames on its socket (see src/cli/serve/frames.ts)."""

import json
import os
import shutil
import socket
import struct
import subprocess
import warnings
import weakref
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlparse

import msgpack
import numpy as np

from ._errors import Failure, InputError

PROTOCOL = 1
HEADER = struct.Struct("=II")
# By MessagePack extension type.
DTYPES = [np.dtype(code) for code in ("f4", "f8", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8")]
EXIT_SECONDS = 5

File = str | os.PathLike[str]


def _list_clones() -> list[Path]:
    """Where this package lies in a clone, and the clone that pip installed it from."""
    clones = list(Path(__file__).resolve().parents)[3:4]
    for installed in metadata.distributions(name="rayrover"):
        origin = urlparse(json.loads(installed.read_text("direct_url.json") or "{}").get("url", ""))
        if origin.scheme == "file":
            clones.append(Path(unquote(origin.path)).parent)
    return clones


def find_command() -> list[str]:
    if named := os.environ.get("RAYROVER_COMMAND"):
        if not shutil.which(named):
            raise Failure(
                f"RAYROVER_COMMAND is {named}, which cannot be run.",
                "Set it to the path of the rayrover command, or unset it.",
            )
        return [named]
    if not shutil.which("node"):
        raise Failure(
            "Node was not found, and rayrover runs on it.", "Install Node 20.20 or later."
        )
    projects = [folder / "node_modules/rayrover" for folder in (Path.cwd(), *Path.cwd().parents)]
    # A package in a shared folder, such as /tmp, may be another user's.
    owned = [one for one in projects if one.exists() and one.lstat().st_uid in (0, os.getuid())]
    for root in _list_clones() + owned:
        if (script := root / "bin/rayrover.js").is_file():
            return ["node", str(script)]
    if shutil.which("rayrover"):
        return ["rayrover"]
    raise Failure(
        "The rayrover command was not found.",
        "Put it on PATH, or set RAYROVER_COMMAND to bin/rayrover.js in a clone of rayrover.",
    )


def _encode(value: object) -> object:
    if isinstance(value, np.ndarray) and value.dtype in DTYPES:
        return msgpack.ExtType(DTYPES.index(value.dtype), value.tobytes())
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise InputError(
        f"{value!r} cannot be given to rayrover.",
        "Give numbers, text, paths, lists, dicts or NumPy arrays.",
    )


def _decode(code: int, data: bytes) -> object:
    return np.frombuffer(data, DTYPES[code]).copy()


def pack(value: object) -> bytes:
    body: bytes = msgpack.packb(value, default=_encode)
    return HEADER.pack(len(body), 0) + body


def without_none(values: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}


def check(reply: dict[str, Any]) -> dict[str, Any]:
    if error := reply.get("error"):
        raise (InputError if error["input"] else Failure)(error["problem"], error["fix"])
    for text in reply.get("warnings", ()):
        warnings.warn(text, stacklevel=4)
    return reply


def _stop(link: socket.socket, child: "subprocess.Popen[bytes]") -> None:
    link.close()
    try:
        child.wait(EXIT_SECONDS)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


class Process:
    """The child ends when its socket closes, which the system sees to even if Python is killed."""

    def __init__(self, service: str, options: Mapping[str, object]) -> None:
        opening = pack({"protocol": PROTOCOL, "service": service, "options": without_none(options)})
        command = find_command()
        self._link, theirs = socket.socketpair()
        # A default timeout would leave both ends non-blocking.
        self._link.settimeout(None)
        theirs.settimeout(None)
        with theirs:
            self._child = subprocess.Popen(
                [*command, "serve", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                # Ctrl-C at an idle prompt must not end it.
                start_new_session=True,
            )
        self._finalizer = weakref.finalize(self, _stop, self._link, self._child)
        _running.add(self)
        try:
            self.greeting = check(self.exchange(opening))
        except BaseException:
            self.close()
            raise

    @property
    def is_open(self) -> bool:
        return self._finalizer.alive

    def exchange(self, request: bytes | bytearray, numbers: memoryview | None = None) -> Any:
        """Sends a frame, if there is one, and returns the next frame's value."""
        try:
            if request:
                self._link.sendall(request)
            header = bytearray(HEADER.size)
            self._fill(memoryview(header))
            value_bytes, number_bytes = HEADER.unpack(header)
            value = None
            if value_bytes:
                body = bytearray(value_bytes)
                self._fill(memoryview(body))
                value = msgpack.unpackb(body, ext_hook=_decode)
            if number_bytes and numbers is not None:
                self._fill(numbers)
            return value
        except (ConnectionError, EOFError):
            self.close()
            raise Failure(
                f"The rayrover command ended, with status {self._child.returncode}.",
                "See what it printed, and check that it is of the same release as this package.",
            ) from None
        except BaseException:
            if not self.is_open:
                raise Failure(
                    "This is closed, was interrupted, or belongs to the process that made it.",
                    "Make a new one.",
                ) from None
            # After Ctrl-C, the next reply would be taken for that of another request.
            self._child.terminate()
            self.close()
            raise

    def close(self) -> None:
        self._finalizer()

    def disown(self) -> None:
        self._finalizer.detach()
        self._link.close()

    def _fill(self, room: memoryview) -> None:
        while room:
            count = self._link.recv_into(room)
            if count == 0:
                raise EOFError
            room = room[count:]


_running: "weakref.WeakSet[Process]" = weakref.WeakSet()


def _disown_all() -> None:
    """A fork's copy of a socket would keep the child alive."""
    for process in _running:
        process.disown()


os.register_at_fork(after_in_child=_disown_all)
