"""The one process that runs every JAX baseline. ../worker.py describes the exchange.

Its arguments are the device and the requests to compile ahead. A request is a JSON list: a module of this
package, a case folder, and further arguments of that module's `compile_case`.
"""

import importlib
import json
import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import jax

from benchmarks.case import Case
from benchmarks.worker import DONE, FAILED, NO_DEVICE_STATUS

Compilation = Future[Callable[[], None]]


def start_compiling(pool: ThreadPoolExecutor, request: str) -> Compilation:
    module, folder, *arguments = json.loads(request)
    try:
        # Imported on this thread, since packages that import each other can deadlock on several.
        compile_case = importlib.import_module(f"benchmarks.baselines.{module}").compile_case
    except Exception as error:
        failed: Compilation = Future()
        failed.set_exception(error)
        return failed
    return pool.submit(compile_case, Case(Path(folder)), *arguments)


def compile_all(requests: list[str]) -> dict[str, Compilation]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return {request: start_compiling(pool, request) for request in requests}


def main(device: str, *requests: str) -> int:
    if jax.default_backend() != device:
        print(f"the installed jax cannot use the {device}", file=sys.stderr)
        return NO_DEVICE_STATUS
    replies, sys.stdout = sys.stdout, sys.stderr  # what a package prints must not pass for a reply
    # Diffrax's come last and take longest.
    compiled = compile_all(list(reversed(requests)))
    print(DONE, file=replies, flush=True)
    for request in map(str.strip, sys.stdin):
        compilation = compiled.pop(request, None) or compile_all([request])[request]
        if error := compilation.exception():
            print(FAILED, repr(error)[:500].replace("\n", " "), file=replies, flush=True)
        else:
            compilation.result()()  # an error here ends the process, since it may have spoilt the device
            print(DONE, file=replies, flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
