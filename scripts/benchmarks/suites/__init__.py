"""The suites by name. Each fills in the Outcome it is given, or raises Unavailable."""

from collections.abc import Callable

from benchmarks.outcome import Outcome
from benchmarks.settings import Settings
from benchmarks.suites import command, cpu, gpu

SUITES: dict[str, Callable[[Settings, Outcome], None]] = {
    "gpu": gpu.run,
    "cpu": cpu.run,
    "command": command.run,
}
