"""Run a search program on the maze suite, and shrink a counterexample for each fault.

Nothing here reads the clock, so the verdict does not depend on machine speed or load.
"""

from math import inf

from mazegame.core.graph import Graph
from mazegame.plugins.autograder import visit_order
from mazegame.plugins.autograder.command_check import check_command
from mazegame.plugins.autograder.evidence import VerdictEvidence
from mazegame.plugins.autograder.faults import (
    CHECK_LABELS,
    PATH_FAULT_KINDS,
    TREE_SEARCH_HEADLINE,
    VISIT_FAULT_KINDS,
    CheckFailure,
    FaultKind,
    describe_stateful_default,
)
from mazegame.plugins.autograder.graph_cases import GraphCaseRunner
from mazegame.plugins.autograder.inconclusive import (
    apply_convention_to_report,
    create_unusable_report,
    drop_unreproduced_faults,
    has_custom_heuristic,
    is_tiny,
)
from mazegame.plugins.autograder.maze_cases import CaseResult, MazeCaseRunner
from mazegame.plugins.autograder.maze_selection import MazeSelector
from mazegame.plugins.autograder.report import Counterexample, Report
from mazegame.plugins.autograder.reproduction import Reproducer
from mazegame.plugins.autograder.scoring import TIMEOUT_CAUSES, score_python_program
from mazegame.plugins.autograder.shrinking import iter_shrink_candidates
from mazegame.plugins.runner.calling_convention import EntryPointKind
from mazegame.plugins.runner.client import Program, ProgramRunner
from mazegame.plugins.runner.failures import Failure, FailureCause, FailureKind
from mazegame.plugins.runner.inference.entry_points import COST_BASED_ALGORITHMS
from mazegame.plugins.runner.inference.inferrer import ConventionInferrer, InferenceResult
from mazegame.plugins.runner.inference.maze_adaptation import Assumption, adapt_maze
from mazegame.plugins.runner.reference_solution import ReferenceSolution
from mazegame.util.jobs import Job, scale_progress
from mazegame.util.text import format_list

SUPPORTED_ALGORITHMS = tuple(visit_order.ORDER_CHECKS)
MAX_CONVENTION_RETRIES = 2
MAX_RESTARTS = 1  # worker crashes tolerated before the remaining mazes are skipped
MAX_CONSECUTIVE_TIMEOUTS = 10  # timeouts tolerated before the remaining mazes are skipped
MAX_SHRINK_RUNS = 1200  # for each fault
GLOBAL_STATE_NOTE = "It keeps global state between calls, so it was reloaded for each maze."
NO_HEURISTIC_NOTE = (
    "It expands the same tiles as Dijkstra's algorithm, so its heuristic has no effect."
)
NO_VISITS_NOTE = "it makes no visits; call maze.visit(tile) as you expand each tile"


