"""What the command line hands to a suite."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Settings:
    program: Path
    run_counts: list[int]
    row_patterns: list[str]
    baselines: bool
    samples: int  # timings of each thing
    scratch: Path  # empty, and removed when the suite ends

    def wants(self, row: str) -> bool:
        return any(fnmatchcase(row, pattern) for pattern in self.row_patterns)
