"""The state of the loaded user program. It is not persisted between launches."""

from mazegame.plugins.autograder.check import check_program
from mazegame.plugins.autograder.report import Report
from mazegame.plugins.runner.client import Program
from mazegame.plugins.runner.inference.entry_points import infer_algorithm_from_name
from mazegame.plugins.runner.inference.inferrer import InferenceResult
from mazegame.plugins.runner.user_program import TraceProducer, UserProgram
from mazegame.search.algorithm import Container
from mazegame.util.jobs import Task

ALGORITHM_BY_CONTAINER = {Container.STACK: "dfs", Container.PRIORITY_QUEUE: "dijkstra"}


class UserProgramState:
    def __init__(self, file: TraceProducer) -> None:
        self.file = file
        self.code: UserProgram | None = None  # `file`, if it is source code
        self.revision = 0  # incremented whenever the program must be rerun
        self.check_task: Task[Report] | None = None
        self.expanded_paths: set[str] = set()  # in the variable list; a rerun keeps them
        self._expected_algorithm = ""
        self._needs_recheck = False
        self._load_file(file)

    def replace_file(self, file: TraceProducer) -> None:
        self.close()
        self._load_file(file)

    def _load_file(self, file: TraceProducer) -> None:
        self.file = file
        self.code = file if isinstance(file, UserProgram) else None
        self._expected_algorithm = ""
        self.revision += 1
        if self.code:
            self.code.reloads_on_save = True

    @property
    def inference(self) -> InferenceResult | None:
        return self.code.inference_result if self.code else None

    @property
    def program(self) -> Program:
        """The program, with the displayed function as its entry point."""
        assert self.code
        program = self.code.program
        return (
            program._replace(function=self.inference.convention.name) if self.inference else program
        )

    @property
    def expected_algorithm(self) -> str:
        """The algorithm that the program is checked as.

        It is inferred once, from the function name or the frontier type; only the user changes it.
        """
        if not self._expected_algorithm and self.inference and not self.inference.failure:
            convention = self.inference.convention
            container = (
                convention.frontier_spec.container if convention.frontier_spec else Container.NONE
            )
            self._expected_algorithm = infer_algorithm_from_name(
                convention.function
            ) or ALGORITHM_BY_CONTAINER.get(container, "")
        return self._expected_algorithm or "bfs"

    def set_expected_algorithm(self, algorithm: str) -> None:
        self._expected_algorithm = algorithm
        if self.check_task:
            self.start_check()

    def select_function(self, function: str) -> None:
        self.replace_file(UserProgram(Program(self.program.path, function)))

    def set_call_overrides(self, overrides: dict[str, str]) -> None:
        """Reload the program with `overrides` applied to its calling convention."""
        algorithm = self.expected_algorithm
        self.replace_file(UserProgram(self.program._replace(overrides=tuple(overrides.items()))))
        self._expected_algorithm = algorithm

    def confirm_convention(self) -> None:
        """Accept the displayed calling convention, and check the program under it."""
        self.set_call_overrides(dict(self.program.overrides) | {"confirm": "yes"})
        self._needs_recheck = True

    @property
    def report(self) -> Report | None:
        return self.check_task.result if self.check_task and self.check_task.is_done else None

    def start_check(self) -> None:
        self._expected_algorithm = self.expected_algorithm
        self.check_task = Task(check_program(self.program, self._expected_algorithm))

    def advance(self, deadline: float) -> None:
        """Reload the file if it has changed, and run any check until `deadline`."""
        if self.file.has_changed():
            self.revision += 1
            self._needs_recheck |= bool(self.check_task)
            self.check_task = None
        if self._needs_recheck and self.inference:
            self._needs_recheck = False
            self.start_check()
        if self.check_task:
            self.check_task.run_until(deadline, at_least_once=True)

    def close(self) -> None:
        self.check_task = None
        self._needs_recheck = False
        self.file.close()
