"""Commands that edit, open, save and export the Sandbox's level."""

from collections.abc import Callable
from functools import partial

from mazegame.app import file_commands
from mazegame.app.prompts import Flow, SavePathRequest, await_job
from mazegame.app.search_jobs import format_full_expansion_order, format_trace_table
from mazegame.formats.export_request import ExportRequest, list_exporters
from mazegame.search.board_adapter import get_board_adapter
from mazegame.ui.dialogs.level_forms import DetailsForm, NewLevelForm
from mazegame.ui.dialogs.rules import RulesForm
from mazegame.ui.keys import Action, Command, Commands
from mazegame.ui.panels.tool_adapter import get_tool_adapter
from mazegame.ui.shell import Modal, Shell
from mazegame.ui.widgets.text_field import read_clipboard, write_clipboard

STATIC_IMAGE_FORMATS = "png", "svg"


def export_level(
    shell: Shell, suffix: str, is_slide: bool = False, shows_search: bool = True
) -> Flow[None]:
    application = shell.application
    sandbox = shell.sandbox
    document = sandbox.document
    controller = sandbox.searches.controller
    searches = sandbox.searches
    request = ExportRequest(
        document.level,
        controller.searches,
        controller.step,
        searches.naming,
        searches.labels.kind,
        application.user.settings["theme"],
        is_slide,
        searches.selected_index,
        application.user.settings["recursive"],
    )
    stem_suffix = f" {'-'.join(controller.algorithms)}"
    if suffix != ".gif":
        stem_suffix += f" step {controller.step}"
    # A level in the native format is written by Save as, which also tracks its file.
    rows = [row for row in list_exporters(document.level) if row.name != "maze"]
    if not shows_search:
        request = request._replace(
            traces=request.traces[:1], step=0, selected_trace_index=0, has_captions=False
        )
        stem_suffix = ""
        rows = [row for row in rows if row.name in STATIC_IMAGE_FORMATS]
    prompt = SavePathRequest(
        "Export the slide" if is_slide else "Export",
        document.suggest_path(suffix, stem_suffix),
        () if is_slide else tuple(row.suffixes[0] for row in rows),
    )
    return file_commands.export_file(application.user, prompt, request)


def create_level_commands(shell: Shell, open_generate_form: Callable[[], None]) -> Commands:
    application = shell.application
    sandbox = shell.sandbox
    document = sandbox.document

    def create_flow_command(flow: Callable[[], Flow[None]]) -> Command:
        return Command(lambda: shell.run_flow(flow()))

    def create_dialog_command(dialog: Callable[..., Modal], *arguments: object) -> Command:
        return Command(lambda: shell.open_dialog(dialog(shell, *arguments)))

    def copy_level() -> None:
        write_clipboard(sandbox.format_level())
        noun = get_board_adapter(document.level.board).noun
        application.user.notify(f"Copied the {noun} to the clipboard as text.")

    def copy_table() -> Flow[None]:
        write_clipboard((yield from await_job("Searching", format_trace_table(sandbox.searches))))
        application.user.notify("Copied the trace table to the clipboard.")

    def copy_order() -> Flow[None]:
        write_clipboard(
            (yield from await_job("Searching", format_full_expansion_order(sandbox.searches)))
        )
        application.user.notify("Copied the expansion order to the clipboard.")

    return get_tool_adapter(shell).create_commands() | {
        Action.UNDO: Command(document.undo, document.can_undo),
        Action.REDO: Command(document.redo, document.can_redo),
        Action.COPY: Command(copy_level),
        Action.RULES: create_dialog_command(RulesForm),
        Action.DETAILS: create_dialog_command(DetailsForm),
        Action.NEW: create_dialog_command(NewLevelForm),
        Action.GENERATE: Command(open_generate_form),
        Action.COPY_TABLE: create_flow_command(copy_table),
        Action.COPY_ORDER: create_flow_command(copy_order),
        Action.EXPORT_SLIDE: create_flow_command(
            partial(export_level, shell, ".png", is_slide=True)
        ),
        Action.SAVE: create_flow_command(sandbox.save_document),
        Action.SAVE_AS: create_flow_command(sandbox.save_document_as),
        Action.PASTE: create_flow_command(lambda: application.paste_text(read_clipboard())),
        Action.EXPORT: create_flow_command(partial(export_level, shell, ".png")),
        Action.EXPORT_BOARD: create_flow_command(
            partial(export_level, shell, ".png", shows_search=False)
        ),
        Action.EXPORT_GIF: create_flow_command(partial(export_level, shell, ".gif")),
    }