class _SuiteRunner:
    def __init__(self, runner: ProgramRunner, fit: InferenceResult, algorithm: str) -> None:
        self.report = Report(algorithm)
        self.case_runner = MazeCaseRunner(runner, fit.convention, algorithm)
        self._convention = fit.convention
        self._counts_mud = algorithm in COST_BASED_ALGORITHMS
        self._selector = MazeSelector(fit, self._counts_mud, runner.program.assumptions)
        self._counterexamples: dict[FaultKind, Counterexample] = {}  # the first of each kind
        self.evidence = VerdictEvidence()
        self._has_stateful_default = False
        self._unchecked_order_reason = ""
        self._has_visited = False
        self._has_returned = False
        self._uses_heuristic = False  # True once its visit order has differed from Dijkstra's
        self._restart_count = 0
        self._consecutive_timeouts = 0

    def run_cases(self) -> Job[None]:
        for fraction, oracle in self._selector.iter_oracles():
            result = yield from scale_progress(self._run_and_confirm(oracle), fraction, fraction)
            failure = result.record.failure
            if failure and self._is_unusable_failure(failure):
                self.report = build_unusable_report(self.report.algorithm, failure)
                return
            if result.failures.keys() - {*self._counterexamples, *VISIT_FAULT_KINDS}:
                result, oracle = yield from scale_progress(
                    self._retry_with_assumptions(result, oracle), fraction, fraction
                )
            self._record_result(result, oracle)
            if reason := self._get_abort_reason():
                self.report.unchecked_kinds.update(CHECK_LABELS)
                self.report.notes.append(f"{reason}, so the remaining mazes were skipped.")
                return
        self._report_skipped_checks()
        if self.case_runner.has_global_state and not self._has_stateful_default:
            self.report.notes.append(GLOBAL_STATE_NOTE)
        is_correct = not (self._counterexamples or self.report.unchecked_kinds)
        if is_correct and self.report.algorithm == "astar" and not self._uses_heuristic:
            self.report.notes.append(NO_HEURISTIC_NOTE)

    def _get_abort_reason(self) -> str:
        if self._consecutive_timeouts >= MAX_CONSECUTIVE_TIMEOUTS:
            return f"It timed out on {self._consecutive_timeouts} mazes in a row"
        return "It crashed Python repeatedly" if self._restart_count > MAX_RESTARTS else ""

    def _run_and_confirm(self, oracle: ReferenceSolution) -> Job[CaseResult]:
        result = yield from self.case_runner.run_case(oracle)
        if result.is_confirmed:
            return result
        failure = result.record.failure
        is_new = bool(result.failures.keys() - self._counterexamples.keys())
        if is_new or (
            failure
            and failure.kind is FailureKind.UNPARSED_RESULT
            and not self.evidence.parse_error
        ):
            retry = yield from self.case_runner.run_isolated(oracle)
            if (retry.failures.keys(), retry.unchecked_kinds) != (
                result.failures.keys(),
                result.unchecked_kinds,
            ):
                self.case_runner.has_global_state = True
            return retry
        return result

    def _retry_with_assumptions(
        self, result: CaseResult, oracle: ReferenceSolution
    ) -> Job[tuple[CaseResult, ReferenceSolution]]:
        """Retry `oracle`'s maze with extra preconditions, and return the result and oracle to use.

        If the program then passes, the preconditions are reported as a remark instead of a fault,
        and every later maze satisfies them.
        """
        check_failure = next(iter(result.failures.values()))
        failure = result.record.failure
        is_tree_search = failure and failure.cause is FailureCause.VISIT_LIMIT
        if is_tree_search and (oracle.optimal_cost < inf or not is_tiny(oracle.maze)):
            return result, oracle
        may_be_slow = check_failure.kind is FaultKind.ENDLESS and not is_tiny(oracle.maze)
        if may_be_slow and oracle.optimal_cost == inf:
            return result, oracle  # exhausting a maze is slower than solving it
        for assumptions, adapted_oracle in self._selector.iter_adapted_oracles(oracle):
            if is_tree_search and assumptions != (Assumption.SOLVABLE,):
                continue  # no other precondition explains a missing visited set
            retry = yield from self.case_runner.run_case(adapted_oracle)
            if not retry.failures.keys() - {*VISIT_FAULT_KINDS}:
                headline = f"It assumes that {format_list([each.value for each in assumptions])}"
                headline = TREE_SEARCH_HEADLINE if is_tree_search else headline
                remark = yield from self._shrink_counterexample(
                    Counterexample(check_failure, oracle.maze)
                )
                description = f"{headline}. Otherwise: {remark.failure.description}"
                assumption = CheckFailure(
                    FaultKind.ASSUMPTION, description, step=remark.failure.step, headline=headline
                )
                self.report.remarks.append(Counterexample(assumption, remark.maze))
                self._selector.add_assumptions(assumptions)
                self.case_runner.is_nonterminating = FaultKind.ENDLESS in self._counterexamples
                return retry, adapted_oracle
        return result, oracle

    def _is_unusable_failure(self, failure: Failure) -> bool:
        """Return True if `failure` shows that the program cannot be called.

        An unsupported `maze` operation before any successful run means that the program expects
        another calling convention. After a successful run, it is an ordinary fault.
        """
        expects_other_maze_type = (
            failure.cause is FailureCause.UNSUPPORTED_MAZE_OPERATION and not self._has_returned
        )
        return failure.kind is FailureKind.UNUSABLE or expects_other_maze_type

    def _record_result(self, result: CaseResult, oracle: ReferenceSolution) -> None:
        record = result.record
        self.report.mazes += 1
        self.report.unchecked_kinds |= result.unchecked_kinds
        for kind, check_failure in result.failures.items():
            self._counterexamples.setdefault(kind, Counterexample(check_failure, oracle.maze))
        self.evidence.record_result(result, oracle)
        if record.result.stateful_default and not (record.failure or self._has_stateful_default):
            self._has_stateful_default = True
            check_failure = describe_stateful_default(record.result.stateful_default)
            self.report.remarks.append(Counterexample(check_failure, oracle.maze))
        self._unchecked_order_reason = self._unchecked_order_reason or result.unchecked_order_reason
        self._has_visited |= bool(record.visits)
        self._has_returned |= not record.failure
        self._uses_heuristic = self._uses_heuristic or not visit_order.is_nearest_first(
            record, oracle
        )
        self._restart_count += record.was_fatal
        is_timeout = record.failure and record.failure.cause in TIMEOUT_CAUSES
        self._consecutive_timeouts = self._consecutive_timeouts + 1 if is_timeout else 0
        self.case_runner.is_nonterminating = FaultKind.ENDLESS in self._counterexamples

    def _report_skipped_checks(self) -> None:
        if self.evidence.parse_error:
            self.report.notes.append(f"Not every result was checked: {self.evidence.parse_error}.")
        if self._unchecked_order_reason or not self._has_visited:
            self.report.unchecked_kinds.update(VISIT_FAULT_KINDS)
            for kind in VISIT_FAULT_KINDS:  # any visit order seen on other mazes was a coincidence
                self._counterexamples.pop(kind, None)
            if self._has_returned:
                is_silent = (
                    self._convention.entry_point_kind is EntryPointKind.NATIVE_API
                    and not self._has_visited
                )
                reason = (
                    NO_VISITS_NOTE
                    if is_silent
                    else self._unchecked_order_reason or "no visits were recorded"
                )
                self.report.notes.append(f"Its visit order was not checked: {reason}.")

    def shrink_counterexamples(self) -> Job[None]:
        for kind in CHECK_LABELS:
            if fault := self._counterexamples.get(kind):
                is_supported = self._convention.is_confirmed or self.evidence.is_sufficient
                if is_supported and not self._restart_count:
                    fault = yield from self._shrink_counterexample(fault)
                self.report.faults.append(fault)

    def _shrink_counterexample(self, first: Counterexample) -> Job[Counterexample]:
        kind = first.failure.kind
        smallest = first.maze
        candidates = iter_shrink_candidates(smallest)
        for _ in range(MAX_SHRINK_RUNS):
            if not (maze := next(candidates, None)):
                break
            if not self._selector.meets_preconditions(maze):
                continue
            result = yield from self.case_runner.run_case(ReferenceSolution(maze, self._counts_mud))
            if result.record.was_fatal:
                break
            self.case_runner.is_nonterminating |= FaultKind.ENDLESS in result.failures
            if kind in result.failures:
                smallest = maze
                candidates = iter_shrink_candidates(smallest)
            yield 0.0
        if smallest is first.maze:
            return first
        result = yield from self.case_runner.run_isolated(
            ReferenceSolution(smallest, self._counts_mud)
        )
        return Counterexample(result.failures[kind], smallest) if kind in result.failures else first


