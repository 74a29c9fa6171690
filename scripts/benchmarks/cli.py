"""Times gpusolve beside library baselines and checks that their results agree.

suites:
  gpu           parameter sweeps against cuFFT, cuSPARSE, hand-written kernels and JAX
  breadth       other sizes, fields and run counts, Newton's method, ODEs, and what measures and
                chosen steps cost
  cpu           a spectral sweep on one core against FFTW
  command       wall-clock time of the whole command, with the kernel cache cold and warm
  campaign      whole commands of large sweeps: many runs, a large result, runs that stop early
  linsolve      an iteration of CG and BiCGSTAB against cuSPARSE and cuBLAS
  linsolve-cpu  the same on the CPU against Eigen, and reading Matrix Market against SciPy

Rows go to standard output as they finish, and progress to standard error. What this machine cannot run is
skipped, with the reason. The exit status is 1 if a result differs, a program fails or nothing was measured.
"""

import argparse
import fnmatch
import json
import os
import tempfile
import textwrap
import time
from pathlib import Path

from benchmarks.outcome import Outcome
from benchmarks.settings import REPOSITORY, Settings
from benchmarks.suites import SUITES


def row_listing() -> str:
    lines = [f"  {name:14}{' '.join(suite.rows)}" for name, suite in SUITES.items()]
    wrapper = textwrap.TextWrapper(100, subsequent_indent=" " * 16, break_on_hyphens=False)
    return "\n".join(["rows:", *map(wrapper.fill, lines)])


def suites_with_rows(suites: list[str], patterns: list[str]) -> list[str]:
    return [
        name for name in suites if any(fnmatch.filter(SUITES[name].rows, pattern) for pattern in patterns)
    ]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=row_listing(), formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help="default: all")
    parser.add_argument(
        "--program", type=Path, default=REPOSITORY / "build/gpusolve", help="default: build/gpusolve"
    )
    parser.add_argument(
        "--runs",
        type=lambda text: sorted(set(map(parse_count, text.split(",")))),
        default="2000,32768",
        metavar="N,..",
        help="sweep sizes of the gpu suite (default: %(default)s)",
    )
    parser.add_argument(
        "--rows",
        type=lambda text: text.split(","),
        default="*",
        metavar="NAME,..",
        help="the rows to measure; * and ? match as in a shell (default: all)",
    )
    parser.add_argument("--no-baselines", action="store_true", help="time gpusolve alone")
    defaults = ", ".join(f"{suite.samples} in {name}" for name, suite in SUITES.items())
    parser.add_argument(
        "--samples", type=parse_count, metavar="N", help=f"timings in each median (default: {defaults})"
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures to FILE")
    arguments = parser.parse_args()
    arguments.suites = list(dict.fromkeys(arguments.suites or SUITES))
    for name in arguments.suites:
        if name not in SUITES:
            parser.error(f"unknown suite '{name}'; choose from {', '.join(SUITES)}")
    for pattern in arguments.rows:
        if not suites_with_rows(arguments.suites, [pattern]):
            parser.error(f"no row of {', '.join(arguments.suites)} matches '{pattern}'; --help lists them")
    if not (arguments.program.is_file() and os.access(arguments.program, os.X_OK)):
        parser.error(f"{arguments.program} is not a program; build it, or name another with --program")
    if arguments.json and (arguments.json.is_dir() or not os.access(arguments.json.parent, os.W_OK)):
        parser.error(f"cannot write {arguments.json}")
    return arguments


def parse_count(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"expected a positive whole number, not '{text}'")
    return int(text)


def run_suite(name: str, arguments: argparse.Namespace) -> Outcome:
    outcome = Outcome(name)
    start = time.perf_counter()
    with tempfile.TemporaryDirectory(prefix="gpusolve-bench-") as scratch:
        settings = Settings(
            program=arguments.program.resolve(),
            run_counts=arguments.runs,
            row_patterns=arguments.rows,
            baselines=not arguments.no_baselines,
            samples=arguments.samples or SUITES[name].samples,
            scratch=Path(scratch),
        )
        with outcome.noting(f"the {name} suite"):
            SUITES[name].run(settings, outcome)
    outcome.seconds = time.perf_counter() - start
    return outcome


def main() -> int:
    arguments = parse_arguments()
    outcomes = []
    for name in suites_with_rows(arguments.suites, arguments.rows):
        print(f"## {name}", flush=True)
        outcomes.append(run_suite(name, arguments))
        print(outcomes[-1].closing(), flush=True)
        if arguments.json:
            figures = {outcome.suite: outcome.figures() for outcome in outcomes}
            arguments.json.write_text(json.dumps(figures, indent=2) + "\n")
    measured = any(outcome.rows for outcome in outcomes)
    return 0 if measured and not any(outcome.failures for outcome in outcomes) else 1
