"""How long work reports on itself, whoever is watching."""

from collections.abc import Callable

# Called with what is being done, how much of it is finished, and how much there is (0: unknown).
Progress = Callable[[str, int, int], None]


def unwatched(_task: str, _done: int, _total: int) -> None:
    """The Progress of work that nobody watches."""
