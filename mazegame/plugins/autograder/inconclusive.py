"""Limit a report to what follows from the evidence for its calling convention."""

from dataclasses import replace

from mazegame.core.tile_map import Maze
from mazegame.plugins.autograder.evidence import VerdictEvidence
from mazegame.plugins.autograder.faults import (
    CHECK_LABELS,
    PATH_FAULT_KINDS,
    VISIT_FAULT_KINDS,
    FaultKind,
)
from mazegame.plugins.autograder.report import Counterexample, Report
from mazegame.plugins.runner.calling_convention import (
    CallingConvention,
    CallRole,
    EntryPointKind,
    ResultType,
)
from mazegame.plugins.runner.client import Program
from mazegame.plugins.runner.failures import FailureCause
from mazegame.plugins.runner.inference.adapter_template import generate_adapter
from mazegame.plugins.runner.inference.cost_analysis import CostModel
from mazegame.plugins.runner.inference.entry_points import NON_OPTIMAL_ALGORITHMS
from mazegame.plugins.runner.inference.inferrer import InferenceResult
from mazegame.plugins.runner.inference.overrides import (
    describe_convention,
    format_assumptions_sentence,
)
from mazegame.plugins.runner.source import read_source_notes

MAX_TINY_MAZE_COST = 12  # of all tiles; an infinite loop shrinks to a maze this small
CONFIRMATION_HINT = (
    "If the call is correct, confirm it with --call confirm=yes. Otherwise correct it with --call."
)


def is_tiny(maze: Maze) -> bool:
    """Return True if even exponential work on `maze` stays within the limits."""
    return int(maze.tiles.sum()) <= MAX_TINY_MAZE_COST


def _convert_to_remark(
    fault: Counterexample, convention: CallingConvention, has_repeat_visits: bool
) -> Counterexample | None:
    check_failure = fault.failure
    is_parsed_from_output = convention.is_result_printed and not convention.is_confirmed
    if check_failure.kind is FaultKind.ENDLESS and not (
        is_tiny(fault.maze) and fault.reproduction.is_failing
    ):
        return fault._replace(failure=check_failure._replace(kind=FaultKind.SLOW))
    if (
        has_repeat_visits and check_failure.kind in VISIT_FAULT_KINDS
    ):  # a repeated visit also breaks the order
        return fault._replace(failure=check_failure._replace(kind=FaultKind.REPEATS))
    if check_failure.kind in PATH_FAULT_KINDS and is_parsed_from_output:
        description = f"If its output was parsed correctly: {check_failure.description}"
        return fault._replace(
            failure=check_failure._replace(
                kind=FaultKind.AS_READ, description=description, cause=""
            )
        )
    return None


def _report_skipped_checks(report: Report, convention: CallingConvention) -> None:
    result_type = convention.result_format.result_type if convention.result_format else None
    if fixed := format_assumptions_sentence(convention):
        report.unchecked_kinds.add(FaultKind.ASSUMPTION)
        report.notes.append(f"{fixed}.")
    if result_type is ResultType.BOOLEAN or (
        result_type in (ResultType.LENGTH, ResultType.TILE_COUNT)
        and report.algorithm in NON_OPTIMAL_ALGORITHMS
    ):
        report.unchecked_kinds.update((FaultKind.BAD_PATH, FaultKind.NOT_SHORTEST))
        report.notes.append("It returns no readable path, so no path was checked.")
    if convention.diagonals:
        report.unchecked_kinds.add(FaultKind.NOT_SHORTEST)
        if report.algorithm not in NON_OPTIMAL_ALGORITHMS:
            report.notes.append("Whether its diagonal paths are optimal was not checked.")


def _downgrade_faults(report: Report, convention: CallingConvention) -> None:
    has_repeat_visits = any(fault.failure.kind is FaultKind.VISITS_TWICE for fault in report.faults)
    remarks = [_convert_to_remark(fault, convention, has_repeat_visits) for fault in report.faults]
    if None in remarks:  # a real fault may also explain the apparent assumptions
        report.remarks = [r for r in report.remarks if r.failure.kind is not FaultKind.ASSUMPTION]
        if convention.is_result_printed and not convention.is_confirmed:  # it may be misread
            report.faults = [f for f in report.faults if f.failure.kind not in PATH_FAULT_KINDS]
            report.unchecked_kinds.update(PATH_FAULT_KINDS)
    else:
        report.unchecked_kinds.update(fault.failure.kind for fault in report.faults)
        report.remarks += {each.failure.kind: each for each in remarks[::-1] if each}.values()
        report.faults = []


