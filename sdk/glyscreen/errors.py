"""Errors whose message is meant for the user: it names the cause and, where there is one, the cure."""

from collections.abc import Sequence


class GlyscreenError(ValueError):
    """Unusable input. The command line prints the message and exits with status 2."""


class ModelError(GlyscreenError):
    """A model file is missing, damaged, foreign, too new or of the wrong kind for the job."""


def listed(numbers: Sequence[object], count: int | None = None) -> str:
    """The first few of a long list."""
    more = (len(numbers) if count is None else count) - 10
    return ", ".join(map(str, numbers[:10])) + (f" and {more:,} more" if more > 0 else "")
