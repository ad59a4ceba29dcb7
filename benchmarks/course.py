"""Explorers, whole lectures and commands, each in a process of its own on one thread."""

import json
import os
import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient

from benchmarks.report import Report
from benchmarks.timing import duration
from cs4786lib.grading.threads import ONE_THREAD


def frames(notebooks: list[Path]) -> Report:
    """A row for each notebook. Each explorer counts once, by its median frame."""
    rows, all_ratios, slowest = [], [], 0.0
    for path in notebooks:
        command = [sys.executable, "-m", "benchmarks.frames", str(path)]
        explorers = json.loads(subprocess.check_output(command, env=os.environ | ONE_THREAD))
        for each in explorers:
            print(path.stem, each, file=sys.stderr)
        if ratios := [each["peer"] / each["ours"] for each in explorers]:
            all_ratios += ratios
            times = [each["ours"] for each in explorers]
            spans = statistics.median(times), max(times), max(each["worst"] for each in explorers)
            slowest = max(slowest, spans[2])
            figures = f"{statistics.median(ratios):.1f}", f"{min(ratios):.1f}"
            rows.append([path.stem, str(len(explorers)), *map(duration, spans), *figures])
    header = [
        "Notebook",
        "Explorers",
        "Median",
        "Slowest explorer",
        "Slowest frame",
        "Median ratio",
        "Lowest ratio",
    ]
    summary = f"Median ratio over {len(all_ratios)} explorers: {statistics.median(all_ratios):.1f}."
    return Report(header, rows, f"{summary} Slowest frame: {duration(slowest)}.")


def _run_all(lecture: Path) -> tuple[float, float, int]:
    """Seconds for all cells, seconds for the first (the imports), and the kernel's peak bytes."""
    notebook = nbformat.read(lecture, as_version=4)
    client = NotebookClient(notebook, store_widget_state=False)
    peak, done, times = [0], threading.Event(), []
    with client.setup_kernel(env=os.environ | ONE_THREAD):
        kernel = psutil.Process(client.km.provisioner.pid)  # type: ignore[union-attr]

        def watch() -> None:
            while not done.wait(0.02):
                peak[0] = max(peak[0], kernel.memory_info().rss)

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            for index, cell in enumerate(notebook.cells):
                if cell.cell_type == "code":
                    start = time.perf_counter()
                    client.execute_cell(cell, index)
                    times.append(time.perf_counter() - start)
        finally:
            done.set()
            watcher.join()
    return sum(times), times[0], peak[0]


def run_all(lectures: list[Path]) -> Report:
    results = [_run_all(lecture) for lecture in lectures]
    rows = [
        [lecture.stem, duration(total), duration(imports), f"{peak / 1e6:.0f} MB"]
        for lecture, (total, imports, peak) in zip(lectures, results, strict=True)
    ]
    median = duration(statistics.median(total for total, _, _ in results))
    header = ["Lecture", "Run All", "Import cell", "Peak memory"]
    longest, imports, peak = map(max, zip(*results, strict=True))
    summary = (
        f"Run All: median {median}, longest {duration(longest)}. Slowest import cell: "
        f"{duration(imports)}. Most memory: {peak / 1e6:.0f} MB."
    )
    return Report(header, rows, summary)


def _command_time(*arguments: str) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.check_output([sys.executable, "-m", "cs4786lib", *arguments])
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def commands(masters: list[Path]) -> Report:
    helping, checks = _command_time("--help"), [_command_time("check", str(m)) for m in masters]
    rows = [["cs4786 --help", duration(helping)]]
    rows += [[f"cs4786 check {m.stem}", duration(t)] for m, t in zip(masters, checks, strict=True)]
    summary = f"--help: {duration(helping)}. Slowest check: {duration(max(checks, default=0))}."
    return Report(["Command", "Wall time"], rows, summary)
