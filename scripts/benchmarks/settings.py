"""What the command line hands to a suite."""

from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Settings:
    program: Path
    run_counts: list[int]
    workloads: list[str]
    scratch: Path  # empty, and removed when the suite ends
