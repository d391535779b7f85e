"""Action definitions, used for key bindings, button labels, tooltips, the menu and the help.

Each screen offers a subset. Two actions share a key only if no screen offers both.
"""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from string import ascii_uppercase

import pygame

from mazegame.registry import ModeExtension, get_extensions

IS_MACOS = sys.platform == "darwin"
NEEDS_FN = re.compile(r"F\d+|Home|End|Page.+|Delete")  # on a laptop
REPEATS = True  # auto-repeats while its key is held
ONCE = False


def format_shortcut(key: str) -> str:
    return key.replace("Ctrl", "Cmd") if IS_MACOS else key


class ActionGroup(Enum):
    SEARCH = auto()
    GAME = auto()
    DRAW = auto()
    LEVEL = auto()
    TEACH = auto()
    VIEW = auto()
    WINDOW = auto()


class BaseAction(Enum):
    """An enum of actions. A member's value is the arguments of `__init__`.

    `keys` is space-separated, and the first key is the one displayed. `synonyms` is a
    comma-separated list of extra search terms for the menu.
    """

    def __init__(
        self,
        group: ActionGroup,
        label: str,
        keys: str,
        description: str,
        repeats: bool = False,
        synonyms: str = "",
    ):
        self.group = group
        self.label = label
        self.description = description
        self.repeats = repeats
        self.synonyms = tuple(synonyms.split(", ")) if synonyms else ()
        self.keys = keys.split()
        self._non_fn_key = next(key for key in self.keys if not NEEDS_FN.fullmatch(key))

    @property
    def shortcut_text(self) -> str:
        """The primary key, plus an alternative if the primary needs Fn on a laptop."""
        return format_shortcut("  ".join(dict.fromkeys((self.keys[0], self._non_fn_key))))

    @property
    def hint(self) -> str:
        return format_shortcut(self._non_fn_key if IS_MACOS else self.keys[0])


