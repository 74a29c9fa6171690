"""What a suite found, as Markdown and as JSON."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from benchmarks.process import Failed, Unavailable

Row = Mapping[str, str | int | float | None]


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    number_format: str = ""  # empty for text

    def cell(self, row: Row) -> str:
        value = row[self.key]
        return "-" if value is None else format(value, self.number_format)


@dataclass
class Outcome:
    suite: str
    caption: str = ""
    device: str = "unknown"
    columns: Sequence[Column] = ()
    rows: list[Row] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    seconds: float = 0.0

    def note(self, subject: str, problem: Failed | Unavailable) -> None:
        notes = self.skipped if isinstance(problem, Unavailable) else self.failures
        notes.append(f"{subject}: {problem}")

    def figures(self) -> dict[str, object]:
        return {key: getattr(self, key) for key in ("device", "rows", "skipped", "failures", "seconds")}

    def markdown(self) -> str:
        paragraphs = [f"## {self.suite}"]
        if self.rows:
            paragraphs.append(f"{self.caption}\nDevice: {self.device}. The suite took {self.seconds:.0f} s.")
            paragraphs.append(markdown_table(self.columns, self.rows))
        for verdict, notes in (("Skipped", self.skipped), ("FAILED", self.failures)):
            for note in notes:
                summary, _, quoted = note.partition("\n")
                paragraphs.append(f"{verdict} {summary}\n\n{textwrap.indent(quoted, '    ')}".rstrip())
        return "\n\n".join(paragraphs) + "\n"


def markdown_table(columns: Sequence[Column], rows: Sequence[Row]) -> str:
    def aligned_cells(column: Column) -> list[str]:
        heading, *cells = texts = [column.heading, *(column.cell(row) for row in rows)]
        width = max(map(len, texts))
        if column.number_format:
            return [heading.rjust(width), "-" * (width - 1) + ":", *(cell.rjust(width) for cell in cells)]
        return [heading.ljust(width), "-" * width, *(cell.ljust(width) for cell in cells)]

    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*map(aligned_cells, columns), strict=True))
