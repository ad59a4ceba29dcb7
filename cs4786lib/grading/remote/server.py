"""The student's process: it runs their statements, then their functions when asked.

It holds no test and no secret, and the grader believes nothing that it says.
"""

import contextlib
import os
import sys

from cs4786lib.grading.remote import wire
from cs4786lib.grading.remote.channel import Channel, Disconnected
from cs4786lib.grading.remote.workspace import Workspace

OFFERED = ("greet", "restart", "run", "uses", "call", "guessed", "value", "put")
"""The methods of `Workspace` that the grader may call, by their places here."""
GREET, RESTART, RUN, USES, CALL, GUESSED, VALUE, PUT = range(len(OFFERED))
MEMORY_BYTES, DISK_BYTES, MAX_PROCESSES = 2 * 2**30, 64 * 2**20, 16
LIMITS = {"AS": MEMORY_BYTES, "FSIZE": DISK_BYTES, "NPROC": MAX_PROCESSES, "NOFILE": 64, "CORE": 0}


def main() -> None:
    # The channel takes over standard input and output. Whatever the student prints is discarded.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for descriptor in 0, 1, 2:
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    if sys.platform == "linux":
        import resource

        for name, limit in LIMITS.items():
            with contextlib.suppress(ValueError):  # the system's own limit is lower still
                resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (limit, limit))

    def send(message: bytes) -> None:
        replies.write(message)
        replies.flush()

    workspace = Workspace()
    channel = Channel(send, lambda: wire.read(requests), workspace.variables)
    channel.offered += [getattr(workspace, name) for name in OFFERED]
    with contextlib.suppress(Disconnected):
        channel.serve()
