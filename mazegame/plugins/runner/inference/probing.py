"""Select a calling convention by running each candidate on a few asymmetric mazes.

Correct results are the strongest evidence. A faulty search returns none, so a candidate also scores
if the search expands from the start and stays on floor tiles.
"""

from dataclasses import replace

from mazegame.core.tile_map import Maze, Rules
from mazegame.plugins.runner.calling_convention import (
    RETURNED,
    WRAPPER_CONSTANT,
    WRAPPER_MAZES,
    CallingConvention,
    EntryPointKind,
    GridEncoding,
    ResultFormat,
    ResultType,
)
from mazegame.plugins.runner.client import ExecutionRecord, ProgramRunner
from mazegame.plugins.runner.failures import FailureCause
from mazegame.plugins.runner.inference.entry_points import (
    HEURISTIC_NAME,
)
from mazegame.plugins.runner.inference.overrides import CallOverrides
from mazegame.plugins.runner.inference.parameter_roles import get_parameters
from mazegame.plugins.runner.inference.probe_evidence import (
    SUFFICIENT_REACHED_TILES,
    ProbeEvidence,
    ProbeScore,
    build_probes,
)
from mazegame.plugins.runner.inference.static_analysis import SourceAnalysis
from mazegame.plugins.runner.protocol import (
    ExecutionMode,
    RunLimits,
)
from mazegame.util.jobs import Job

PROBE_LIMITS = RunLimits(max_visits=2000, cpu_seconds=0.1, idle_timeout=0.05)
MAX_TIMEOUTS = 12
CONTRACT_PARAMETERS = "maze", "problem"


def _strip_probe_results(convention: CallingConvention) -> CallingConvention:
    """Return `convention` with the fields that probing sets reset to their defaults."""
    return replace(
        convention, result_format=None, frontier_spec=None, has_correct_probe=False, diagonals=False
    )


class ConventionProber:
    def __init__(
        self,
        runner: ProgramRunner,
        overrides: CallOverrides,
        previous_convention: CallingConvention | None,
    ) -> None:
        self._runner = runner
        self._overrides = overrides
        self._previous_convention = previous_convention
        self._timeout_count = 0

    def confirm_convention(self, convention: CallingConvention) -> Job[CallingConvention | None]:
        """Return `convention` with its probe results if they are conclusive, else None."""
        if self._timeout_count > MAX_TIMEOUTS:
            return None
        evidence = ProbeEvidence(convention, None)
        yield from self._collect_evidence(evidence, (2, SUFFICIENT_REACHED_TILES, True))
        return evidence.resolved_convention if evidence.is_conclusive else None

    def probe_native_api(self, analysis: SourceAnalysis) -> Job[CallingConvention]:
        parameters = get_parameters(analysis.module_index.functions[analysis.function], False)
        first, second, *_ = [*parameters, ""]
        is_declared = analysis.function == "search" or first in CONTRACT_PARAMETERS
        convention = CallingConvention(
            function=analysis.function,
            takes_heuristic=bool(HEURISTIC_NAME.fullmatch(second))
            or not parameters.get(second, True),
            is_confirmed=is_declared or self._overrides.apply_to(CallingConvention()).is_confirmed,
        )
        if (mazes := analysis.module_index.constants.get(WRAPPER_CONSTANT)) in WRAPPER_MAZES:
            encoding = GridEncoding(has_costs=mazes == WRAPPER_MAZES[True])
            convention = self._overrides.apply_to(
                replace(convention, is_wrapper=True, encoding=encoding)
            )
        execution = yield from self._run_probe(convention, build_probes(convention)[1].maze)
        candidate = execution.result.frontier_candidate
        frontier_spec = candidate.frontier_spec if candidate and candidate.is_frontier else None
        return replace(
            convention,
            frontier_spec=frontier_spec,
            reports_visits=bool(execution.visits) or not frontier_spec,
        )

    def select_best_candidate(
        self, conventions: list[CallingConvention], analysis: SourceAnalysis
    ) -> Job[ProbeEvidence]:
        if previous_convention := self._previous_convention:
            conventions.sort(
                key=lambda each: (
                    _strip_probe_results(each) != _strip_probe_results(previous_convention)
                )
            )
        best: ProbeEvidence | None = None
        for convention in conventions:
            result_type = self._overrides.result_type or analysis.apparent_result_type
            evidence = ProbeEvidence(
                convention,
                ResultFormat(result_type, RETURNED, convention.is_xy) if result_type else None,
            )
            yield from self._collect_evidence(evidence, best.score if best else None)
            if not best or evidence.score > best.score:
                best = evidence
            is_unrecoverable = best.failure and best.failure.cause in (
                FailureCause.LOADING,
                FailureCause.INTERNAL,
            )
            if best.is_conclusive or is_unrecoverable or self._timeout_count > MAX_TIMEOUTS:
                break
        assert best
        return best

    def _collect_evidence(
        self, evidence: ProbeEvidence, best_score: ProbeScore | None
    ) -> Job[None]:
        convention = evidence.convention
        for number, reference in enumerate(build_probes(convention)):
            execution = yield from self._run_probe(convention, reference.maze)
            evidence.record_probe(execution, reference, self._overrides.result_type)
            if number == 0:
                evidence.failure = execution.failure
                if (
                    best_score
                    and not evidence.correct_counts.total()
                    and evidence.score[1:] <= best_score[1:]
                ):
                    break
            boolean_formats = [
                result_format
                for result_format in evidence.parsed_formats
                if result_format.result_type is ResultType.BOOLEAN
            ]
            if number == 1 and execution.failure:  # it may assume a square maze
                evidence.correct_counts.update(boolean_formats)
            if number == 1 and not boolean_formats:
                break  # only a boolean result needs the unsolvable maze

    def _run_probe(self, convention: CallingConvention, maze: Maze) -> Job[ExecutionRecord]:
        is_native_api = convention.entry_point_kind is EntryPointKind.NATIVE_API
        execution = yield from self._runner.run(
            ExecutionRecord(),
            maze,
            Rules(),
            convention,
            PROBE_LIMITS,
            ExecutionMode.PROBE,
            reload=is_native_api,
        )
        self._timeout_count += bool(
            execution.failure and execution.failure.cause is FailureCause.TIME_LIMIT
        )
        self._timeout_count += MAX_TIMEOUTS // 2 * execution.was_fatal
        return execution