def build_unusable_report(algorithm: str, failure: Failure) -> Report:
    note = f"line {failure.line}: {failure.message}" if failure.line else failure.message
    note = f"It cannot be run ({note})."  # an exception's text may have its own punctuation
    if failure.cause is FailureCause.UNSUPPORTED_MAZE_OPERATION:
        note += (
            " It seems to be written for another kind of maze. `maze` has start, goals, is_goal, "
            "neighbours, cost, estimate, grid and visit."
        )
    return create_unusable_report(algorithm, note)


def _check_with_convention(
    runner: ProgramRunner, fit: InferenceResult, algorithm: str
) -> Job[Report]:
    if fit.failure:
        return apply_convention_to_report(
            build_unusable_report(algorithm, fit.failure), fit, runner.program, VerdictEvidence()
        )
    suite_runner = _SuiteRunner(runner, fit, algorithm)
    yield from scale_progress(suite_runner.run_cases(), 0, 0.9)
    if suite_runner.report.is_usable:
        yield from scale_progress(suite_runner.shrink_counterexamples(), 0.95, 0.95)
    report = suite_runner.report
    reproducer = Reproducer(runner, fit.convention, algorithm)
    for findings in (report.faults, report.remarks):
        for index, each in enumerate(findings):
            findings[index] = yield from scale_progress(
                reproducer.reproduce_fault(each), 0.95, 0.95
            )
    return apply_convention_to_report(report, fit, runner.program, suite_runner.evidence)


