"""Parse images: one candidate per possible wall shade, with endpoints from coloured markers."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from mazegame.core.tile_map import Mask, MazeError, check_map_size, format_tile
from mazegame.formats.candidate import Box, ImportOptions, OptionKind, ParseCandidate
from mazegame.formats.characters import list_masked_tiles
from mazegame.formats.decoding import InputFile
from mazegame.formats.endpoints import find_border_gaps, infer_endpoints
from mazegame.plugins.importers.image.pixels import decode_image, iter_segmentations
from mazegame.registry import LazyModule
from mazegame.util.text import format_count

if TYPE_CHECKING:
    from PIL.Image import Image

    from mazegame.plugins.importers.image import grid_detection
    from mazegame.plugins.importers.image.grid_detection import GridCandidate
    from mazegame.plugins.importers.image.sampling import TileSample
else:
    grid_detection = LazyModule("mazegame.plugins.importers.image.grid_detection")

SHADES = {"dark": "dark", "0": "dark", "light": "light", "1": "light", "255": "light"}
DEFAULT_GRID_SIDE = 21  # tiles along the longer side, for the user to correct
MAX_LETTER_TILES = 4
MAX_MISMATCH = 0.125  # the fraction of pixels that blur may cause to differ from the parsed tiles
MAX_REPORTED_TILES = 2000  # ambiguous tiles
NO_GRID_MESSAGE = "no maze found: the image has no regular grid of walls and floor"


def parse_image(file: InputFile) -> list[ParseCandidate]:
    """Return the parse candidates for `file`, or [] if it is not an image."""
    data, options = file.data, file.options
    if (image := decode_image(data)) is None:
        return []
    if options.wall is not None and options.wall not in SHADES:
        raise MazeError(f"an image needs --wall dark or --wall light, got {options.wall!r}")
    crop = _clamp_crop(image, options.crop)
    check_map_size(*options.size or (1, 1))
    image = image.crop((crop.left, crop.top, crop.right, crop.bottom))
    candidates = []
    for shade in [SHADES[options.wall]] if options.wall else ["dark", "light"]:
        found = _find_grids(image, shade, options.size)
        candidates += [
            _build_parse_candidate(each, index, shade, crop) for index, each in enumerate(found)
        ]
        if any(each.is_shade_certain for each in found):
            break
    return candidates or _build_fallback_candidates(image, options, crop)


def _clamp_crop(image: Image, crop: Box | None) -> Box:
    """Clamp `crop` to `image`. Raise MazeError if the result is empty."""
    width, height = image.size
    crop = Box(*map(min, crop or (0, 0, height, width), (height, width, height, width)))
    if crop.top >= crop.bottom or crop.left >= crop.right:
        raise MazeError(f"the crop contains no pixels of the {height}x{width} image")
    return crop


def _find_grids(image: Image, shade: str, size: tuple[int, int] | None) -> list[GridCandidate]:
    """Return the best grids in `image` with `shade` as the wall, restricted to `size` if given."""
    attempts = []
    for segmentation in iter_segmentations(image, is_light=shade == "light"):
        for foreground in segmentation.iter_foreground_masks():
            found = (
                grid_detection.find_grid_of_size(segmentation, foreground, size)
                if size
                else grid_detection.detect_grids(segmentation, foreground)
            )
            if found and found[0].is_conclusive:
                return found
            attempts.append(found)
    return max(filter(None, attempts), key=lambda found: found[0].rank, default=[])


def _build_fallback_candidates(
    image: Image, options: ImportOptions, crop: Box
) -> list[ParseCandidate]:
    """Return a candidate on a default grid, marked as ambiguous so that the user sets the size."""
    shade = SHADES[options.wall or "dark"]
    pitch = max(1, max(image.size) / DEFAULT_GRID_SIDE)
    size = max(2, round(image.height / pitch)), max(2, round(image.width / pitch))
    if options.size or not (found := _find_grids(image, shade, size)):
        raise MazeError(NO_GRID_MESSAGE)
    found[0].is_too_fine = True
    return [_build_parse_candidate(found[0], 0, shade, crop)]


def _build_parse_candidate(
    grid_candidate: GridCandidate, part_index: int, shade: str, crop: Box
) -> ParseCandidate:
    """Convert `grid_candidate` to a parse candidate with its assumptions and ambiguities."""
    sample = grid_candidate.sample
    check_map_size(*sample.wall.shape)
    candidate = ParseCandidate(
        (~sample.wall).astype(np.uint8),
        wall=shade,
        score=grid_candidate.compute_score(shade == "light"),
    )
    candidate.maze_label = f"part {part_index + 1}"
    candidate.pixel_extents = sample.edges[0] + crop.top, sample.edges[1] + crop.left
    conditions = {
        "that light is the wall": shade == "light",
        "that the area around the maze is not part of it": grid_candidate.is_subregion,
        "that the grid lines only separate the tiles": sample.has_grid_lines,
        "one pixel per tile": sample.pitch == 1,
    }
    candidate.assumptions = [message for message, applies in conditions.items() if applies]
    if shade == "light" and not candidate.score:
        candidate.add_ambiguity("either dark or light may be the wall", OptionKind.WALL)
    _restore_clipped_border(candidate, sample)
    letters = _find_letter_tiles(sample)
    _report_ambiguous_tiles(candidate, grid_candidate, letters)
    if find_border_gaps(candidate.tiles > 0) is None and (
        grid_candidate.is_subregion or sample.has_thin_walls
    ):
        candidate.add_ambiguity("no complete border shows where the maze ends", OptionKind.CROP)
    if grid_candidate.may_be_partial:
        candidate.add_ambiguity("the maze may continue beyond the detected area", OptionKind.CROP)
    if grid_candidate.has_outer_corridor:
        candidate.add_ambiguity(
            "the area outside the border may be only a margin or a frame", OptionKind.CROP
        )
    # A colour that covers the floor is the floor.
    markers = {
        name: mask
        for name, mask in {"letters": letters, **sample.markers}.items()
        if 0 < mask.sum() < 0.9 * candidate.tiles.sum()
    }
    if markers:
        _apply_colour_markers(candidate, markers, sample.is_blurred)
    return candidate


def _restore_clipped_border(candidate: ParseCandidate, sample: TileSample) -> None:
    """Add the bottom and right walls to `candidate` if the image ends on whole cells.

    Programs often draw the last lines just outside the image.
    """
    rows, columns = sample.wall.shape
    if sample.has_thin_walls and rows % 2 == columns % 2 == 0 and sample.wall[0, 0]:
        candidate.tiles = np.pad(candidate.tiles, (0, 1))
        candidate.assumptions.append("that the bottom and right walls are cut off")
        if len(find_border_gaps(candidate.tiles > 0) or []) == 1:
            candidate.add_ambiguity(
                "a gap may be in the walls that are cut off", OptionKind.ENDPOINTS
            )


def _find_letter_tiles(sample: TileSample) -> Mask:
    """Return the floor tiles whose few foreground pixels may be letters such as S and G."""
    letters: Mask = sample.noise_mask & ~sample.wall & ~sample.ambiguous_mask
    if np.count_nonzero(letters) > MAX_LETTER_TILES and not sample.has_grid_lines:
        letters[:] = False
    return letters


def _report_ambiguous_tiles(
    candidate: ParseCandidate, grid_candidate: GridCandidate, letters: Mask
) -> None:
    """Record an ambiguity for the tiles, except `letters`, that match neither wall nor floor."""
    sample = grid_candidate.sample
    ambiguous = (sample.ambiguous_mask | sample.noise_mask) & ~letters
    is_poor_fit = sample.is_blurred and sample.mismatch > MAX_MISMATCH
    if grid_candidate.is_too_fine or is_poor_fit or ambiguous.mean() > 0.3:
        candidate.add_ambiguity(NO_GRID_MESSAGE, OptionKind.SIZE)
    elif tiles := list_masked_tiles(ambiguous, MAX_REPORTED_TILES):
        description = (
            f"{format_count(int(ambiguous.sum()), 'tile')}, such as {format_tile(tiles[0])},"
        )
        message = f"{description} may be either wall or floor"
        if len(tiles) <= 2:
            message = f"{' and '.join(map(format_tile, tiles))} may be wall, floor, start or goal"
        candidate.add_ambiguity(message, OptionKind.SIZE, *tiles)


def _apply_colour_markers(
    candidate: ParseCandidate, markers: dict[str, Mask], is_blurred: bool
) -> None:
    """Set the endpoints of `candidate` from the coloured `markers`, or record an ambiguity."""
    green, red, other = (
        list_masked_tiles(markers[n], 3) if n in markers else [] for n in ("green", "red", "other")
    )
    if is_blurred:
        other = []  # JPEG can turn any cool colour green, so require a red goal
    coloured = np.any(list(markers.values()), axis=0)
    if np.count_nonzero(coloured) > 2:
        candidate.assumptions.append("that coloured tiles are floor")
    if len(green) == len(red or other) == 1 and green != (red or other):
        candidate.starts = green
        candidate.goals = red or other
        goal = "red" if red else "the other marker"
        candidate.assumptions.append(f"that green is the start and {goal} the goal")
    elif not _is_solution_overlay(candidate, list(markers.values())):
        candidate.add_ambiguity(
            "the markers may be the start and the goal",
            OptionKind.ENDPOINTS,
            *list_masked_tiles(coloured, MAX_REPORTED_TILES),
        )


def _is_solution_overlay(candidate: ParseCandidate, colour_masks: list[Mask]) -> bool:
    """Return True if `colour_masks` cover only the default endpoints, or one path between them."""
    starts, goals, _ = infer_endpoints(candidate, [], [])
    coloured = np.any(colour_masks, axis=0)
    if set(list_masked_tiles(coloured, 3)) == {*starts, *goals}:
        return True
    adjacent_pair_count = sum(
        np.count_nonzero(side[1:] & side[:-1]) for side in (coloured, coloured.T)
    )
    is_connected = adjacent_pair_count >= np.count_nonzero(coloured) - 1
    neighbourhoods = [
        coloured[max(0, row - 1) : row + 2, max(0, column - 1) : column + 2]
        for row, column in starts + goals
    ]
    return bool(len(colour_masks) == 1 and is_connected and all(map(np.any, neighbourhoods)))
