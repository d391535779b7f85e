"""Background jobs that run the Sandbox's searches ahead of the playback."""

from time import perf_counter

from mazegame.app.search_state import SearchState
from mazegame.app.user_state import UserState
from mazegame.core.tile_map import MazeError
from mazegame.search.explain import trace_table
from mazegame.search.explain.expansion_order import MAX_ORDER_STEPS, format_expansion_order
from mazegame.util.jobs import Job


def format_trace_table(searches: SearchState) -> Job[str]:
    """Return the selected search's trace table as text for a spreadsheet."""
    search = searches.selected_trace
    while not search.is_done and search.step_count <= trace_table.MAX_TABLE_STEPS:
        search.advance(search.slice_steps)
        yield 0.0
    return trace_table.format_tsv(trace_table.iter_table_rows(search, searches.naming))


def format_full_expansion_order(searches: SearchState) -> Job[str]:
    """Return the selected search's expansion order, ending in an ellipsis if it was aborted."""
    search = searches.selected_trace
    while not search.is_done and search.step_count <= MAX_ORDER_STEPS:
        search.advance(search.slice_steps)
        yield 0.0
    if search.step_count > MAX_ORDER_STEPS:
        raise MazeError(f"At most {MAX_ORDER_STEPS:,} visits can be copied. This search has more.")
    order = format_expansion_order(search, searches.naming, range(1, search.step_count + 1))
    return f"{order} …" if search.is_aborted else order


def seek_first_difference(searches: SearchState, user: UserState) -> Job[None]:
    """Seek to the first step at which the compared searches differ, and report it."""
    controller = searches.controller
    while not (step := controller.find_first_difference()) and not controller.is_done:
        controller.compute_until(perf_counter() + 0.01)
        yield 0.0
    first, second = controller.searches
    if step:
        searches.mark_step(step)
        descriptions = (
            f"{trace.label} visits {searches.naming.format_node(trace.get_current_node(step))}"
            for trace in (first, second)
        )
        user.notify(f"They first differ at step {step:,}: {', and '.join(descriptions)}.")
    else:
        controller.seek(steps := min(first.step_count, second.step_count))
        extent = (
            "throughout"
            if first.step_count == second.step_count
            else f"for all {steps:,} steps of both"
        )
        is_goal_only = (
            abs(first.step_count - second.step_count) == 1 and first.is_found and second.is_found
        )
        goal_note = " Only one counts the goal as a visit." if is_goal_only else ""
        user.notify(
            f"They visit the same {first.space.noun}s in the same order {extent}.{goal_note}"
        )
