"""Decode an image, and separate its pixels into background, wall and marker colours."""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from math import sqrt
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mazegame.core.tile_map import Mask, MazeError
from mazegame.registry import LazyModule

if TYPE_CHECKING:
    from PIL import Image, ImageOps
else:
    Image = LazyModule("PIL.Image")
    ImageOps = LazyModule("PIL.ImageOps")


MAX_PIXELS = 36_000_000
MIN_CONTRAST = 28  # the minimum difference between wall and floor, out of 255
MIN_COLOUR_DISTANCE = 40  # the minimum colour distance of a marker from both wall and floor
MAX_TINY_SIDE = 48  # pixels per side; an image this small is assumed to have no antialiasing
MIN_BIMODAL_FRACTION = 0.3  # the minimum fraction of pixels in the floor and wall shades together
MAX_COLOURS = 8
IMAGE_FORMATS = ("PNG", "BMP", "GIF", "JPEG", "PPM", "WEBP", "TIFF")
SIGNATURE = re.compile(
    rb"RIFF....WEBP|II[*+]\0|MM\0[*+]|"
    rb"\x89PNG|GIF8|\xff\xd8\xff|BM.{0,7}\0|P[1-6](\s++#[^\n]*+)*+\s++\d++(\s++#[^\n]*+)*+\s++\d",
    re.DOTALL,
)

# A corrupt Netpbm file has only numbers after its magic number, or contains non-text bytes.
NETPBM_BODY = re.compile(rb"P\d\r?\n(?:[\d\s]|# [^\n]*+)*+|.*[\0-\x08\xf8-\xff].*", re.DOTALL)


ColourOffsets = NDArray[np.float32]  # RGB offsets from the background colour


