"""Infer which function of a program to call, how to call it, and what it may assume."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mazegame.core.level import Board
from mazegame.core.tile_map import Maze, Rules
from mazegame.plugins.runner.calling_convention import (
    SCRIPT,
    CallingConvention,
    EntryPointKind,
)
from mazegame.plugins.runner.client import ExecutionRecord, ProgramRunner
from mazegame.plugins.runner.failures import Failure, FailureCause, FailureKind
from mazegame.plugins.runner.inference.argument_classes import find_argument_class
from mazegame.plugins.runner.inference.candidates import (
    ConventionInferenceError,
    generate_candidates,
)
from mazegame.plugins.runner.inference.cost_analysis import CostModel, infer_cost_model
from mazegame.plugins.runner.inference.entry_points import (
    find_entry_points,
    infer_algorithm_from_name,
    is_same_search,
    select_entry_points,
    uses_native_api,
)
from mazegame.plugins.runner.inference.maze_adaptation import Assumption
from mazegame.plugins.runner.inference.overrides import CallOverrides
from mazegame.plugins.runner.inference.probe_evidence import (
    build_probes,
)
from mazegame.plugins.runner.inference.probing import PROBE_LIMITS, ConventionProber
from mazegame.plugins.runner.inference.static_analysis import SourceAnalysis
from mazegame.plugins.runner.protocol import (
    ExecutionMode,
    FileExample,
)
from mazegame.plugins.runner.source import ModuleIndex, read_source
from mazegame.search.algorithm import Container
from mazegame.util.jobs import Job
from mazegame.util.text import format_list

EXAMPLE_LIMITS = PROBE_LIMITS._replace(cpu_seconds=0.5)


class InferenceResult(NamedTuple):
    convention: CallingConvention
    functions: list[str]  # that the user may choose from
    failure: Failure | None = None  # why it cannot be called at all
    allowed_assumptions: frozenset[Assumption] = frozenset()  # justified by its source
    alternatives: Sequence[CallingConvention] = ()  # that the probes have not ruled out
    cost_model: CostModel = CostModel.UNKNOWN
    notes: Sequence[str] = ()  # warnings about unexpected choices
    example: FileExample = FileExample()
    other_searches: Sequence[str] = ()  # functions that could equally be meant

    @property
    def example_board(self) -> Board | None:
        return self.example.board.to_board() if self.example.board else None

    @property
    def is_working(self) -> bool:
        is_native = self.convention.entry_point_kind is EntryPointKind.NATIVE_API
        return not self.failure and (is_native or self.convention.has_correct_probe)


def _create_declared_convention(function: str) -> CallingConvention:
    return CallingConvention(function=function, reports_visits=True, is_confirmed=True)


class ConventionInferrer:
    def __init__(
        self,
        runner: ProgramRunner,
        expected_algorithm: str,
        previous_convention: CallingConvention | None = None,
    ) -> None:
        """Set up inference. `previous_convention`, from before the last save, is tried first."""
        self._runner = runner
        self._program = runner.program
        self._expected_algorithm = expected_algorithm
        self._overrides = CallOverrides(runner.program.overrides)
        self._prober = ConventionProber(runner, self._overrides, previous_convention)

    def infer_convention(self) -> Job[InferenceResult]:
        named = self._program.function
        try:
            module_index = ModuleIndex(ast.parse(read_source(self._program.path)))
        except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
            # the worker reports the error
            return InferenceResult(_create_declared_convention(named), [])
        functions = find_entry_points(module_index, self._expected_algorithm)
        candidates = select_entry_points(module_index, functions, self._expected_algorithm)
        inference = yield from self._select_function(module_index, [named] if named else candidates)
        function = inference.convention.name
        inference = inference._replace(
            functions=list(dict.fromkeys([*functions, function])),
            notes=self._build_notes(module_index, function),
        )
        return (yield from self._add_example(inference))

    def _select_function(
        self, module_index: ModuleIndex, candidates: list[str]
    ) -> Job[InferenceResult]:
        """Return the first of `candidates` that passes the probes, and any equally likely ones."""
        inferences = []
        for function in candidates:
            inference = yield from self._infer_for_function(module_index, function)
            if inference.failure and inference.failure.cause is FailureCause.INTERNAL:
                return inference
            inferences.append(inference)
            if inference.is_working:
                break
        best = min(
            inferences,
            key=lambda each: (
                not each.is_working,
                each.convention.name == SCRIPT,
                bool(each.failure),
            ),
        )
        name = best.convention.name
        other_searches = []
        for other in candidates if name != "search" else ():
            if not is_same_search(module_index, name, other):
                alternative = yield from self._infer_for_function(module_index, other)
                other_searches += [] if alternative.failure else [other]
        return best._replace(other_searches=other_searches)

    def _add_example(self, inference: InferenceResult) -> Job[InferenceResult]:
        """Return `inference` with the file's example, and without assumptions that it violates."""
        convention = inference.convention
        if inference.failure or not convention.roles:
            return inference
        maze = build_probes(convention)[0].maze  # a request needs a board
        execution = yield from self._runner.run(
            ExecutionRecord(), maze, Rules(), convention, EXAMPLE_LIMITS, ExecutionMode.EXAMPLE
        )
        inference = inference._replace(example=execution.result.example or FileExample())
        if not isinstance(board := inference.example_board, Maze):
            return inference
        allowed = frozenset(a for a in inference.allowed_assumptions if a.is_satisfied_by(board))
        return inference._replace(allowed_assumptions=allowed)

    def _build_notes(self, module_index: ModuleIndex, function: str) -> list[str]:
        notes = []
        if not self._program.function and infer_algorithm_from_name(function) not in (
            "",
            self._expected_algorithm,
        ):
            notes.append(
                f"No function is named for {self._expected_algorithm}, so {function} was checked."
            )
        if unknown := sorted(self._overrides.roles.keys() - module_index.variables):
            notes.append(f"Ignored --call {format_list(unknown)}: no such parameter or global.")
        return notes

    def _infer_for_function(self, module_index: ModuleIndex, function: str) -> Job[InferenceResult]:
        if function != SCRIPT and function not in module_index.functions:  # it may be imported
            return InferenceResult(_create_declared_convention(function), [])
        directory = Path(self._program.submission.directory)
        argument_class = find_argument_class(module_index, function, directory)
        analysis = SourceAnalysis(
            module_index, "" if function == SCRIPT else function, argument_class
        )
        if analysis.function and uses_native_api(analysis):
            return InferenceResult(
                _apply_heap_usage((yield from self._prober.probe_native_api(analysis)), analysis),
                [],
            )
        try:
            conventions = generate_candidates(analysis, self._overrides, self._expected_algorithm)
        except ConventionInferenceError as error:
            line = module_index.functions[function].lineno if analysis.function else 0
            return InferenceResult(
                error.partial_convention, [], Failure(FailureKind.UNUSABLE, str(error), line)
            )
        best = yield from self._prober.select_best_candidate(conventions, analysis)
        failure = (
            best.failure if best.failure and best.failure.kind is FailureKind.UNUSABLE else None
        )
        resolved = _apply_heap_usage(best.resolved_convention, analysis)
        others = conventions[conventions.index(best.convention) + 1 :]
        cost_model = (
            infer_cost_model(analysis) if resolved.encoding.has_costs else CostModel.UNKNOWN
        )
        if cost_model is CostModel.CELL_VALUE:  # it must be tested on mud
            others = [each for each in others if each.encoding.has_costs]
        return InferenceResult(
            resolved,
            [],
            failure,
            _infer_allowed_assumptions(analysis, resolved),
            others,
            cost_model,
        )

    def try_alternative(
        self, inference: InferenceResult, other: CallingConvention
    ) -> Job[InferenceResult | None]:
        """Return `inference` with the convention `other` if the probes confirm it, else None."""
        current = inference.convention
        has_other_endpoints = other.goal_at != current.goal_at or current.start_at not in (
            None,
            other.start_at,
        )
        if has_other_endpoints:
            return None
        if confirmed := (yield from self._prober.confirm_convention(other)):
            return (yield from self._add_example(inference._replace(convention=confirmed)))
        return None


