"""What a suite found, as JSON and Markdown. Rows are printed as they come, so an interruption keeps them."""

import math
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from benchmarks.process import Failed, Unavailable, announce

Row = Mapping[str, str | int | float | None]


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    number_format: str = ""  # empty for text
    width: int = 8

    def cell(self, row: Row) -> str:
        value = row.get(self.key)
        return "-" if value is None else format(value, self.number_format)

    def pad(self, text: str) -> str:
        return (text.rjust if self.number_format else text.ljust)(max(self.width, len(self.heading)))

    def rule(self) -> str:
        return "-" * (len(self.pad("")) - 1) + (":" if self.number_format else "-")


@dataclass(frozen=True)
class Table:
    caption: str
    columns: Sequence[Column]

    def line(self, cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(Column.pad, self.columns, cells))} |"

    def head(self) -> str:
        headings = self.line(column.heading for column in self.columns)
        return f"\n{self.caption}\n\n{headings}\n{self.line(map(Column.rule, self.columns))}"


@dataclass
class Outcome:
    suite: str
    device: str = "unknown"
    rows: list[Row] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    seconds: float = 0.0
    open_table: Table | None = None

    def add(self, table: Table, row: Row) -> None:
        if table != self.open_table:
            print(table.head())
            self.open_table = table
        print(table.line(column.cell(row) for column in table.columns), flush=True)
        # JSON has no NaN.
        lost = {
            key: None for key, value in row.items() if isinstance(value, float) and not math.isfinite(value)
        }
        self.rows.append({**row, **lost})

    @contextmanager
    def noting(self, subject: str) -> Iterator[None]:
        """Whatever goes wrong inside must not cost the other figures."""
        try:
            yield
        except Unavailable as problem:
            if f"{subject}: {problem}" not in self.skipped:
                self.skipped.append(f"{subject}: {problem}")
        except Exception as problem:
            details = "" if isinstance(problem, Failed) else "\n" + traceback.format_exc(limit=-3)
            self.failures.append(f"{subject}: {problem}{details}")
            announce(f"FAILED {subject}: {problem}{details}")

    def figures(self) -> dict[str, object]:
        return {key: getattr(self, key) for key in ("device", "rows", "skipped", "failures", "seconds")}

    def closing(self) -> str:
        lines = [f"Device: {self.device}. The suite took {self.seconds:.0f} s."] if self.rows else []
        for verdict, notes in (("Skipped", self.skipped), ("FAILED", self.failures)):
            lines += [f"- {verdict} {note.splitlines()[0]}" for note in notes]
        return "\n".join(["", *lines, ""])
