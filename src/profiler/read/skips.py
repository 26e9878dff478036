"""Keep count of the records that could not be read, so that nothing vanishes."""

import logging
from dataclasses import dataclass, field

from profiler.errors import ProfilerError, counted

logger = logging.getLogger(__name__)

MOST_SHOWN = 10


@dataclass(frozen=True, order=True)
class Skip:
    """A record that was left out. Line 0 means the whole file."""

    file: str
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.cause}"


@dataclass
class Skips:
    """The records skipped in one reading. With `strict`, the first is an error."""

    strict: bool = False
    records: list[Skip] = field(default_factory=list)

    def add(self, file: str, line: int, cause: str) -> None:
        """Note one bad record."""
        skip = Skip(file, line, cause)
        if self.strict:
            raise ProfilerError(f"{skip}. Mend it, or leave out --strict to skip it.")
        self.records.append(skip)

    def nothing_readable(self, where: object) -> ProfilerError:
        """The error for input that gave no posts at all."""
        cause = f"The first problem is in {min(self.records)}." if self.records else "Check that it is the right input."
        return ProfilerError(f"{where} holds no posts that could be read. {cause}")

    def report(self) -> None:
        """Log how many were skipped, and where the first few are."""
        if self.records:
            lines = [f"  {skip}" for skip in sorted(self.records)[:MOST_SHOWN]]
            more = [f"  and {len(self.records) - MOST_SHOWN:,} more"] if len(self.records) > MOST_SHOWN else []
            logger.warning("\n".join([f"Skipped {counted(len(self.records), 'bad record')}:", *lines, *more]))
