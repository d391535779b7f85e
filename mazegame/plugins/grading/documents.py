"""Extract the text of an answer from a text file, a Word document, a workbook or a web page."""

import io
import re
from collections.abc import Callable
from functools import reduce
from pathlib import Path, PurePath
from typing import BinaryIO
from zipfile import ZipFile

from mazegame.core.tile_map import MazeError
from mazegame.formats import MAX_BYTES, TOO_LONG_MESSAGE
from mazegame.formats.decoding import decode_text
from mazegame.registry import LazyModule

inscriptis = LazyModule("inscriptis")
inscriptis_config = LazyModule("inscriptis.model.config")
mammoth = LazyModule("mammoth")
calamine = LazyModule("python_calamine")

MAX_UNPACKED_BYTES = 50_000_000
MAX_WORKBOOK_CELLS = 200_000  # in all worksheets, each from A1 to its last row and column in use
# The column and the row of a cell that has content, unlike one that is only formatted.
USED_CELL_PATTERN = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,3})(\d{1,10})["'][^<>]*+(?<!/)>(?!\s*</)"""
)
ACCEPTED_FORMATS = "submit plain text, .docx or .xlsx"
UNSUPPORTED_SIGNATURES = {b"%PDF-": "a PDF", b"{\\rtf": "RTF"}


def _convert_html(html: str) -> str:
    return str(inscriptis.get_text(html, inscriptis_config.ParserConfig(table_cell_separator="\t")))


def _open_archive(data: bytes) -> BinaryIO:
    """Return `data` as a stream. Raise MazeError if it unpacks to over `MAX_UNPACKED_BYTES`."""
    if sum(item.file_size for item in ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
        raise MazeError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes")
    return io.BytesIO(data)


def _extract_docx(data: bytes) -> str:
    return _convert_html(mammoth.convert_to_html(_open_archive(data)).value)


def _check_cell_count(archive: ZipFile) -> None:
    """Raise MazeError if the workbook in `archive` spans more than `MAX_WORKBOOK_CELLS`.

    calamine allocates a worksheet's whole rectangle on load, so one distant cell costs gigabytes.
    """
    cell_count = 0
    for name in filter(re.compile(r"xl/worksheets/[^/]+").fullmatch, archive.namelist()):
        row_count = column_count = 0
        for match in USED_CELL_PATTERN.finditer(archive.read(name)):
            column = reduce(lambda total, letter: 26 * total + letter - ord("A") + 1, match[1], 0)
            row_count, column_count = max(row_count, int(match[2])), max(column_count, column)
            if cell_count + row_count * column_count > MAX_WORKBOOK_CELLS:
                raise MazeError(
                    f"the workbook exceeds the limit of {MAX_WORKBOOK_CELLS:,} cells, "
                    f"counted from A1: it has a value in {(match[1] + match[2]).decode()}"
                )
        cell_count += row_count * column_count


def _extract_xlsx(data: bytes) -> str:
    _check_cell_count(ZipFile(_open_archive(data)))
    workbook = calamine.load_workbook(io.BytesIO(data))
    sheets = (
        workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names
    )
    return "\n".join(
        "\t".join(" ".join(str(cell).split()) for cell in row)
        for sheet in sheets
        for row in sheet.to_python()
    )


def _extract_html(data: bytes) -> str:
    return _convert_html(decode_text(data))


EXTRACTORS: dict[str, Callable[[bytes], str]] = {
    ".docx": _extract_docx,
    ".xlsx": _extract_xlsx,
    ".html": _extract_html,
    ".htm": _extract_html,
}


def extract_text(data: bytes, name: str) -> str:
    """Return the text of the file `name`, with a tab between the cells of each table row.

    Raise MazeError with the reason if the file cannot be marked.
    """
    if len(data) > MAX_BYTES:
        raise MazeError(TOO_LONG_MESSAGE)
    for signature, description in UNSUPPORTED_SIGNATURES.items():
        if data.startswith(signature):
            raise MazeError(f"the file is {description}: {ACCEPTED_FORMATS}")
    suffix = PurePath(name).suffix.lower()
    try:
        return EXTRACTORS.get(suffix, decode_text)(data)
    except ImportError as error:
        raise MazeError(
            f"reading {suffix} files needs an extra: pip install 'mazegame[documents]'"
        ) from error
    except MazeError:
        raise
    except Exception as error:  # the libraries declare no common exception for a damaged file
        raise MazeError(f"it is not a valid {suffix} file: {error}") from error


def read_stream(stream: BinaryIO, name: str = "") -> str:
    return extract_text(stream.read(MAX_BYTES + 1), name)


def read_document(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return read_stream(stream, path.name)
    except OSError as error:
        raise MazeError(f"{path}: {error.strerror or error}") from error
