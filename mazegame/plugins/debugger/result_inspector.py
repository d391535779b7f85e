"""The part of an `Inspector` that needs only a program's result, and none of its lines."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import ClassVar

from mazegame.plugins.debugger.program_state import UserProgramState
from mazegame.plugins.runner.optimality import find_better_path
from mazegame.plugins.runner.program_trace import ProgramTrace
from mazegame.search.controller import SearchController
from mazegame.util.int_arrays import IntArray, create_zero_array


class ResultInspector:
    tabs: ClassVar[Mapping[str, str]] = MappingProxyType({"check": "Check", "output": "Output"})

    def __init__(
        self, user_program: UserProgramState, replay: ProgramTrace, controller: SearchController
    ) -> None:
        self.replay = replay
        self._user_program = user_program
        self._controller = controller
        self._better_paths: dict[str, IntArray] = {}  # by expected algorithm

    @property
    def better_path(self) -> IntArray:
        if not self.replay.is_done:
            return create_zero_array(0)
        expected_algorithm = self._user_program.expected_algorithm
        if expected_algorithm not in self._better_paths:
            board, rules = self._controller.board, self._controller.rules
            self._better_paths[expected_algorithm] = find_better_path(
                self.replay, board, rules, expected_algorithm
            )
        return self._better_paths[expected_algorithm]
