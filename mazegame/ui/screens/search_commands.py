"""Commands that select, play and step the Sandbox's searches."""

from functools import partial

from mazegame.app.prompts import await_job
from mazegame.app.search_jobs import seek_first_difference
from mazegame.ui.keys import Action, Command, Commands
from mazegame.ui.panels.transport import create_transport_commands
from mazegame.ui.shell import Shell

QUICK_ALGORITHMS = {Action.BFS: ("bfs",), Action.DFS: ("dfs", "stack"), Action.ASTAR: ("astar",)}


def create_search_commands(shell: Shell) -> Commands:
    sandbox = shell.sandbox
    searches = sandbox.searches
    commands = {
        Action.NEXT_LINE: Command(partial(searches.step_line, 1)),
        Action.PREVIOUS_LINE: Command(partial(searches.step_line, -1)),
        Action.NEXT_ALGORITHM: Command(searches.select_next_algorithm),
        Action.COMPARE: Command(searches.toggle_comparison, active=searches.is_comparing),
        Action.OTHER_BOARD: Command(searches.select_other_board, searches.is_comparing),
        Action.LABELS: Command(searches.labels.select_next_kind),
        Action.DIFFERENCE: Command(
            lambda: shell.run_flow(
                await_job("Comparing", seek_first_difference(searches, sandbox.user))
            ),
            searches.is_comparing,
        ),
        Action.RECURSIVE: Command(
            searches.panel.toggle_recursion,
            searches.selected_trace.has_recursive_form,
            shell.application.user.settings["recursive"],
        ),
    }
    for action, names in QUICK_ALGORITHMS.items():
        switch = partial(searches.select_course_algorithm, names[0])
        commands[action] = Command(switch, active=searches.algorithm in names)
    if not sandbox.generation_playback:
        return commands | create_transport_commands(searches.controller, searches.change_speed)

    def stop_playback_and_run(command: Command) -> None:
        sandbox.stop_generation_playback()
        command.run()

    stopping_commands = {
        action: Command(partial(stop_playback_and_run, each), each.enabled)
        for action, each in commands.items()
    }
    playback_commands = create_transport_commands(sandbox.timeline, sandbox.timeline.change_speed)
    return (
        stopping_commands
        | playback_commands
        | {Action.START_SEARCH: Command(sandbox.stop_generation_playback, active=True)}
    )
