"""Detect the regular lattices on which the walls of an image may lie.

Along each axis, walls begin at one phase of the pitch and end at another. This divides each period
into a wall band and a floor band: a line and a cell, or two equal blocks.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mazegame.core.tile_map import Mask
from mazegame.formats.candidate import PixelExtents
from mazegame.plugins.importers.image.pixels import MAX_TINY_SIDE

MAX_LATTICES = 6


class LatticeAxis(NamedTuple):
    """The periodic structure of a lattice along one axis, in pixels."""

    length: int
    pitch: float
    phase: float  # where a wall band begins
    line_width: float  # the width of a wall band
    is_exact: bool  # every edge lies exactly on the lattice
    is_dense: bool = True  # walls begin in nearly every period, and there are several

    @property
    def narrow_fraction(self) -> float:
        """The width of the narrower band as a fraction of the pitch."""
        return min(self.line_width, self.pitch - self.line_width) / self.pitch

    @property
    def tolerance(self) -> float:
        """The distance in pixels by which blur and rounding may move an edge off the lattice."""
        return 0 if self.is_exact else 1.5 + self.pitch / 40

    def compute_bands(self) -> tuple[PixelExtents, Mask]:
        """Return the pixel extent of each band, and a mask of the wall bands."""
        periods = np.arange(-1, self.length / self.pitch + 1) * self.pitch + self.phase
        boundaries = np.add.outer(periods, (0, self.line_width)).ravel()
        if self.line_width < self.pitch / 3:  # a border at the image edge may be slightly offset
            boundaries[::2][abs(boundaries[::2] - self.length) < self.tolerance / 2] = (
                self.length - 1
            )
            boundaries[1::2][abs(boundaries[1::2]) < self.tolerance / 2] = 1
        edges = np.column_stack([boundaries[:-1], boundaries[1:]]).clip(0, self.length)
        is_line = np.arange(len(edges)) % 2 == 0
        # A clipped line is still the border, but a small fraction of a block is an artefact.
        min_width = np.where(
            is_line & (self.line_width < self.pitch / 3), 0.3, 0.3 * np.diff(boundaries)
        )
        is_kept = (edges[:, 1] - edges[:, 0] > min_width) & (np.diff(boundaries) > 0.5)
        return edges[is_kept], is_line[is_kept]


Lattice = tuple[LatticeAxis, LatticeAxis]


def detect_lattices(foreground: Mask, is_sharp: bool) -> list[Lattice]:
    """Return up to `MAX_LATTICES` lattices that fit `foreground`, coarsest first."""
    row_axes = list(_iter_axes(foreground, is_sharp))
    column_axes = list(_iter_axes(foreground.T, is_sharp))
    pairs = [(y, x) for y, x in product(row_axes, column_axes) if _is_matching_pair(y, x)]
    coarsest = zip(row_axes[:1], column_axes[:1], strict=False)
    matched = {axis for pair in pairs for axis in pair if all(each.is_dense for each in pair)}
    pairs = [
        pair for pair in coarsest if _is_stretched_pair(*pair) and not matched & {*pair}
    ] + pairs
    return _remove_spurious_fits(pairs)[:MAX_LATTICES]


def _remove_spurious_fits(pairs: list[Lattice]) -> list[Lattice]:
    """Remove the approximate fits with few walls from `pairs` if there is an exact fit.

    A few walls fit some lattice by chance.
    """
    exact = [(y, x) for y, x in pairs if y.is_exact and x.is_exact and y.pitch > 2.5]
    return [(y, x) for y, x in pairs if not exact or (y, x) in exact or (y.is_dense and x.is_dense)]


def _is_matching_pair(one: LatticeAxis, other: LatticeAxis) -> bool:
    width_difference = abs(one.line_width - other.line_width) / one.pitch
    return (
        abs(one.pitch / other.pitch - 1) < 0.04
        and min(width_difference, 1 - width_difference) < 0.2
    )


def _is_stretched_pair(one: LatticeAxis, other: LatticeAxis) -> bool:
    is_similar = abs(one.narrow_fraction - other.narrow_fraction) < 0.15
    has_many_periods = all(
        axis.is_dense and axis.length > 2.9 * axis.pitch for axis in (one, other)
    )
    return has_many_periods and is_similar and min(one.pitch, other.pitch) > 6


def iter_lattices_of_size(shape: tuple[int, ...], size: tuple[int, int]) -> Iterator[Lattice]:
    """Yield lattices that divide `shape` pixels into `size` tiles.

    Equal blocks come first, then lines of several widths between cells.
    """
    pairs = list(zip(shape, size, strict=True))
    y, x = (LatticeAxis(length, length / count, 0, 0, length == count) for length, count in pairs)
    yield y, x
    for line_fraction in (
        (0.04, 0.1, 0.2, 0.33) if all(count % 2 and count > 1 for count in size) else ()
    ):
        pitches = [(length, length / (count // 2 + line_fraction)) for length, count in pairs]
        y, x = (
            LatticeAxis(length, pitch, 0, max(0.6, line_fraction * pitch), False)
            for length, pitch in pitches
        )
        yield y, x


def _iter_axes(foreground: Mask, is_sharp: bool) -> Iterator[LatticeAxis]:
    """Yield an axis for each peak in the spectrum of the row edges, largest pitch first."""
    edges = np.zeros((2, len(foreground)))
    edges[0, 1:] = (foreground[1:] > foreground[:-1]).sum(axis=1, dtype=np.int32)
    edges[1, 1:] = (foreground[1:] < foreground[:-1]).sum(axis=1, dtype=np.int32)
    if np.count_nonzero(edges) < 3 or not edges.any(axis=1).all():
        return
    size = 16 << len(foreground).bit_length()
    spectrum = np.fft.rfft(edges, size)
    coherence = np.append(abs(spectrum).sum(axis=0) / edges.sum(), 0)
    peaks = 1 + np.flatnonzero(
        (coherence[1:-1] > coherence[:-2]) & (coherence[1:-1] >= coherence[2:])
    )
    for peak in peaks[(coherence[peaks] > 0.7) & (peaks > 1.8 * size / len(foreground))][:60]:
        initial_fit = np.append(-np.angle(spectrum[:, peak]) / (2 * np.pi), 1) * size / peak
        if axis := _fit_axis(edges, initial_fit, is_sharp, max(foreground.shape) <= MAX_TINY_SIDE):
            yield axis


def _fit_axis(
    edges: PixelExtents, fit: NDArray[np.float64], is_sharp: bool, is_tiny: bool
) -> LatticeAxis | None:
    """Refine `fit` to `edges` by weighted least squares.

    Return None if it fits poorly. `fit` is the initial estimate of (wall start, wall end, pitch),
    and is modified in place.
    """
    kind, index = np.nonzero(edges)
    weight = edges[kind, index]
    period = np.round((index - fit[kind]) / fit[2])
    terms = np.column_stack([kind == 0, kind == 1, period])
    for inlier_distance in (fit[2] / 4, 1 + fit[2] / 40):  # exclude line ends as outliers
        sqrt_weights = np.sqrt(weight) * (abs(index - terms @ fit) < inlier_distance)
        fit += np.linalg.lstsq(
            terms * sqrt_weights[:, None], (index - terms @ fit) * sqrt_weights, rcond=None
        )[0]
    residuals = abs(index - terms @ fit)
    start_phase, end_phase, pitch = fit.tolist()
    is_good_fit = weight[residuals > min(pitch / 5, 1.5 + pitch / 40)].sum() <= weight.sum() / 4
    if is_sharp and (pitch < 7 or is_tiny):  # sampling cannot catch a bad fit of so few pixels
        is_good_fit = residuals.max() < (0.65 if pitch > 2.1 and not is_tiny else 0.01)
    is_exact = bool(residuals.max() < 0.01)
    line_count = max(len(np.unique(period[kind == edge])) for edge in (0, 1))
    is_dense = line_count >= max(3, 0.8 * edges.shape[1] / pitch - 1)
    if not (is_good_fit and pitch > (1.99 if is_sharp and (is_exact or is_dense) else 4)):
        return None
    line_width = (end_phase - start_phase + 1e-6) % pitch
    return LatticeAxis(edges.shape[1], pitch, start_phase % pitch, line_width, is_exact, is_dense)
