"""Sample tiles on a lattice, and measure how well they reproduce the image."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mazegame.core.tile_map import Mask
from mazegame.formats.candidate import Box
from mazegame.plugins.importers.image.lattice import Lattice, LatticeAxis
from mazegame.plugins.importers.image.pixels import Segmentation

Fractions = NDArray[np.float32]
MAX_FLOOR_INTENSITY = 0.27  # relative intensity below which a tile is floor
MIN_LINE_INTENSITY = 0.62  # relative intensity from which a line is wall
BLEED_TOLERANCE = 0.25  # intensity by which a blurred marker may change adjacent lines
MAX_NOISE_FRACTION = 0.02  # the fraction of a tile's pixels that may differ from its class


class AxisBands:
    """The extent of each row or column of tiles along one axis, and its sampling window."""

    def __init__(self, axis: LatticeAxis) -> None:
        self.edges, self.is_line = axis.compute_bands()
        self.is_wide = self.is_line == (axis.line_width > axis.pitch / 2)
        begin, end = self.edges.T
        # Sample a wide band inside its blurred edges. Widen a narrow band, which may be offset.
        inset = np.minimum(0.35 * (end - begin), axis.tolerance)
        self.is_hairline = (end - begin < min(2 * axis.tolerance + 1, axis.pitch / 3)) & (
            axis.tolerance > 0
        )
        inset[self.is_hairline & self.is_line] = -min(axis.tolerance, axis.pitch / 5)
        first = np.minimum(np.round(begin + inset), (begin + end) // 2).clip(0, axis.length - 1)
        last = np.round(end - inset).clip(first + 1, axis.length)
        self._windows = np.column_stack([first, last]).astype(int)

    def sample_rows(self, values: NDArray[Any], use_peak: bool) -> Fractions:
        """Return the transposed mean of the rows of `values` in each band.

        If `use_peak` is True, hairline bands use the maximum instead.
        """
        if len(self._windows) == len(values):  # one pixel per tile
            return values.T
        samples: Fractions = values[self._windows[:, 0]].astype(np.float32)
        for band in np.flatnonzero(np.diff(self._windows)[:, 0] > 1):
            first, last = self._windows[band]
            rows = values[first:last]
            is_peak = use_peak and self.is_hairline[band] and self.is_line[band]
            samples[band] = rows.max(axis=0) if is_peak else rows.mean(axis=0)
        return samples.T


class TileSample:
    """The tiles sampled from one region of an image on one lattice."""

    def __init__(
        self, segmentation: Segmentation, foreground: Mask, box: Box, lattice: Lattice
    ) -> None:
        self.box = box
        self.is_blurred = not segmentation.is_sharp
        self._bands = row_bands, column_bands = AxisBands(lattice[0]), AxisBands(lattice[1])
        self.is_dense = all(axis.is_dense for axis in lattice)
        is_exact = segmentation.is_sharp and all(axis.is_exact for axis in lattice)
        self.may_fit_by_chance = not (self.is_dense or is_exact)  # a few edges fit some lattice
        self.pitch = (box.bottom - box.top) / max(1, len(row_bands.edges))
        self._has_hairlines = lattice[0].narrow_fraction < 0.4
        self._is_cell = np.outer(row_bands.is_wide, column_bands.is_wide)
        coverage = self._sample_tiles(foreground, use_peak=True)
        self.wall: Mask = coverage > 0.5
        self.markers = {
            name: self._find_marker_tiles(mask) for name, mask in segmentation.markers.items()
        }
        self.ambiguous_mask = np.zeros_like(self.wall)
        self.has_grid_lines = self.has_thin_walls = self.has_thick_walls = False
        self._tile_bands = np.ones_like(row_bands.is_wide), np.ones_like(column_bands.is_wide)
        self._classify_wall_style(lattice)
        self._classify_tiles(
            self._sample_tiles(segmentation.intensity, use_peak=segmentation.is_sharp), coverage
        )

    @property
    def marker_mask(self) -> Mask:
        return np.asarray(np.any([np.zeros_like(self.wall), *self.markers.values()], axis=0))

    def _sample_tiles(self, values: NDArray[Any], use_peak: bool = False) -> Fractions:
        row_bands, column_bands = self._bands
        return column_bands.sample_rows(
            row_bands.sample_rows(values[self.box.slices], use_peak), use_peak
        )

    def _find_marker_tiles(self, mask: Mask) -> Mask:
        """Return the tiles that the colour `mask` covers, ignoring bleed onto adjacent lines."""
        coverage = self._sample_tiles(mask)
        marked: Mask = coverage > 0.05
        if not marked.any() or np.ptp(np.argwhere(marked), axis=0).max() > 2:
            return marked
        cell_coverage = coverage * self._is_cell if self._has_hairlines else coverage
        return (
            cell_coverage > 0.4 * cell_coverage.max()
            if cell_coverage.max() > coverage.max() / 3
            else marked
        )

    def _classify_wall_style(self, lattice: Lattice) -> None:
        """Classify the maze as blocks, ruled blocks, thin walls or thick walls.

        In a ruled or plain grid of blocks the narrow bands are not tiles, and are dropped.
        """
        row_bands, column_bands = self._bands
        narrow_fraction = max(axis.narrow_fraction for axis in lattice)
        cells = self.wall[self._is_cell]
        boundary_states = self._collect_boundary_states()
        if narrow_fraction < 0.4 and cells.any() and not cells.all() and len(boundary_states) < 2:
            self._tile_bands = row_bands.is_wide, column_bands.is_wide
            self.has_grid_lines = boundary_states == {True}
        elif not self._is_cell.all():
            line_fraction = max(axis.line_width / axis.pitch for axis in lattice)
            self.has_thin_walls = line_fraction < 0.42
            self.has_thick_walls = line_fraction > 0.62
            if self.has_thin_walls and (boundary_states != {True, False} or cells.mean() > 0.3):
                self.ambiguous_mask[:] = True  # an empty box, or graph paper

    def _collect_boundary_states(self) -> set[bool]:
        """Return the set of wall flags found between adjacent floor cells.

        A thin-wall maze has both True and False.
        """
        found: set[bool] = set()
        for wall, (bands, other_bands) in (
            (self.wall, self._bands),
            (self.wall.T, self._bands[::-1]),
        ):
            strip = wall[:, other_bands.is_wide]
            between = ~bands.is_wide[1:-1, None] & ~strip[:-2] & ~strip[2:]
            found |= set(np.unique(strip[1:-1][between]).tolist())
        return found

    def _classify_tiles(self, intensity: Fractions, coverage: Fractions) -> None:
        """Classify each tile from its `intensity` and `coverage`.

        A tile is ambiguous unless it uniformly has the shade of a wall or of the floor.
        """
        row_bands, column_bands = self._bands
        is_post = np.outer(row_bands.is_line, column_bands.is_line) & self.has_thin_walls
        single_tile_markers = [
            mask for mask in self.markers.values() if np.count_nonzero(mask) == 1
        ]
        is_next_to_marker = _compute_neighbour_mask(
            np.any([np.zeros_like(self.wall), *single_tile_markers], axis=0)
        )
        band_pairs = [self._tile_bands]
        if self.has_thin_walls:
            band_pairs = [
                (row_bands.is_line, column_bands.is_wide),
                (row_bands.is_wide, column_bands.is_line),
            ]
            self.wall[:] = False
        for band_pair in band_pairs:
            tiles = _build_index(*band_pair)
            shade, wall_threshold = _normalise_intensity(
                intensity[tiles], self.has_thin_walls, self.is_blurred
            )
            self.wall[tiles] = shade > min(0.5, wall_threshold)
            tolerance = (
                BLEED_TOLERANCE * is_next_to_marker[tiles]
                if self.is_blurred and self.has_thin_walls
                else 0
            )
            self.ambiguous_mask[tiles] |= (shade > MAX_FLOOR_INTENSITY - tolerance) & (
                shade < wall_threshold + tolerance
            )
        differences = abs(coverage - self.wall.astype(np.float32))
        heights, widths = (np.diff(bands.edges)[:, 0].astype(np.float32) for bands in self._bands)
        self.mismatch = float(heights @ differences @ widths / heights.sum() / widths.sum())
        self.noise_mask = (differences > MAX_NOISE_FRACTION) & ~self.marker_mask
        if self.has_thin_walls:  # a line may be faint or rough, but must not stop halfway
            self.noise_mask &= self._is_cell
            self.ambiguous_mask |= (abs(coverage - 0.5) < 0.15) & ~is_post & (not self.is_blurred)
        # Lines often end before their corners, so a post is a wall if an adjacent tile is.
        self.wall |= is_post & (_compute_neighbour_mask(self.wall) | (coverage > 0.1))
        kept = _build_index(*self._tile_bands)
        self.wall, self.ambiguous_mask, self.noise_mask = (
            mask[kept] for mask in (self.wall, self.ambiguous_mask, self.noise_mask)
        )
        self.markers = {name: mask[kept] & ~self.wall for name, mask in self.markers.items()}
        self.edges = (
            row_bands.edges[self._tile_bands[0]] + self.box.top,
            column_bands.edges[self._tile_bands[1]] + self.box.left,
        )


def _build_index(rows: Mask, columns: Mask) -> Any:
    return ... if rows.all() and columns.all() else np.ix_(rows, columns)


def _compute_neighbour_mask(tiles: Any) -> Mask:
    padded: Mask = np.pad(tiles, 1)
    return padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]


def _normalise_intensity(
    intensity: Fractions, is_thin: bool, is_blurred: bool
) -> tuple[Fractions, float]:
    """Return `intensity` relative to a typical wall, and the threshold for a definite wall."""
    subsample = intensity.ravel()[:: intensity.size // 20_000 * 2 + 1]
    if not subsample.any():
        return intensity, 1
    walls = subsample[subsample > max(np.quantile(subsample, 0.97), subsample.max() / 2) / 3]
    typical = float(np.median(walls)) if len(walls) else 1.0
    spread = float(np.median(abs(walls - typical))) / typical if len(walls) else 0.0
    shade = intensity / np.float32(typical)
    for side in (shade, shade.T) if is_blurred and min(shade.shape) > 1 else ():
        # Rounding and cropping lighten all walls in a row equally, so normalise each row.
        second_darkest = np.partition(side, -2)[:, -2:-1]
        side /= np.where((second_darkest > 0.35) & (second_darkest < 1), second_darkest, 1)
    return shade, MIN_LINE_INTENSITY if is_thin else max(0.4, 0.85 - 5 * spread)