def drop_unreproduced_faults(report: Report) -> None:
    for fault in [each for each in report.faults if not each.reproduction.is_failing]:
        report.faults.remove(fault)
        report.unchecked_kinds.add(fault.failure.kind)
        report.notes.append(
            f"One failure did not recur without instrumentation: {fault.failure.description}."
        )


def has_custom_heuristic(fit: InferenceResult, algorithm: str) -> bool:
    """Return True if the program has its own heuristic, which may suit only its own graph."""
    convention = fit.convention
    is_supplied = convention.entry_point_kind is EntryPointKind.NATIVE_API or convention.has_role(
        CallRole.HEURISTIC_FUNCTION, CallRole.HEURISTIC_TABLE
    )
    return algorithm in ("astar", "greedy") and not is_supplied


def _find_inconclusive_reason(
    report: Report, fit: InferenceResult, evidence: VerdictEvidence
) -> str:
    """Return why the inferred convention of `fit` is too uncertain for a verdict, or ""."""
    if fit.example.contradiction and (report.faults or not evidence.is_sufficient):
        return f"the example in the file contradicts the call: {fit.example.contradiction}"
    has_raised = any(fault.failure.kind is FaultKind.RAISED for fault in report.faults)
    may_need_names = has_raised or (report.faults and has_custom_heuristic(fit, report.algorithm))
    if may_need_names and fit.example.has_named_nodes:
        return "the example in the file has named nodes, and it was given tiles"
    if not evidence.is_sufficient:
        return "it gave too few correct answers on mazes where walls matter"
    return ""


def create_unusable_report(algorithm: str, *notes: str) -> Report:
    return Report(algorithm, notes=list(notes), unchecked_kinds=set(CHECK_LABELS), is_usable=False)


def _require_evidence(report: Report, fit: InferenceResult, evidence: VerdictEvidence) -> Report:
    if evidence.parse_error and not (evidence.has_read_answer or report.faults):
        note = f"Its answer was never read: {evidence.parse_error}."
        return create_unusable_report(report.algorithm, note)
    if fit.convention.is_confirmed or not (
        reason := _find_inconclusive_reason(report, fit, evidence)
    ):
        return report
    notes = [f"It cannot be judged, because {reason}."]
    notes += [
        f"On one maze the expected result was {each.reproduction.expected}, and the actual one "
        f"was: {each.reproduction.actual}."
        for each in (*report.faults, *report.remarks)[:1]
    ]
    unusable_report = create_unusable_report(report.algorithm, *notes, CONFIRMATION_HINT)
    return replace(unusable_report, needs_confirmation=True)


def apply_convention_to_report(
    report: Report, fit: InferenceResult, program: Program, evidence: VerdictEvidence
) -> Report:
    convention = fit.convention
    is_native = convention.entry_point_kind is EntryPointKind.NATIVE_API
    if report.is_usable:
        report = _require_evidence(report, fit, evidence)
    report.notes += [*fit.notes, *read_source_notes(program.path)]
    is_internal = fit.failure and fit.failure.cause is FailureCause.INTERNAL
    if is_internal or (is_native and convention.is_confirmed):
        drop_unreproduced_faults(report)
        return report
    if convention.roles or convention.layout or is_native:
        report.called_as = describe_convention(convention)
    if not report.is_usable:
        return replace(report, wrapper=generate_adapter(program.path, convention))
    _downgrade_faults(report, convention)
    drop_unreproduced_faults(report)
    _report_skipped_checks(report, convention)
    if fit.example.contradiction and not convention.is_confirmed:
        report.unchecked_kinds.add(FaultKind.ASSUMPTION)
        report.notes.append(f"Its own example was not tested: {fit.example.contradiction}.")
    if fit.cost_model is CostModel.CUSTOM and not convention.encoding.has_costs:
        report.unchecked_kinds.update(PATH_FAULT_KINDS)
        report.notes.append("It uses its own cost model, so it was tested without mud.")
    return report