class Action(BaseAction):
    """The actions of the Sandbox and the window. Each plugin has an enum of its own."""

    PLAY = ActionGroup.SEARCH, "Play", "Space", "Play or pause", ONCE, "run, resume, solve"
    RESTART = ActionGroup.SEARCH, "Restart", "R", "Restart the search", ONCE, "reset, rewind"
    BACK = ActionGroup.SEARCH, "Step back", "Left", "One step back", REPEATS
    FORWARD = ActionGroup.SEARCH, "Step forward", "Right", "One step forward", REPEATS
    PREVIOUS_LINE = ActionGroup.SEARCH, "Previous line", "Up", "Go back one line of code", REPEATS
    NEXT_LINE = ActionGroup.SEARCH, "Next line", "Down", "Run one line of code", REPEATS
    FIRST = ActionGroup.SEARCH, "First step", "Home ,", "Go to the first step"
    LAST = ActionGroup.SEARCH, "Result", "End .", "Go to the result"
    SLOWER = ActionGroup.SEARCH, "Slower", "-", "Slower", ONCE, "speed"
    FASTER = ActionGroup.SEARCH, "Faster", "+ =", "Faster", ONCE, "speed"
    BFS = ActionGroup.SEARCH, "Breadth-first", "B", "Breadth-first search"
    DFS = ActionGroup.SEARCH, "Depth-first", "D", "Depth-first search"
    ASTAR = ActionGroup.SEARCH, "A*", "A", "A* search"
    NEXT_ALGORITHM = ActionGroup.SEARCH, "Next algorithm", "Tab", "Switch to the next algorithm"
    RULES = (
        ActionGroup.SEARCH,
        "Conventions…",
        "O",
        "Moves and conventions",
        ONCE,
        "rules, diagonals, heuristic",
    )
    COMPARE = ActionGroup.SEARCH, "Compare", "C", "Two searches side by side"
    DIFFERENCE = ActionGroup.SEARCH, "First difference", "J", "Jump to where they differ"

    NEXT_PAGE = ActionGroup.GAME, "Next", "PageDown ]", "Next step (presentation remote)"
    PREVIOUS_PAGE = ActionGroup.GAME, "Back", "PageUp [", "Previous step (presentation remote)"
    LEAVE = ActionGroup.GAME, "Leave", "Esc F5 Z", "Leave presentation mode"
    BLANK = ActionGroup.GAME, "Blank screen", "B", "Show a black screen until a key is pressed"

    WALL = ActionGroup.DRAW, "Wall", "W", "Draw walls", ONCE, "brush, paint"
    ERASE = ActionGroup.DRAW, "Erase", "E", "Erase", ONCE, "eraser, delete, floor"
    PENCIL = ActionGroup.DRAW, "Pencil", "Shift+W", "Draw freehand"
    LINE = ActionGroup.DRAW, "Line", "I", "Draw a straight line"
    BOX = ActionGroup.DRAW, "Box", "X", "Draw a box", ONCE, "rectangle, square"
    FILL = ActionGroup.DRAW, "Fill", "F", "Fill an area", ONCE, "bucket, flood"
    TERRAIN = (
        ActionGroup.DRAW,
        "Mud",
        "U",
        "Draw mud; press again to change its cost",
        ONCE,
        "terrain, weight",
    )
    START = ActionGroup.DRAW, "Start", "S", "Place start"
    GOAL = ActionGroup.DRAW, "Goal", "T", "Add or remove goals", ONCE, "target, exit"
    SELECT = ActionGroup.DRAW, "Select", "Q", "Select a rectangle", ONCE, "marquee, move"
    SYMMETRY = ActionGroup.DRAW, "Symmetry", "Shift+M", "Mirror what you draw"
    SELECT_ALL = ActionGroup.DRAW, "Select all", "Ctrl+A", "Select the whole map"
    CUT = ActionGroup.DRAW, "Cut", "Ctrl+X", "Cut the selection"
    DUPLICATE = ActionGroup.DRAW, "Duplicate", "Shift+D", "Duplicate the selection"
    FLIP_LEFT_RIGHT = (
        ActionGroup.DRAW,
        "Flip left-right",
        "Shift+H",
        "Flip the selection left to right",
    )
    FLIP_TOP_BOTTOM = (
        ActionGroup.DRAW,
        "Flip top-bottom",
        "Shift+V",
        "Flip the selection top to bottom",
    )
    ROTATE = ActionGroup.DRAW, "Rotate", "Shift+R", "Rotate the selection clockwise"
    DELETE_SELECTION = ActionGroup.DRAW, "Delete", "Delete Backspace", "Clear the selection"
    NODE = ActionGroup.DRAW, "Node", "W", "Add and move a graph's nodes", ONCE, "vertex"
    EDGE = ActionGroup.DRAW, "Edge", "I", "Connect two nodes", ONCE, "link, arrow"
    ERASE_ELEMENT = ActionGroup.DRAW, "Erase", "E", "Delete a node or an edge"
    AS_TEXT = ActionGroup.DRAW, "Edit as text", "T", "Edit edges and heuristic values as text"
    AUTO_LAYOUT = (
        ActionGroup.DRAW,
        "Tidy",
        "F",
        "Lay out the graph automatically",
        ONCE,
        "layout, arrange",
    )
    UNDO = ActionGroup.DRAW, "Undo", "Ctrl+Z", "Undo", REPEATS
    REDO = ActionGroup.DRAW, "Redo", "Ctrl+Y Ctrl+Shift+Z", "Redo", REPEATS

    OPEN = ActionGroup.LEVEL, "Open", "Ctrl+O L", "Load a level or a file", ONCE, "import, browse"
    NEW = ActionGroup.LEVEL, "New…", "Ctrl+N", "Create an empty level"
    GENERATE = ActionGroup.LEVEL, "Generate", "G", "Generate a maze", ONCE, "random"
    SAVE = ActionGroup.LEVEL, "Save", "Ctrl+S", "Save"
    SAVE_AS = (
        ActionGroup.LEVEL,
        "Save as…",
        "Ctrl+Shift+S",
        "Save under a new name",
        ONCE,
        "rename, duplicate",
    )
    DETAILS = (
        ActionGroup.LEVEL,
        "Title and hint…",
        "F2 Ctrl+D",
        "Edit the title and the hint",
        ONCE,
        "rename",
    )
    TO_GRAPH = ActionGroup.LEVEL, "As a graph", "Shift+G", "Convert the maze to a graph"
    RESIZE = ActionGroup.LEVEL, "Resize…", "Ctrl+R", "Resize the map", ONCE, "width, height"
    CLEAR = ActionGroup.LEVEL, "Clear", "Ctrl+Backspace", "Clear all walls and mud"
    INVERT = ActionGroup.LEVEL, "Invert", "Ctrl+I", "Swap walls and floor"
    COPY = (
        ActionGroup.LEVEL,
        "Copy as text",
        "Ctrl+C",
        "Copy the selection, or the maze, as text",
        ONCE,
        "share, clipboard",
    )
    PASTE = ActionGroup.LEVEL, "Paste", "Ctrl+V", "Paste a selection, a maze or a puzzle"
    EXPORT = (
        ActionGroup.LEVEL,
        "Export…",
        "Ctrl+E",
        "Export an image, a web page or a map",
        ONCE,
        "share, image, picture, screenshot, png, svg, html, tiled, tmx, dot, graphviz, graphml",
    )
    EXPORT_BOARD = (
        ActionGroup.LEVEL,
        "Export without search…",
        "Shift+E",
        "Export an image of the level alone",
    )
    EXPORT_GIF = (
        ActionGroup.LEVEL,
        "Export GIF…",
        "Ctrl+Shift+E",
        "Export the search as a GIF",
        ONCE,
        "share, animation, video",
    )

    PRESENT = (
        ActionGroup.TEACH,
        "Present",
        "Z F5",
        "Enter presentation mode",
        ONCE,
        "projector, slideshow",
    )
    EXPORT_SLIDE = (
        ActionGroup.TEACH,
        "Export slide…",
        "Ctrl+Shift+P",
        "Export a PNG with the panels",
    )
    COPY_TABLE = ActionGroup.TEACH, "Copy trace table", "Ctrl+T", "Copy the steps as a table"
    COPY_ORDER = (
        ActionGroup.TEACH,
        "Copy expansion order",
        "Ctrl+Shift+T",
        "Copy the visits as one line",
    )

    LABELS = ActionGroup.VIEW, "Labels", "N", "Cycle through the tile labels"
    EXPLAIN = ActionGroup.VIEW, "Explain", "P", "Show the code, tree and results"
    NEXT_VIEW = ActionGroup.VIEW, "View", "P Y", "Code, tree, or the board alone"
    LARGE_TREE = ActionGroup.VIEW, "Large tree", "Y", "Show the tree beside the board"
    START_SEARCH = (
        ActionGroup.VIEW,
        "Search now",
        "Enter Esc",
        "Skip generation and search the maze",
    )
    RECURSIVE = ActionGroup.VIEW, "Recursive", "K", "DFS as recursion, or a stack"
    OTHER_BOARD = ActionGroup.VIEW, "Other board", "V", "Select the other board"
    ZOOM_IN = ActionGroup.VIEW, "Zoom in", "Ctrl+= Ctrl++", "Zoom in", REPEATS
    ZOOM_OUT = ActionGroup.VIEW, "Zoom out", "Ctrl+-", "Zoom out", REPEATS
    FIT = ActionGroup.VIEW, "Fit", "0 Ctrl+0", "Fit the maze in the window"

    SETTINGS = (
        ActionGroup.WINDOW,
        "Settings…",
        "Ctrl+,",
        "Light or dark theme, scale and motion",
        ONCE,
        "preferences, options, volume",
    )
    MUTE = ActionGroup.WINDOW, "Mute", "M", "Sound off or on", ONCE, "audio"
    FULL_SCREEN = ActionGroup.WINDOW, "Full screen", "F11 Ctrl+F", "Full screen"
    FOCUS = ActionGroup.WINDOW, "Next button", "F6 Ctrl+G", "Move focus to the next button"
    MENU = ActionGroup.WINDOW, "Menu", "/ F10", "Search for an action"
    HELP = ActionGroup.WINDOW, "Help", "F1 ?", "Keys and mouse", ONCE, "shortcuts, keyboard"
    QUIT = ActionGroup.WINDOW, "Quit", "Ctrl+Q", "Quit", ONCE, "exit, close"


