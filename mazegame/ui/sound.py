"""Synthesised sound effects in one musical key. Silent if there is no audio device."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

from mazegame.app.user_state import SoundCue

SAMPLE_RATE = 44_100

PEAK_AMPLITUDE = 0.24  # of full scale, so that four at once do not clip
ATTACK_SECONDS = 0.004  # seconds
C5 = 523.25  # hertz. A laptop's speakers give little below 300
SCALE = (0, 2, 4, 7, 9, 12, 14, 16, 19)  # pentatonic, in semitones: no two of these clash

# (frequency multiple, amplitude) of each partial
WOOD = ((1, 1), (2, 0.2), (3.9, 0.25))
BELL = ((1, 1), (2, 0.35), (3, 0.15), (4.1, 0.08))
REED = ((1, 1), (2, 0.4), (3, 0.25))


class SoundEffect(NamedTuple):
    notes: tuple[int, ...]  # semitones above C5, in playing order
    note_duration: float  # seconds per note
    partials: tuple[tuple[float, float], ...] = WOOD
    note_interval: float = 0.07
    gain: float = 1
    pitch_bend: float = 0  # semitones, over each note
    follows_pitch: bool = False  # pitch rises with the score


SOUND_EFFECTS = {
    SoundCue.WALL: SoundEffect((-5,), 0.16, follows_pitch=True),
    SoundCue.ERASE: SoundEffect((-5,), 0.1, pitch_bend=5, gain=0.6),
    SoundCue.REJECTED: SoundEffect((-6, -7), 0.1, REED, gain=0.6),
    SoundCue.STEP: SoundEffect((0,), 0.07, gain=0.3, follows_pitch=True),
    SoundCue.CHECKPOINT: SoundEffect((12, 19), 0.3, BELL, gain=0.8),
    SoundCue.TRAPDOOR: SoundEffect((14,), 0.35, REED, pitch_bend=-19, gain=0.7),
    SoundCue.TICK: SoundEffect((7,), 0.08, gain=0.7),
    SoundCue.DANGER: SoundEffect((-8, -8), 0.11, note_interval=0.13, gain=0.8),
    SoundCue.STAR: SoundEffect((12,), 0.5, BELL),
    SoundCue.SECOND_STAR: SoundEffect((12, 16), 0.55, BELL, note_interval=0.1),
    SoundCue.THIRD_STAR: SoundEffect((12, 16, 19, 24), 0.8, BELL, note_interval=0.1),
    SoundCue.GOAL: SoundEffect((0, 4, 7, 12, 7, 12), 0.5, BELL, note_interval=0.1),
    SoundCue.LOST: SoundEffect((3, 0, -2, -5), 0.45, REED, note_interval=0.18, gain=0.8),
}


@contextmanager
def suppress_stderr() -> Iterator[None]:
    """Redirect file descriptor 2 to the null device, to hide audio and video driver noise."""
    if sys.__stderr__ is None:  # pythonw has no console
        yield
        return
    saved_stderr = os.dup(2)
    with open(os.devnull, "w") as devnull:  # noqa: PTH123
        os.dup2(devnull.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(saved_stderr, 2)
        os.close(saved_stderr)


def _synthesise_note(effect: SoundEffect, semitones: float) -> NDArray[np.float64]:
    """Synthesise one note of `effect`. Its envelope starts and ends at 0 to avoid clicks."""
    time = np.arange(int(SAMPLE_RATE * effect.note_duration)) / SAMPLE_RATE
    envelope = 1 - time / effect.note_duration
    frequency = C5 * 2 ** ((semitones + effect.pitch_bend * (1 - envelope)) / 12)
    phase = 2 * np.pi * np.cumsum(frequency) / SAMPLE_RATE
    note = np.zeros_like(time)
    for multiple, amplitude in effect.partials:
        # high partials decay faster
        note += amplitude * np.sin(multiple * phase) * envelope ** (2 + multiple)
    note *= np.sin(np.minimum(time / ATTACK_SECONDS, 1) * np.pi / 2) ** 2
    return note


def generate_samples(cue: SoundCue, transposition: int = 0) -> NDArray[np.int16]:
    effect = SOUND_EFFECTS[cue]
    gap = int(SAMPLE_RATE * effect.note_interval)
    samples = np.zeros(int(SAMPLE_RATE * effect.note_duration) + gap * (len(effect.notes) - 1))
    for number, semitones in enumerate(effect.notes):
        note = _synthesise_note(effect, semitones + transposition)
        samples[number * gap :][: len(note)] += note
    samples *= PEAK_AMPLITUDE * effect.gain * 2**15 / np.abs(samples).max()
    return samples.astype(np.int16)


class SoundPlayer:
    def __init__(self) -> None:
        self._sounds: dict[tuple[SoundCue, int], pygame.mixer.Sound] = {}

    @cached_property
    def _is_open(self) -> bool:
        try:
            with suppress_stderr():
                pygame.mixer.init(SAMPLE_RATE, -16, 1, allowedchanges=0)
        except pygame.error:
            return False
        return True

    def play_cues(self, cues: list[SoundCue], pitch: float, volume: float) -> None:
        """Play `cues`.

        The first call opens the audio device, which is slow, so call it before any sound is needed.
        """
        for cue in set(cues) if self._is_open else ():
            key = (
                cue,
                SCALE[round(pitch * (len(SCALE) - 1))] if SOUND_EFFECTS[cue].follows_pitch else 0,
            )
            if key not in self._sounds:
                self._sounds[key] = pygame.mixer.Sound(buffer=generate_samples(*key).tobytes())
            # approximates perceived loudness
            self._sounds[key].set_volume(min(1, max(0, volume)) ** 2)
            self._sounds[key].play()
