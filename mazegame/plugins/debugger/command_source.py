"""A program in any language as a trace source of the Sandbox."""

from mazegame.app.sandbox import SandboxState
from mazegame.app.trace_source import Inspector
from mazegame.plugins.autograder.check import SUPPORTED_ALGORITHMS
from mazegame.plugins.debugger.program_source import ProgramSource
from mazegame.plugins.debugger.program_state import UserProgramState
from mazegame.plugins.debugger.result_inspector import ResultInspector
from mazegame.plugins.runner.client import Program
from mazegame.plugins.runner.command_program import CommandProgram
from mazegame.plugins.runner.inference.inferrer import InferenceResult
from mazegame.plugins.runner.program_trace import ProgramTrace
from mazegame.search.controller import SearchController
from mazegame.search.trace import Trace


class CommandState(UserProgramState):
    file: CommandProgram

    @property
    def inference(self) -> InferenceResult | None:
        return self.file.build_result

    @property
    def program(self) -> Program:
        """The program to check, which is not built again if its build has succeeded."""
        if self.inference and not self.inference.failure:
            return self.file.program._replace(command=self.file.command._replace(build=()))
        return self.file.program

    def start_check(self) -> None:
        if self.inference:
            super().start_check()
        else:
            self._needs_recheck = True  # two builds in one directory would conflict


class CommandInspector(ResultInspector):
    """The `Inspector` of a command's trace, which has no lines and no background work."""

    line = None
    is_busy = False
    state = None

    def step_line(self, direction: int, /) -> None:
        pass

    def handle_click(self, node: int) -> bool:
        return False

    def advance(self, deadline: float) -> None:
        pass


class CommandSource(ProgramSource):
    state_class = CommandState

    @property
    def follows_edits(self) -> bool:
        return True

    @property
    def baseline_algorithm(self) -> str:
        return self.user_program.expected_algorithm

    def get_inspector(
        self, trace: Trace, controller: SearchController, previous: Inspector | None
    ) -> Inspector | None:
        if not isinstance(trace, ProgramTrace):
            return None
        if isinstance(previous, CommandInspector) and previous.replay is trace:
            return previous
        return CommandInspector(self.user_program, trace, controller)


def attach_command(sandbox: SandboxState, program: CommandProgram) -> None:
    """Make `program` the external search of `sandbox`, checked as the level's algorithm."""
    source = CommandSource(sandbox, program)
    if (algorithm := sandbox.document.level.algorithm) in SUPPORTED_ALGORITHMS:
        source.user_program.set_expected_algorithm(algorithm)
    sandbox.show_source(source)
