"""The error for a cause that the user can mend."""

import difflib
import traceback
from collections.abc import Iterable


class ProfilerError(Exception):
    """A mistake in the input, the options or a plugin. Its message names the cause and the next step.

    >>> profiler.read("absent.csv")
    Traceback (most recent call last):
    profiler.errors.ProfilerError: absent.csv does not exist. Check the path.
    """


class Unsupported(ProfilerError):
    """The input lacks what something needs. A report says so in that thing's place, and goes on.

    >>> profiler.read("examples/tweets.csv").require(["followers"], "Reach")
    Traceback (most recent call last):
    profiler.errors.Unsupported: Reach needs followers, which this input does not have.
    """


def unknown(what: str, name: str, choices: Iterable[str]) -> ProfilerError:
    """The error for a name that is not among `choices`, with the nearest one if it looks like a typo."""
    choices = sorted(choices)
    close = difflib.get_close_matches(name, choices, n=1)
    hint = f" (did you mean '{close[0]}'?)" if close else ""
    return ProfilerError(f"There is no {what} '{name}'{hint}. The choices are: {listed(choices, 40) or 'none'}.")


def explained(error: BaseException) -> str:
    """Why something failed, in one line. For a bug, that is its type and where it was raised."""
    if isinstance(error, ProfilerError):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"


def listed(items: Iterable[object], most: int = 3) -> str:
    """The first few items, and how many more there are."""
    items = [str(item) for item in items]
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def counted(number: int, noun: str) -> str:
    """A number with its noun, in the plural unless it is 1.

    >>> profiler.counted(1200, "author")
    '1,200 authors'
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