def _reproduce_faults(runner: ProgramRunner, fit: InferenceResult, report: Report) -> Job[bool]:
    case_runner = MazeCaseRunner(runner, fit.convention, report.algorithm)
    for fault in report.faults:
        oracle = ReferenceSolution(
            adapt_maze(fault.maze, fit.convention), report.algorithm in COST_BASED_ALGORITHMS
        )
        if (yield from case_runner.run_case(oracle)).failures:
            return True
    return False


def _check_on_graphs(runner: ProgramRunner, fit: InferenceResult, report: Report) -> Job[Report]:
    convention = fit.convention
    # Printed output is parsed for tiles, so it has no readable path on a graph.
    is_supported = convention.accepts_graph and not convention.is_result_printed
    is_supported &= not has_custom_heuristic(fit, report.algorithm)
    if report.is_usable and not report.faults and is_supported:
        case_runner = GraphCaseRunner(runner, fit.convention, report.algorithm)
        example = fit.example_board
        fault = (
            (yield from case_runner.check_example(example)) if isinstance(example, Graph) else None
        )
        fault = fault or (yield from scale_progress(case_runner.find_counterexample(), 0.97, 0.97))
        if fault:
            fault = yield from Reproducer(runner, fit.convention, report.algorithm).reproduce_fault(
                fault
            )
            report.faults.append(fault)
            drop_unreproduced_faults(report)
        report.graphs = case_runner.passed_count
        if case_runner.inconclusive_reason:
            report.unchecked_kinds.update(PATH_FAULT_KINDS)
            report.notes.append(case_runner.inconclusive_reason)
    report.score = yield from scale_progress(score_python_program(runner, fit, report), 0.98, 0.98)
    return report


def check_program(program: Program, algorithm: str) -> Job[Report]:
    """Check `program` as `algorithm` and return the report.

    A fault is reported only if no alternative calling convention with an equal probe score is
    fault-free.
    """
    if program.command:
        return (yield from check_command(program, algorithm))
    runner = ProgramRunner(program)
    fitter = ConventionInferrer(runner, algorithm)
    try:
        fit = yield from fitter.infer_convention()
        if fit.other_searches:
            names = format_list([fit.convention.name, *fit.other_searches])
            note = f"Which function is meant? It has {names}. Choose one with FILE.py:NAME."
            return create_unusable_report(algorithm, note)
        report = yield from _check_with_convention(runner, fit, algorithm)
        may_retry = report.faults and not fit.convention.is_confirmed
        retry_count = 0
        for other in fit.alternatives if may_retry else ():
            alternative = yield from scale_progress(fitter.try_alternative(fit, other), 0.95, 0.95)
            if alternative and not (yield from _reproduce_faults(runner, alternative, report)):
                retry_report = yield from scale_progress(
                    _check_with_convention(runner, alternative, algorithm), 0.95, 1
                )
                retry_count += 1
                if retry_report.is_usable and not retry_report.faults:
                    return (yield from _check_on_graphs(runner, alternative, retry_report))
            if retry_count == MAX_CONVENTION_RETRIES:
                break
        return (yield from _check_on_graphs(runner, fit, report))
    finally:
        runner.close()
