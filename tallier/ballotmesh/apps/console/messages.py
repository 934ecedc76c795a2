"""What the parts of the console tell the application."""

from dataclasses import dataclass

from textual.message import Message


@dataclass
class StepWanted(Message):
    step_id: str


@dataclass
class Progressed(Message):
    """With an empty `task`, the work is over."""

    task: str = ""
    done: int = 0
    total: int = 0


class ElectionChanged(Message):
    """Some work has ended: the folder is read again, and every step is drawn again."""