def _apply_heap_usage(convention: CallingConvention, analysis: SourceAnalysis) -> CallingConvention:
    """Mark the frontier as a priority queue if the source uses one.

    On a small maze, a heap can behave exactly like a queue or a stack.
    """
    frontier_spec = convention.frontier_spec
    if (
        frontier_spec
        and not frontier_spec.visits_on_push
        and {"heappop", "PriorityQueue"} & analysis.called_names
    ):
        return replace(
            convention, frontier_spec=frontier_spec._replace(container=Container.PRIORITY_QUEUE)
        )
    return convention


def _infer_allowed_assumptions(
    analysis: SourceAnalysis, convention: CallingConvention
) -> frozenset[Assumption]:
    embedded_maze = analysis.embedded_maze
    positions = (convention.start_at, convention.goal_at)
    is_cornered = any(position and set(position) <= {0, -1} for position in positions)
    allowed = {
        Assumption.SOLVABLE: True,
        Assumption.SQUARE: not embedded_maze or embedded_maze.shape[0] == embedded_maze.shape[1],
        Assumption.BORDER: (
            embedded_maze.has_border if embedded_maze else not analysis.checks_bounds
        )
        and not is_cornered,
    }
    return frozenset(assumption for assumption, is_allowed in allowed.items() if is_allowed)
