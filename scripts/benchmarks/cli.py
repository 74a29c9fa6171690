"""Times gpusolve beside library baselines and checks that their results agree.

suites:
  gpu      parameter sweeps against cuFFT, cuSPARSE, hand-written kernels and JAX
  cpu      a spectral sweep on one core against FFTW
  command  wall-clock time of the whole command, with the kernel cache cold and warm

Tables go to standard output and progress to standard error. What this machine cannot run is skipped,
with the reason. The exit status is 1 if a result differs, a program fails or nothing could be measured.
"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path

from benchmarks.outcome import Outcome
from benchmarks.process import Failed, Unavailable
from benchmarks.settings import REPOSITORY, Settings
from benchmarks.suites import SUITES
from benchmarks.workloads import WORKLOADS


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="default: all")
    parser.add_argument(
        "--program", type=Path, default=REPOSITORY / "build/gpusolve", help="default: build/gpusolve"
    )
    parser.add_argument(
        "--runs",
        type=parse_run_counts,
        default="2000,32768",
        metavar="N,..",
        help="sweep sizes of the gpu suite (default: %(default)s)",
    )
    parser.add_argument(
        "--workloads",
        type=lambda text: text.split(","),
        default=",".join(WORKLOADS),
        metavar="NAME,..",
        help="workloads of the gpu and cpu suites (default: %(default)s)",
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures to FILE")
    arguments = parser.parse_args()
    for kind, names, known in (
        ("suite", arguments.suites, SUITES),
        ("workload", arguments.workloads, WORKLOADS),
    ):
        for name in names:
            if name not in known:
                parser.error(f"unknown {kind} '{name}'; choose from {', '.join(known)}")
    if not (arguments.program.is_file() and os.access(arguments.program, os.X_OK)):
        parser.error(f"{arguments.program} is not a program; build it, or name another with --program")
    if arguments.json and (arguments.json.is_dir() or not os.access(arguments.json.parent, os.W_OK)):
        parser.error(f"cannot write {arguments.json}")
    return arguments


def parse_run_counts(text: str) -> list[int]:
    counts = text.split(",")
    if not all(count.isdecimal() and int(count) >= 2 for count in counts):
        raise argparse.ArgumentTypeError("expected whole numbers of 2 or more, separated by commas")
    return sorted({int(count) for count in counts})


def run_suite(name: str, arguments: argparse.Namespace) -> Outcome:
    outcome = Outcome(name)
    start = time.perf_counter()
    with tempfile.TemporaryDirectory(prefix="gpusolve-bench-") as scratch:
        settings = Settings(arguments.program.resolve(), arguments.runs, arguments.workloads, Path(scratch))
        try:
            SUITES[name](settings, outcome)
        except (Failed, Unavailable) as problem:
            outcome.note(f"the {name} suite", problem)
    outcome.seconds = time.perf_counter() - start
    return outcome


def main() -> int:
    arguments = parse_arguments()
    outcomes = []
    for name in dict.fromkeys(arguments.suites or SUITES):
        outcomes.append(run_suite(name, arguments))
        # Report suite by suite, so that an interrupted benchmark keeps what it has measured.
        print(outcomes[-1].markdown(), flush=True)
        if arguments.json:
            figures = {outcome.suite: outcome.figures() for outcome in outcomes}
            arguments.json.write_text(json.dumps(figures, indent=2) + "\n")
    measured = any(outcome.rows for outcome in outcomes)
    return 0 if measured and not any(outcome.failures for outcome in outcomes) else 1
