"""However a run ends, the next one gives the grades that a clean run would."""

import contextlib
import random
import subprocess
import sys
import time

import psutil
import pytest

from tests.classroom import CS4786, NAME, Classroom, require_sandbox
from tests.toy import submission

BODIES = {"return 2 * x": "10", "return x * x": "6", "return 0": "3"}
CLASS = {f"s{i:02}": list(BODIES)[i % 3] for i in range(18)}
EXPECTED = {student: BODIES[body] for student, body in CLASS.items()}


@pytest.fixture
def room(tmp_path):
    require_sandbox()
    room = Classroom(tmp_path)
    source = room.zip({f"{s}.ipynb": submission(double=body) for s, body in CLASS.items()})
    room.command = [*CS4786, "grade", NAME, source]
    return room


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def count_graded(room):
    return len(list(room.work.glob("autograded/*/*/*.ipynb")))


def assert_nothing_false(room):
    if count_graded(room):
        assert all(score in ("", EXPECTED[student]) for student, score in room.scores().items())


def test_kill_9_at_random_moments(room):
    moments = [
        lambda: (room.work / "submitted").exists(),
        lambda: any(room.work.glob("*gradebook*")),
        lambda: count_graded(room) >= 2,
        lambda: count_graded(room) >= 9,
    ]
    rng = random.Random(0)
    for moment in moments:
        run = psutil.Popen(room.command, cwd=room.root, stdout=subprocess.DEVNULL)
        wait_until(moment)
        time.sleep(rng.uniform(0, 0.05))
        family = run.children(recursive=True)
        run.kill()
        run.wait()
        wait_until(lambda family=family: not any(map(is_alive, family)))
        assert_nothing_false(room)
    subprocess.run(room.command, cwd=room.root, check=True, capture_output=True)
    assert room.scores() == EXPECTED
    assert all(f"{EXPECTED[s]} of 10 points" in room.feedback(s) for s in CLASS)


def is_alive(process):
    with contextlib.suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def test_failed_writes(room):
    import resource

    # These stop it while it creates the gradebook, and while it stores grades.
    for limit in 30_000, 60_000:
        result = subprocess.run(
            room.command,
            cwd=room.root,
            capture_output=True,
            text=True,
            preexec_fn=lambda limit=limit: resource.setrlimit(
                resource.RLIMIT_FSIZE, (limit, limit)
            ),
        )
        assert result.returncode == 2 and "Traceback" not in result.stderr, result.stderr
        assert_nothing_false(room)
        if limit == 30_000:
            room.run(*room.command[3:], "--time-limit", 9)  # makes the gradebook
            room.command += ["--time-limit=10"]  # so that all are graded again
    subprocess.run(room.command, cwd=room.root, check=True, capture_output=True)
    assert room.scores() == EXPECTED


def test_a_killed_dask_worker(room):
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(
        n_workers=0, processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address=None
    )
    start = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address, "--no-nanny"]
    start += [
        "--nthreads=2",
        "--host=127.0.0.1",
        "--no-dashboard",
        "--dashboard-address=127.0.0.1:0",
    ]
    workers = [subprocess.Popen(start, cwd=room.root, stderr=subprocess.DEVNULL) for _ in range(2)]
    try:
        wait_until(lambda: len(cluster.scheduler.workers) == 2)
        run = subprocess.Popen(
            [*room.command, "--scheduler", cluster.scheduler_address], cwd=room.root
        )
        wait_until(lambda: count_graded(room) >= 2)
        workers[0].kill()
        assert run.wait(120) == 0
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()
        cluster.close()
    assert room.scores() == EXPECTED
