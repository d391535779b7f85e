"""Check a program in any language through its input and output.

Starting a process costs far more than a search, so this runs only the scored sample of the suite.
"""

import os
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from itertools import islice
from math import inf
from typing import NamedTuple

from mazegame.core.tile_map import FLOOR, Maze, format_tile
from mazegame.plugins.autograder import faults, visit_order
from mazegame.plugins.autograder.faults import (
    CHECK_LABELS,
    PATH_FAULT_KINDS,
    TREE_SEARCH_HEADLINE,
    VISIT_FAULT_KINDS,
    CheckFailure,
    FaultKind,
)
from mazegame.plugins.autograder.inconclusive import create_unusable_report, is_tiny
from mazegame.plugins.autograder.maze_selection import MazeSelector
from mazegame.plugins.autograder.report import Counterexample, Report
from mazegame.plugins.autograder.reproduction import describe_command_run
from mazegame.plugins.autograder.scoring import (
    MAX_ABORTS_PER_GROUP,
    CaseGroup,
    classify_case,
    compute_score,
    sample_cases,
)
from mazegame.plugins.autograder.shrinking import iter_shrink_candidates
from mazegame.plugins.runner.client import ExecutionRecord, Program
from mazegame.plugins.runner.command_runner import CommandRunner
from mazegame.plugins.runner.failures import FailureCause, FailureKind
from mazegame.plugins.runner.inference.entry_points import (
    COST_BASED_ALGORITHMS,
    NON_OPTIMAL_ALGORITHMS,
)
from mazegame.plugins.runner.inference.inferrer import InferenceResult
from mazegame.plugins.runner.inference.overrides import format_assumptions_sentence
from mazegame.plugins.runner.reference_solution import ReferenceSolution
from mazegame.util.jobs import Job, Task, scale_progress
from mazegame.util.text import capitalise_first, format_count

MAX_SHRINK_RUNS = 60  # for each fault
TIMEOUT_RUN_COST = 30  # the number of those runs that a timeout uses up
NO_VISITS_REASON = "it prints no `visit ROW COLUMN` lines"
CONTRACT_HINT = "Use --call to declare its input and output."


class CommandCase(NamedTuple):
    oracle: ReferenceSolution
    record: ExecutionRecord
    failures: dict[FaultKind, CheckFailure]
    unchecked_order_reason: str

    @property
    def has_timed_out(self) -> bool:
        return bool(self.record.failure and self.record.failure.cause is FailureCause.TIME_LIMIT)

    @property
    def is_unparsed(self) -> bool:
        failure = self.record.failure
        return bool(failure and failure.kind not in faults.FAULT_BY_FAILURE_KIND)


def _check_record(
    record: ExecutionRecord, oracle: ReferenceSolution, algorithm: str
) -> CommandCase:
    failures: list[CheckFailure] = []
    if not record.failure:
        failures += filter(None, [faults.check_result(record, oracle, algorithm)])
    elif kind := faults.FAULT_BY_FAILURE_KIND.get(record.failure.kind):
        context = "on a maze with no path, " if oracle.optimal_cost == inf else ""
        description = capitalise_first(context + record.failure.message)
        failures.append(CheckFailure(kind, description, step=len(record.visits)))
    reason = ""
    if record.invalid_visit:
        obstacle = oracle.maze.describe_obstacle(record.invalid_visit)
        reason = f"it visits {format_tile(record.invalid_visit)}, which is {obstacle}"
    elif visit_order.get_unchecked_order_reason(record, oracle, not failures):
        reason = "its visits do not spread from the start along its own path"
    else:
        failures += visit_order.check_visits(record, oracle, algorithm)
    return CommandCase(oracle, record, {each.kind: each for each in failures}, reason)


def _compute_complexity(maze: Maze) -> tuple[int, int, int]:
    return maze.tiles.size, int((maze.tiles != FLOOR).sum()), int(maze.tiles.sum())


def _select_probes(sample: list[ReferenceSolution]) -> list[ReferenceSolution]:
    """Return one small case of each group in `sample`.

    A group's first two cases lie along different axes, so alternating between them covers both.
    """
    groups = defaultdict(list)
    for oracle in sample:
        groups[classify_case(oracle)].append(oracle)
    return [cases[index % 2 % len(cases)] for index, cases in enumerate(groups.values())]


