"""Module-level architecture checks. import-linter enforces the package layers."""

import ast
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter

from radon.complexity import cc_visit

from tests.oracles import ROOT

MODULES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in (ROOT / "mazegame").rglob("*.py")
}


def find_imports(file):
    """Find the imports of `file`, including those in functions and under TYPE_CHECKING."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


IMPORT_GRAPH = {name: set(find_imports(file)) & set(MODULES) for name, file in MODULES.items()}


def test_there_is_no_import_cycle():
    assert set(TopologicalSorter(IMPORT_GRAPH).static_order()) == set(MODULES)


def test_only_the_launcher_imports_the_main_loop():
    assert [name for name in IMPORT_GRAPH if "mazegame.ui.main_loop" in IMPORT_GRAPH[name]] == [
        "mazegame.ui.launch"
    ]


def test_function_complexity_is_within_the_limit():
    scores = {
        f"{name}.{block.name}": block.complexity
        for name, file in MODULES.items()
        for block in cc_visit(file.read_text(encoding="utf-8"))
        if block.letter != "C"
    }
    assert {name: score for name, score in scores.items() if score > 15} == {}


def test_class_names_are_unique():
    files = Counter()
    for file in MODULES.values():
        nodes = ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        files.update({node.name for node in nodes if isinstance(node, ast.ClassDef)})
    assert [name for name, count in files.items() if count > 1] == []


def test_the_first_frame_leaves_deferred_modules_unimported():
    """One ordinary import of a module on the start-up path would undo its `LazyModule`."""
    code = """if True:
        import sys
        from mazegame.cli import main
        from mazegame.ui.main_loop import MainLoop
        MainLoop.run = lambda loop: (loop.run_frame(0), print(*sys.modules))
        main([])"""
    output = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert "mazegame.ui.screens.sandbox" in output
    deferred = {
        *("api", "generators", "search.results", "formats.edge_list", "formats.graph_candidate"),
        *("editor.graph_operations", "ui.dialogs.browser", "ui.dialogs.graph_forms"),
    }
    assert deferred & {name.removeprefix("mazegame.") for name in output.split()} == set()