@dataclass(frozen=True)
class Segmentation:
    """One segmentation of an image into wall and floor."""

    intensity: NDArray[np.int16]  # each pixel's distance from the floor towards the wall colour
    wall_intensity: int  # the intensity of a typical wall
    markers: dict[str, Mask]  # green, red and other; empty if nothing else is coloured
    is_sharp: bool  # neither antialiased nor lossily compressed, so every pixel is exact
    is_bimodal: bool = True  # unlike a photograph, it is mostly of two shades

    def iter_foreground_masks(self) -> Iterator[Mask]:
        """Yield foreground masks at several thresholds.

        Thin lines may be lighter than typical walls, and a page background lighter than the walls.
        """
        max_intensity = int(self.intensity.max())
        has_several_shades = np.count_nonzero(
            self.intensity[::3] == max_intensity
        ) < np.count_nonzero(self.intensity[::3])
        yield self.intensity > self.wall_intensity // 2
        if has_several_shades:
            yield self.intensity > max(MIN_CONTRAST // 2, self.wall_intensity // 4)
        if max_intensity > self.wall_intensity + MIN_CONTRAST:
            yield self.intensity > (self.wall_intensity + max_intensity) // 2


def decode_image(data: bytes) -> "Image.Image | None":
    """Decode `data`, apply its EXIF orientation and composite it on white.

    Return None if `data` is not an image. Raise MazeError if it is corrupt or too large.
    """
    if not SIGNATURE.match(data[:4096]):
        return None

    too_large_message = f"the image exceeds the limit of {MAX_PIXELS // 10**6} million pixels"
    try:
        with warnings.catch_warnings(action="ignore"):
            image: Image.Image = Image.open(io.BytesIO(data), formats=IMAGE_FORMATS)
            if image.width * image.height > MAX_PIXELS:
                raise MazeError(too_large_message)
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
        if image.mode.startswith("I"):
            return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        if not image.has_transparency_data:
            return image
        image = image.convert("RGBA")
    except MazeError:
        raise
    except Image.DecompressionBombError as error:
        raise MazeError(too_large_message) from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        if data.startswith(b"P") and not NETPBM_BODY.fullmatch(data[:4096]):
            return None  # text whose first line resembles a Netpbm header
        raise MazeError("the image is damaged or truncated") from error
    flat = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    darkest = np.asarray(flat.convert("L")).min()
    return (
        flat
        if darkest < 255 - MIN_CONTRAST
        else Image.eval(image.getchannel("A"), lambda a: 255 - a)
    )


def iter_segmentations(image: "Image.Image", is_light: bool) -> Iterator[Segmentation]:
    """Yield the segmentations of `image` with dark walls, or with light walls if `is_light`."""
    grey_image = image.convert("L")
    counts = np.array(grey_image.histogram())[:: -1 if is_light else 1]
    floor = _find_floor_shade(counts)
    grey = ~np.asarray(grey_image) if is_light else np.asarray(grey_image)
    intensity = (floor - grey.astype(np.int16)).clip(0)
    is_sharp = int(np.count_nonzero(counts)) <= 16 or max(grey_image.size) <= MAX_TINY_SIDE
    smoothed_counts = np.convolve(counts, np.ones(17), "same")
    is_bimodal = (
        smoothed_counts[floor] + smoothed_counts[: floor - MIN_CONTRAST].max(initial=0)
        > counts.sum() * MIN_BIMODAL_FRACTION
    )
    if not (is_bimodal and _has_colour(image)):
        yield Segmentation(
            intensity, _estimate_wall_intensity(intensity), {}, is_sharp, bool(is_bimodal)
        )
        return
    colours = np.asarray(image.convert("RGB"))
    background = np.median(_sample_evenly(colours[grey == floor]), axis=0)
    offsets = colours - background.astype(np.float32)
    for hue in _iter_dominant_hues(_sample_evenly(offsets[intensity > MIN_CONTRAST])):
        yield _separate_colours(offsets, background, hue, is_sharp)


def _find_floor_shade(counts: NDArray[np.int64]) -> int:
    """Return the grey level of the floor, given the histogram `counts`."""
    shades = np.flatnonzero(counts)
    if shades[-1] - shades[0] <= MIN_CONTRAST:
        raise MazeError("no maze found: the image is all one shade")
    middle = (shades[0] + shades[-1] + 1) // 2
    floor = middle + counts[middle:].argmax()
    lighter = counts[floor + MIN_CONTRAST :]
    if lighter.sum() > counts.sum() / 10:  # the first peak was light grey walls
        floor += MIN_CONTRAST + lighter.argmax()
    return int(floor)


def _has_colour(image: "Image.Image") -> bool:
    if image.mode in ("1", "L"):
        return False
    colour_counts = image.convert("RGB").getcolors(256)
    return not colour_counts or any(
        np.ptp(colour) >= MIN_COLOUR_DISTANCE / 2 for _, colour in colour_counts
    )


def _sample_evenly(values: NDArray[Any]) -> NDArray[Any]:
    return values[:: len(values) // 3000 + 1]


def _estimate_wall_intensity(intensity: NDArray[np.int16]) -> int:
    """Return the typical wall intensity: the 70th percentile of the foreground in `intensity`."""
    foreground_values = _sample_evenly(intensity[intensity > MIN_CONTRAST])
    return int(np.quantile(foreground_values, 0.7)) if len(foreground_values) else 255


def _iter_dominant_hues(offsets: ColourOffsets) -> Iterator[ColourOffsets]:
    """Yield the dominant foreground colours in `offsets` as unit vectors from the background.

    Blur preserves their direction.
    """
    min_count = len(offsets) / 12
    while len(offsets) > min_count:
        lengths = np.linalg.norm(offsets, axis=1)
        directions = (offsets / lengths[:, None])[:: len(offsets) // 40 + 1]
        is_similar = lengths**2 - (directions @ offsets.T) ** 2 < (8 + lengths / 8) ** 2
        members = is_similar[is_similar.sum(axis=1).argmax()]
        if members.sum() < min_count:
            return
        hue = offsets[members].sum(axis=0)
        yield hue / np.linalg.norm(hue)
        offsets = offsets[~members]


def _separate_colours(
    offsets: ColourOffsets, background: ColourOffsets, hue: ColourOffsets, is_sharp: bool
) -> Segmentation:
    """Return the segmentation in which `hue` is the wall colour.

    Blur mixes a marker with adjacent walls, so the marker's component is subtracted from each
    pixel.
    """
    projection = offsets @ hue
    intensity = projection.clip(0)
    residual = np.sqrt((np.einsum("...i,...i", offsets, offsets) - projection**2).clip(0))
    is_marked = residual > MIN_COLOUR_DISTANCE
    is_off_hue = residual > MIN_COLOUR_DISTANCE / 8
    residual_directions = (offsets[is_off_hue] - projection[is_off_hue, None] * hue) / residual[
        is_off_hue, None
    ]
    remaining = is_marked[is_off_hue]
    markers: dict[str, Mask] = {}
    for _ in range(MAX_COLOURS):
        if not remaining.any():
            break
        similarity = (
            residual_directions
            @ residual_directions[np.where(remaining, residual[is_off_hue], 0).argmax()]
        )
        cluster = np.zeros_like(is_off_hue)
        cluster[is_off_hue] = similarity > 0.85
        purest = cluster & (residual >= 0.8 * residual[cluster].max())
        intensity[cluster] = projection[cluster] - residual[cluster] * np.median(
            projection[purest] / residual[purest]
        )
        name = _classify_colour(background + np.median(offsets[purest], axis=0))
        if (cluster & is_marked).mean() > MIN_BIMODAL_FRACTION:
            name = "background"  # it must not merge with a marker
        markers[name] = markers.get(name, False) | (cluster & is_marked)
        residual_directions[similarity > 0.85] = 0
        remaining &= similarity <= 0.85
    shade = (intensity / sqrt(3)).astype(np.int16)
    return Segmentation(shade, _estimate_wall_intensity(shade), markers, is_sharp)


def _classify_colour(colour: ColourOffsets) -> str:
    red, green, blue = colour
    if green - max(red, blue) > max(MIN_COLOUR_DISTANCE, np.ptp(colour) / 4):
        return "green"
    return "red" if 2 * (red - max(green, blue)) > np.ptp(colour) else "other"