class _CommandChecker:
    def __init__(self, runner: CommandRunner, program: Program, algorithm: str) -> None:
        assert program.command
        self._runner = runner
        self._algorithm = algorithm
        self._process_count = program.command.process_count or os.cpu_count() or 1
        self._counts_mud = algorithm in COST_BASED_ALGORITHMS
        self._selector = MazeSelector(
            InferenceResult(runner.contract.convention, []), self._counts_mud, program.assumptions
        )
        self._cases_by_input: dict[str, CommandCase] = {}

    def _run_case(self, oracle: ReferenceSolution) -> Job[CommandCase]:
        maze = oracle.maze
        text = self._runner.contract.format_input(maze)
        if text not in self._cases_by_input:
            record = yield from self._runner.run(
                ExecutionRecord(), maze, 200 + 20 * maze.tiles.size
            )
            self._cases_by_input[text] = _check_record(record, oracle, self._algorithm)
        return self._cases_by_input[text]

    def _run_cases(
        self,
        oracles: Iterable[ReferenceSolution],
        handle_case: Callable[[CommandCase], bool],
        is_needed: Callable[[ReferenceSolution], bool] = lambda _: True,
    ) -> Job[None]:
        """Run `oracles` in parallel. Call `handle_case` on each in order until it returns False.

        An oracle is skipped, or its run is cancelled, as soon as `is_needed` returns False for it.
        """
        pending = ((oracle, Task(self._run_case(oracle))) for oracle in filter(is_needed, oracles))
        tasks = deque(islice(pending, self._process_count))
        should_continue = True
        while tasks:  # cancelling the last tasks would cost more than finishing them
            for _, task in tasks:
                task.run_until(0, at_least_once=True)
                yield 0.0
            while tasks and tasks[0][1].is_done:
                case = tasks.popleft()[1].result
                should_continue = should_continue and handle_case(case)
                tasks = deque(each for each in tasks if is_needed(each[0]))
            if should_continue:
                tasks.extend(islice(pending, self._process_count - len(tasks)))

    def _run_sample(self, sample: list[ReferenceSolution]) -> Job[list[CommandCase]]:
        """Run `sample`, and return its cases in the same order, without those that were skipped.

        One case of each group runs first. If all of those time out, the rest are skipped.
        """
        cases: list[CommandCase] = []
        timeout_counts: Counter[CaseGroup] = Counter()
        probes = _select_probes(sample)

        def is_needed(oracle: ReferenceSolution) -> bool:
            never_terminates = timeout_counts.total() == len(cases) >= len(probes)
            group_timeout_count = timeout_counts[classify_case(oracle)]
            return not never_terminates and group_timeout_count < MAX_ABORTS_PER_GROUP

        def record_case(case: CommandCase) -> bool:
            cases.append(case)
            timeout_counts[classify_case(case.oracle)] += case.has_timed_out
            failure = case.record.failure
            return not (failure and failure.kind is FailureKind.UNUSABLE)

        for _ in self._run_cases(dict.fromkeys(probes + sample), record_case, is_needed):
            yield len(cases) / len(sample)
        return sorted(cases, key=lambda case: sample.index(case.oracle))

    def _shrink_case(self, first: CommandCase, kind: FaultKind) -> Job[Counterexample]:
        smallest = first
        runs_left = MAX_SHRINK_RUNS

        def keep_if_failing(case: CommandCase) -> bool:
            nonlocal smallest, runs_left
            runs_left -= TIMEOUT_RUN_COST if case.has_timed_out else 1
            if kind in case.failures:
                smallest = case
            return runs_left > 0 and smallest is not case

        previous = None
        while runs_left > 0 and smallest is not previous:
            previous = smallest
            limit = _compute_complexity(smallest.oracle.maze)
            candidates = (
                ReferenceSolution(maze, self._counts_mud)
                for maze in iter_shrink_candidates(smallest.oracle.maze)
                if _compute_complexity(maze) < limit and self._selector.meets_preconditions(maze)
            )
            yield from self._run_cases(candidates, keep_if_failing)
        failure, oracle = smallest.failures[kind], smallest.oracle
        reproduction = describe_command_run(self._runner, smallest.record, oracle, self._algorithm)
        if kind in VISIT_FAULT_KINDS:
            expected = CHECK_LABELS[kind].lower()
            reproduction = reproduction._replace(expected=expected, actual=failure.description)
        return Counterexample(failure, oracle.maze, reproduction)

    def _shrink_faults(
        self, cases: list[CommandCase], ignored_kinds: set[FaultKind]
    ) -> Job[list[Counterexample]]:
        counterexamples = []
        for kind in CHECK_LABELS:
            first = next((case for case in cases if kind in case.failures), None)
            if first and kind not in ignored_kinds:
                counterexamples.append((yield from self._shrink_case(first, kind)))
        return counterexamples

    def _create_tree_search_remark(self, cases: list[CommandCase]) -> Counterexample:
        endless = [case for case in cases if FaultKind.ENDLESS in case.failures]
        case = min(endless, key=lambda case: case.oracle.optimal_cost < inf)  # no path first
        failure = case.failures[FaultKind.ENDLESS]._replace(kind=FaultKind.SLOW)
        if case.oracle.optimal_cost == inf:
            failure = failure._replace(
                kind=FaultKind.ASSUMPTION,
                description=f"{TREE_SEARCH_HEADLINE}. {failure.description}",
                headline=TREE_SEARCH_HEADLINE,
            )
        reproduction = describe_command_run(self._runner, case.record, case.oracle, self._algorithm)
        return Counterexample(failure, case.oracle.maze, reproduction)

    def check(self) -> Job[Report]:
        if failure := (yield from self._runner.build()):
            return create_unusable_report(self._algorithm, f"It cannot be run ({failure.message}).")
        sample = yield from sample_cases(self._selector)
        cases = yield from scale_progress(self._run_sample(sample), 0, 0.9)
        if note := _explain_unusable(cases, self._runner):
            return create_unusable_report(self._algorithm, note)
        report = Report(self._algorithm, len(cases))
        _report_skipped_checks(report, cases, len(sample))
        if fixed := format_assumptions_sentence(self._runner.contract.convention):
            report.unchecked_kinds.add(FaultKind.ASSUMPTION)
            report.notes.append(f"{fixed}.")
        ignored_kinds = report.unchecked_kinds & {*VISIT_FAULT_KINDS}
        if _is_tree_search(cases):
            ignored_kinds = {*VISIT_FAULT_KINDS}
            report.unchecked_kinds.update((FaultKind.ENDLESS, *VISIT_FAULT_KINDS))
            report.remarks.append(self._create_tree_search_remark(cases))
        else:
            report.faults = yield from scale_progress(
                self._shrink_faults(cases, ignored_kinds), 0.95, 0.95
            )
        passed = {
            case.oracle
            for case in cases
            if not (case.is_unparsed or case.failures.keys() - ignored_kinds)
        }
        is_perfect = len(passed) == len(sample)
        report.score = 1 if is_perfect else compute_score((each, each in passed) for each in sample)
        return report


