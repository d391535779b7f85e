"""The actions and key bindings of Puzzles."""

from mazegame.editor.brush import Paint
from mazegame.ui.keys import ActionGroup, BaseAction


class PuzzleAction(BaseAction):
    HINT = ActionGroup.GAME, "Hint", "H", "Reveal a wall; stars turn silver"
    CLEAR_WALLS = ActionGroup.GAME, "Clear", "X Delete", "Remove all your walls"
    BEST = ActionGroup.GAME, "Best", "B", "Restore your best walls"
    WATCH = ActionGroup.GAME, "Watch", "Space", "Animate the route"
    DAILY = ActionGroup.GAME, "Today's puzzle", "T", "Today's puzzle"
    NEW_PUZZLE = ActionGroup.GAME, "New puzzle", "Ctrl+N", "Create a puzzle"
    SHARE = ActionGroup.GAME, "Copy code", "Ctrl+Shift+C", "Share this puzzle"
    COPY_RESULT = ActionGroup.GAME, "Copy result", "Ctrl+C", "Copy your result"
    NEXT_PUZZLE = ActionGroup.GAME, "Next", "N Enter PageDown ]", "Next puzzle"
    PREVIOUS_PUZZLE = ActionGroup.GAME, "Previous", "PageUp [", "Previous puzzle"
    NEWER_PUZZLES = ActionGroup.GAME, "Newer puzzles", "PageUp [", "Previous page of your puzzles"
    OLDER_PUZZLES = ActionGroup.GAME, "Older puzzles", "PageDown ]", "Next page of your puzzles"
    MAP = ActionGroup.GAME, "All puzzles", "Esc L", "Back to all puzzles"
    EDIT_PUZZLE = ActionGroup.GAME, "Edit", "E", "Open in the puzzle editor"
    PLAYTEST = ActionGroup.GAME, "Playtest", "Enter", "Play your puzzle"
    END_PLAYTEST = ActionGroup.GAME, "Back to editor", "Esc E", "Back to the puzzle editor"
    NEXT_LEG = ActionGroup.GAME, "Next leg", "R", "Show the next leg of the route"
    SOLUTION = ActionGroup.GAME, "Solution", "H", "Show or hide the par solution"
    MAKE_PUZZLE = (
        ActionGroup.LEVEL,
        "Make a puzzle",
        "Ctrl+K",
        "Open this level in the puzzle editor",
    )
    CHECKPOINTS = ActionGroup.DRAW, "Checkpoint", "Shift+C", "Place puzzle checkpoints"
    TRAPDOORS = ActionGroup.DRAW, "Trapdoor", "Shift+T", "Place a trapdoor, then its exit"
    PAVED = ActionGroup.DRAW, "Paving", "Shift+P", "Paving can't be built on"
    WALKERS = ActionGroup.DRAW, "Walker", "Shift+S", "Add walkers"


PIECE_ACTIONS = {
    Paint.CHECKPOINTS: PuzzleAction.CHECKPOINTS,
    Paint.TRAPDOORS: PuzzleAction.TRAPDOORS,
    Paint.PAVED: PuzzleAction.PAVED,
    Paint.WALKERS: PuzzleAction.WALKERS,
}
