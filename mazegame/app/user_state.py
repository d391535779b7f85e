"""The user's settings and progress, and the queued notifications and sound cues."""

from enum import Enum, auto
from typing import NamedTuple

from mazegame.storage.progress import Progress
from mazegame.storage.settings import Settings


class SoundCue(Enum):
    """An event that plays a sound."""

    WALL = auto()
    ERASE = auto()
    REJECTED = auto()
    STEP = auto()
    CHECKPOINT = auto()
    TRAPDOOR = auto()
    TICK = auto()
    DANGER = auto()
    STAR = auto()
    SECOND_STAR = auto()
    THIRD_STAR = auto()
    GOAL = auto()
    LOST = auto()


STAR_CUES = (SoundCue.STAR, SoundCue.SECOND_STAR, SoundCue.THIRD_STAR)


class Notification(NamedTuple):
    message: str
    is_error: bool = False


class UserState:
    def __init__(self) -> None:
        self.settings = Settings()
        self.progress = Progress()
        self.cues: list[SoundCue] = []
        self.pitch = 0.0  # of the latest cue, from 0 to 1
        self.notifications: list[Notification] = []

    def notify(self, message: str, is_error: bool = False) -> None:
        self.notifications.append(Notification(message, is_error))

    def play_cue(self, cue: SoundCue, pitch: float = 0) -> None:
        self.cues.append(cue)
        self.pitch = min(1, max(0, pitch))

    def report_placement(
        self, error_message: str, cue: SoundCue = SoundCue.WALL, pitch: float = 0
    ) -> str:
        """Report a wall placement and return `error_message`.

        An empty message means success, and clears the previous notification.
        """
        self.play_cue(SoundCue.REJECTED if error_message else cue, pitch)
        self.notify(error_message, is_error=True)
        return error_message
