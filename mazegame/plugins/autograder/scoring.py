"""The groups of test cases, the sample of each that is scored, and a program's score."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from math import inf
from statistics import fmean

from mazegame.core.tile_map import FLOOR
from mazegame.plugins.autograder.faults import VISIT_FAULT_KINDS, FaultKind
from mazegame.plugins.autograder.maze_cases import MazeCaseRunner
from mazegame.plugins.autograder.maze_selection import MazeSelector
from mazegame.plugins.autograder.report import Report
from mazegame.plugins.runner.client import ProgramRunner
from mazegame.plugins.runner.failures import FailureCause
from mazegame.plugins.runner.inference.entry_points import COST_BASED_ALGORITHMS
from mazegame.plugins.runner.inference.inferrer import InferenceResult
from mazegame.plugins.runner.reference_solution import ReferenceSolution
from mazegame.util.jobs import Job

MAX_ABORTS_PER_GROUP = 2  # costly failures before the rest of a group counts as failed
TIMEOUT_CAUSES = FailureCause.TIME_LIMIT, FailureCause.OUTPUT_LIMIT
MAX_SAMPLE_SIDE = 20  # a correct program in C or Java may keep the maze in a fixed-size array
MAX_IMPERFECT_SCORE = 0.99  # a grade has two decimals, and must not round up to 1


class CaseGroup(Enum):
    ADJACENT = auto()  # a goal is one move from the start
    NO_PATH = auto()
    DIRECT = auto()  # an optimal path only ever moves towards the goal
    DETOUR = auto()  # walls force a longer path
    MUD = auto()
    SEVERAL_GOALS = auto()


# A program passes these if it always answers [start, goal], or always that there is no path.
TRIVIAL_GROUPS = CaseGroup.ADJACENT, CaseGroup.NO_PATH
SAMPLE_SIZES = {
    CaseGroup.ADJACENT: 8,
    CaseGroup.NO_PATH: 20,
    CaseGroup.DIRECT: 40,
    CaseGroup.DETOUR: 50,
    CaseGroup.MUD: 60,
    CaseGroup.SEVERAL_GOALS: 20,
}


def classify_case(oracle: ReferenceSolution) -> CaseGroup:
    maze = oracle.maze
    distance = min(
        abs(row - maze.start[0]) + abs(column - maze.start[1]) for row, column in maze.goals
    )
    if oracle.optimal_cost == inf:
        return CaseGroup.NO_PATH
    if distance == 1:
        return CaseGroup.ADJACENT
    if len(maze.goals) > 1:
        return CaseGroup.SEVERAL_GOALS
    if oracle.optimal_cost == distance:
        return CaseGroup.DIRECT
    return CaseGroup.MUD if oracle.uses_costs and maze.tiles.max() > FLOOR else CaseGroup.DETOUR


def sample_cases(selector: MazeSelector) -> Job[list[ReferenceSolution]]:
    """Return a sample of each group of `selector`'s mazes, smallest first.

    A third of a sample is the group's first cases, and the rest is spread evenly over the others.
    """
    groups = defaultdict(list)
    for _, oracle in selector.iter_oracles():
        if selector.has_fixed_size or max(oracle.maze.tiles.shape) <= MAX_SAMPLE_SIDE:
            groups[classify_case(oracle)].append(oracle)
        yield 0.0
    sample = []
    for group, cases in groups.items():
        first_count = SAMPLE_SIZES[group] // 3
        others = cases[first_count:]
        count = min(len(others), SAMPLE_SIZES[group] - first_count)
        sample += cases[:first_count]
        sample += [others[(index + 1) * len(others) // count - 1] for index in range(count)]
    for oracle in selector.iter_rare_fault_oracles():
        if all(oracle.maze != each.maze for each in sample):
            sample.append(oracle)
        yield 0.0
    return sorted(sample, key=lambda oracle: oracle.maze.tiles.size)


def compute_score(outcomes: Iterable[tuple[ReferenceSolution, bool]]) -> float:
    """Return the score of a program that is known to fail some case, from (case, passed) pairs.

    It is the mean of the groups' pass rates. A trivial group's rate is capped at the mean of the
    other groups, so it can lower the score but never raise it.
    """
    groups = defaultdict(list)
    for oracle, has_passed in outcomes:
        groups[classify_case(oracle)].append(has_passed)
    rates = {group: fmean(passes) for group, passes in groups.items()}
    cap = fmean([rate for group, rate in rates.items() if group not in TRIVIAL_GROUPS] or [1])
    score = fmean(
        min(rate, cap) if group in TRIVIAL_GROUPS else rate for group, rate in rates.items()
    )
    return min(score, MAX_IMPERFECT_SCORE)


def score_python_program(
    runner: ProgramRunner, fit: InferenceResult, report: Report
) -> Job[float | None]:
    """Return the score that goes with `report`, or None if the results could not be checked.

    The check adapts its mazes to what a program turns out to assume, so the sample is run again
    with only the declared assumptions.
    """
    if not report.is_usable or (
        FaultKind.MISSED_PATH in report.unchecked_kinds and not report.faults
    ):
        return None
    if not (report.faults or report.remarks):
        return 1
    fault_kinds = {fault.failure.kind for fault in report.faults}
    ignored_kinds = {*VISIT_FAULT_KINDS} - fault_kinds
    selector = MazeSelector(
        fit, report.algorithm in COST_BASED_ALGORITHMS, runner.program.assumptions
    )
    case_runner = MazeCaseRunner(runner, fit.convention, report.algorithm)
    case_runner.has_global_state = True
    case_runner.is_nonterminating = FaultKind.ENDLESS in fault_kinds  # already confirmed
    abort_counts: Counter[CaseGroup] = Counter()
    outcomes = []
    for oracle in (yield from sample_cases(selector)):
        has_passed = False
        if abort_counts[group := classify_case(oracle)] < MAX_ABORTS_PER_GROUP:
            result = yield from case_runner.run_case(oracle)
            failure = result.record.failure
            has_passed = not (failure or result.failures.keys() - ignored_kinds)
            is_timeout = bool(failure and failure.cause in TIMEOUT_CAUSES)
            abort_counts[group] += result.record.was_fatal or is_timeout
            case_runner.is_nonterminating |= FaultKind.ENDLESS in result.failures
        outcomes.append((oracle, has_passed))
    is_perfect = not report.faults and all(has_passed for _, has_passed in outcomes)
    return 1 if is_perfect else compute_score(outcomes)