class MenuSection(Enum):
    LEVEL = "Level"
    SHARE = "Share"
    TEACH = "Teach"
    MORE = "More"


@dataclass(frozen=True)
class Command:
    """An action's handler and current state on the active screen."""

    run: Callable[[], object]
    enabled: bool = True
    active: bool = False
    is_in_menu: bool = True  # False for one that exists only to be listed in Help
    menu_section: MenuSection | None = None  # where the menu lists a plugin's command
    is_in_picker: bool = False  # a plugin's command that the algorithm picker lists
    is_suggested: bool = False  # a plugin's command that the Sandbox's top bar shows now


Commands = dict[BaseAction, Command]
UNAVAILABLE = Command(bool, enabled=False)
_MODE_MEMBERS = {
    row.name: (ActionGroup.WINDOW, row.label, row.key, row.description)
    for row in get_extensions(ModeExtension)
}
# One action for each mode, with the mode's name. mypy does not know Enum's functional API here.
MODE_ACTIONS: list[BaseAction] = [*BaseAction("ModeAction", _MODE_MEMBERS)]  # type: ignore[call-arg, arg-type, misc]

# other actions end a drag
ALLOWED_DURING_DRAG = {action for action in Action if action.group is ActionGroup.SEARCH}
ALLOWED_DURING_DRAG ^= {Action.RULES, Action.COMPARE, Action.LABELS, Action.MUTE}
ALLOWED_DURING_DRAG -= {Action.DIFFERENCE}