def _is_tree_search(cases: list[CommandCase]) -> bool:
    """Return True if the program repeats visits, and exceeds a limit only where a tree search must.

    That is on a maze with no path, or on one that is too large for exponential work.
    """
    kinds = {kind for case in cases for kind in case.failures}
    if kinds - {FaultKind.WRONG_ORDER} != {FaultKind.ENDLESS, FaultKind.VISITS_TWICE}:
        return False
    return not any(
        case.oracle.optimal_cost < inf and is_tiny(case.oracle.maze)
        for case in cases
        if FaultKind.ENDLESS in case.failures
    )


def _explain_unusable(cases: list[CommandCase], runner: CommandRunner) -> str:
    """Return why `cases` show that the program does not follow the contract, or ""."""
    failures = [case.record.failure for case in cases if case.record.failure]
    for failure in failures:
        if failure.kind is FailureKind.UNUSABLE:
            return f"It cannot be run ({failure.message})."
    outputs = {"".join(case.record.printed.values()) for case in cases}
    if len(failures) == len(cases) or not any(case.record.is_found for case in cases):
        for case in cases:
            if case.record.failure and case.oracle.optimal_cost < inf:
                text = runner.contract.format_input(case.oracle.maze)
                return (
                    f"It gave no path on any maze. For the input {text!r}, "
                    f"{case.record.failure.message}. {CONTRACT_HINT}"
                )
    if len(outputs) == 1:
        return f"It prints the same answer for every maze. {CONTRACT_HINT}"
    return ""


def _report_skipped_checks(report: Report, cases: list[CommandCase], sample_size: int) -> None:
    if skipped_count := sample_size - len(cases):
        report.notes.append(
            f"It timed out repeatedly, so {format_count(skipped_count, 'similar maze')} "
            "counted as failed without a run."
        )
    unparsed = [case.record.failure for case in cases if case.is_unparsed]
    if unparsed and unparsed[0]:
        report.unchecked_kinds.update(PATH_FAULT_KINDS)
        report.notes.append(
            f"Its answer was not read on {format_count(len(unparsed), 'maze')}: "
            f"{unparsed[0].message}."
        )
    if report.algorithm in NON_OPTIMAL_ALGORITHMS and any(
        case.record.length is not None for case in cases
    ):
        report.unchecked_kinds.add(FaultKind.BAD_PATH)
        report.notes.append("It does not list the tiles of its path, so no path was checked.")
    reason = NO_VISITS_REASON
    if any(case.record.visits for case in cases):
        reason = next(filter(None, (case.unchecked_order_reason for case in cases)), "")
    if reason:
        report.unchecked_kinds.update(VISIT_FAULT_KINDS)
        report.notes.append(f"Its visit order was not checked: {reason}.")


def check_command(program: Program, algorithm: str) -> Job[Report]:
    """Check `program.command` as `algorithm`, and return the report."""
    runner = CommandRunner(program)
    try:
        return (yield from _CommandChecker(runner, program, algorithm).check())
    finally:
        runner.close()
