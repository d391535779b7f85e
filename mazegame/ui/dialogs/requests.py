"""Maps each request that a flow yields to its dialog."""

from typing import TYPE_CHECKING

from mazegame.app.prompts import JobRequest, PluginDialogRequest, Prompt, Request, SavePathRequest
from mazegame.registry import LazyModule, load_target
from mazegame.ui.dialogs.base import Dialog, ReplyCallback
from mazegame.ui.dialogs.messages import MessageDialog, ProgressDialog
from mazegame.ui.shell import Shell

if TYPE_CHECKING:
    from mazegame.ui.dialogs import browser
else:
    browser = LazyModule("mazegame.ui.dialogs.browser")


def create_request_dialog(shell: Shell, request: Request, reply: ReplyCallback) -> Dialog:
    match request:
        case Prompt(title, message, answers):
            return MessageDialog(shell, title, message, answers, reply)
        case SavePathRequest():
            return browser.SaveDialog(shell, request, reply)
        case PluginDialogRequest(target, state):
            dialog: Dialog = load_target(target)(shell, state, reply)
            return dialog
        case JobRequest():
            return ProgressDialog(shell, request, reply)