ARROWS = {"Left": (0, -1), "Up": (-1, 0), "Right": (0, 1), "Down": (1, 0)}
MOVEMENT_KEYS = {
    pygame.KSCAN_LEFT: "L", pygame.KSCAN_UP: "U", pygame.KSCAN_RIGHT: "R", pygame.KSCAN_DOWN: "D",
    pygame.KSCAN_A: "L", pygame.KSCAN_W: "U", pygame.KSCAN_D: "R", pygame.KSCAN_S: "D",
}  # fmt: skip

_KEY_NAMES = {
    pygame.K_SPACE: "Space", pygame.K_TAB: "Tab", pygame.K_ESCAPE: "Esc",
    pygame.K_RETURN: "Enter", pygame.K_KP_ENTER: "Enter",
    pygame.K_BACKSPACE: "Backspace", pygame.K_DELETE: "Delete",
    pygame.K_LEFT: "Left", pygame.K_RIGHT: "Right", pygame.K_UP: "Up", pygame.K_DOWN: "Down",
    pygame.K_HOME: "Home", pygame.K_END: "End",
    pygame.K_PAGEUP: "PageUp", pygame.K_PAGEDOWN: "PageDown",
    pygame.K_KP_PLUS: "+", pygame.K_KP_MINUS: "-", pygame.K_KP_0: "0",
    pygame.K_F1: "F1", pygame.K_F2: "F2", pygame.K_F5: "F5", pygame.K_F6: "F6",
    pygame.K_F10: "F10", pygame.K_F11: "F11",
}  # fmt: skip
# US key names by scan code: the fallback for non-Latin layouts.
_US_KEYS_BY_SCANCODE = dict(enumerate(ascii_uppercase + "1234567890", pygame.KSCAN_A))
_US_KEYS_BY_SCANCODE[pygame.KSCAN_COMMA] = ","
_SYMBOLS = ("+", "-", "=", "?", ",", ".", "/", "[", "]")
_SHIFTED_SYMBOLS = {"/": "?", "=": "+"}  # on a US keyboard


def get_shortcut(event: pygame.Event) -> str:
    """Return the shortcut string for `event`, such as "Ctrl+Shift+S", or "" for an OS shortcut."""
    primary_modifier = pygame.KMOD_CTRL
    system_modifier = pygame.KMOD_GUI
    if IS_MACOS:
        primary_modifier, system_modifier = system_modifier, primary_modifier
    key_character = chr(event.key).upper() if 32 < event.key < 127 else ""
    if (
        event.unicode in _SYMBOLS
        and event.unicode != key_character
        and not event.mod & system_modifier
    ):
        return str(event.unicode)  # ignore the Shift, AltGr or Option that the layout needs for it
    if event.mod & (pygame.KMOD_ALT | system_modifier):
        return ""
    has_control = bool(event.mod & primary_modifier)
    has_shift = bool(event.mod & pygame.KMOD_SHIFT)
    name = _get_key_name(event, key_character)
    if has_shift and name in _SHIFTED_SYMBOLS and (has_control or event.unicode in ("", name)):
        name = _SHIFTED_SYMBOLS[name]  # the event has no text for the shifted symbol
        has_shift = False
    if name.isdigit():
        has_shift = False  # French and Czech layouts need Shift for digits
    parts = ["Ctrl"] if has_control else []
    if has_shift:
        parts.append("Shift")
    return "+".join([*parts, name]) if name else ""


def _get_key_name(event: pygame.Event, key_character: str) -> str:
    if event.key in _KEY_NAMES:
        return _KEY_NAMES[event.key]
    if key_character.isalpha() or key_character in _SYMBOLS:
        is_a_digit = event.unicode.isdigit() and event.unicode.isascii()
        return str(event.unicode) if is_a_digit else key_character
    if event.scancode == pygame.KSCAN_6 and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
        return "-"  # AZERTY has "-" on this key, which SDL reports as 6
    return _US_KEYS_BY_SCANCODE.get(event.scancode, key_character)


def find_action(shortcut: str, commands: Commands) -> BaseAction | None:
    return next((action for action in commands if shortcut in action.keys), None)
