"""Find the regions of an image that may contain a maze, excluding margins, captions and axes."""

from collections.abc import Iterator

import numpy as np

from mazegame.core.tile_map import Mask
from mazegame.formats.candidate import Box
from mazegame.formats.endpoints import find_bounding_box, get_perimeter

MAX_TICK_LENGTH = 12  # pixels; the longest axis tick that may protrude from a maze
MIN_AREA_FRACTION = 1 / 40  # of the parent region's area


def iter_regions(foreground: Mask, bounds: Box, depth: int = 4) -> Iterator[Box]:
    """Yield nested regions of `foreground` inside `bounds`, outermost first.

    Duplicates may occur.
    """
    box = _translate_box(find_bounding_box(foreground[bounds.slices]), bounds) if depth else None
    if not box:
        return
    yield box
    inner = [
        *_crop_to_lines(foreground, box, 6),
        *_crop_to_lines(foreground, box, 16),
        *_split_region(foreground, box),
        *find_frame_interior(foreground, box),
    ]
    for part in dict.fromkeys(inner):
        if part != box and _compute_area(part) > _compute_area(box) * MIN_AREA_FRACTION:
            yield from iter_regions(foreground, part, depth - 1)


def _compute_area(box: Box) -> int:
    return max(0, box.bottom - box.top) * max(0, box.right - box.left)


def _translate_box(box: Box | None, origin: Box) -> Box | None:
    top, left, *_ = origin
    return box and Box(box.top + top, box.left + left, box.bottom + top, box.right + left)


def _find_longest_runs(is_foreground: Mask) -> list[list[int]]:
    """Return the [start, end] of the four longest runs of True in `is_foreground`."""
    changes = np.flatnonzero(np.diff(is_foreground, prepend=False, append=False))
    return sorted(changes.reshape(-1, 2).tolist(), key=lambda run: run[0] - run[1])[:4]


def _split_region(foreground: Mask, box: Box) -> list[Box]:
    """Split `box` at blank rows, or else blank columns, and return the largest parts."""
    rows = _find_longest_runs(np.asarray(foreground[box.slices].any(axis=1)))
    if len(rows) > 1:
        return [box._replace(top=box.top + top, bottom=box.top + end) for top, end in rows]
    columns = _find_longest_runs(np.asarray(foreground[box.slices].any(axis=0)))
    return [box._replace(left=box.left + left, right=box.left + end) for left, end in columns]


def _find_line_rows(foreground: Mask, segment_count: int) -> Mask:
    """Return a mask of the rows with a solid segment of 1/`segment_count` of the width."""
    length = max(4, foreground.shape[1] // segment_count)
    segments = foreground[:, : foreground.shape[1] // length * length].reshape(
        len(foreground), -1, length
    )
    return np.asarray(np.asarray(segments.all(axis=2)).any(axis=1))


def _crop_to_lines(foreground: Mask, box: Box, segment_count: int) -> list[Box]:
    """Return the part of `box` that is bounded by long lines, which text and axis ticks lack.

    Return [] if that would truncate a wall.
    """
    part = foreground[box.slices]
    if min(part.shape) < 4 * MAX_TICK_LENGTH:
        return []
    line_masks = _find_line_rows(part, segment_count), _find_line_rows(part.T, segment_count)
    if not (line_box := find_bounding_box(np.outer(*line_masks))):
        return []
    rows, columns = line_box.slices
    for side, line_slice, cross_slice in ((part, rows, columns), (part.T, columns, rows)):
        for outer_rows in (side[: line_slice.start][::-1], side[line_slice.stop :]):
            if (
                len(outer_rows) >= MAX_TICK_LENGTH
                and outer_rows[:MAX_TICK_LENGTH, cross_slice].any(axis=1).all()
            ):
                return []
            if len(outer_rows) and outer_rows[:3, cross_slice].mean(axis=1).min() > 0.1:
                return []  # too wide for ticks
    return [_translate_box(line_box, box) or box]


def find_frame_interior(foreground: Mask, box: Box) -> list[Box]:
    """Return the region of `box` inside a closed frame or a solid page, or [] if there is none."""
    # Blur roughens the edge of a frame.
    tolerance = 2 if min(foreground[box.slices].shape) > 60 else 0
    insets = []
    for axis in (1, 0):
        is_solid = foreground[box.slices].mean(axis=axis, dtype=np.float32) > 0.9
        for lines in (is_solid, is_solid[::-1]):
            first = int(lines.argmax())
            if first > tolerance or not lines.any() or lines[first:].all():
                return []
            insets.append(first + int(lines[first:].argmin()))
    top, bottom, left, right = insets
    inside = Box(box.top + top, box.left + left, box.bottom - bottom, box.right - right)
    shrunk = Box(*np.add(inside, (tolerance, tolerance, -tolerance, -tolerance)).tolist())
    # If walls touch the frame, it is the border of the maze.
    return [
        each
        for each in (inside, shrunk)
        if _compute_area(each) > 0 and not get_perimeter(foreground[each.slices]).any()
    ][:1]
