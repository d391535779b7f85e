"""The allowlist of searches that may be compiled.

Compiled code has no bounds checks, so an index error can crash the game or give a wrong path. Only
sources with the fingerprints below are compiled, since CI compares their compiled and interpreted
traces. Variable names, comments, annotations and formatting do not affect a fingerprint.

After changing a search, run `MAZEGAME_FAST=1 pytest tests/search`. It prints the new fingerprint,
and checks the compiled search once that is in `TESTED`.
"""

import ast
import inspect
from functools import cache
from typing import TYPE_CHECKING

from mazegame.registry import LazyModule
from mazegame.search.algorithm import Algorithm

if TYPE_CHECKING:
    import hashlib
else:
    hashlib = LazyModule("hashlib")


TESTED = {
    "bfs": "105fa9346c7a1b94",
    "dfs": "1b8c49d1c1f52d74",
    "stack": "bc4c388962cf63f1",
    "dijkstra": "73a2d5bded185711",
    "astar": "c916973c9c79fda2",
    "greedy": "41fb7e60078d385a",
    "bidirectional": "3bc29d8122bf2dc1",
    "jps": "b41b9007cb5d4b40",
    "follower": "c85031b7f5553738",
    "iddfs": "64d2d19d6debdee3",
    "idastar": "84520cb558c9392e",
}


def _normalise_function(function: ast.FunctionDef) -> ast.FunctionDef:
    """Strip the annotations and docstring of `function`, and number its variables by first use."""
    variables = [parameter.arg for parameter in function.args.args]
    names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
    variables += [name.id for name in names if isinstance(name.ctx, ast.Store)]
    numbered = {name: f"_{at}" for at, name in enumerate(dict.fromkeys(variables))}
    for name in names:
        name.id = numbered.get(name.id, name.id)
    function.args.args = [ast.arg(numbered[parameter.arg]) for parameter in function.args.args]
    function.returns = None
    if ast.get_docstring(function):
        del function.body[0]
    return function


def parse_normalised_source(algorithm: Algorithm) -> list[ast.stmt]:
    """Return the normalised functions and the constants in the module of `algorithm`."""
    module = ast.parse(
        inspect.getsource(inspect.getmodule(algorithm.function) or algorithm.function)
    )
    kept: list[ast.stmt] = []
    for statement in module.body:
        if isinstance(statement, ast.FunctionDef):
            kept.append(_normalise_function(statement))
        elif isinstance(statement, ast.Assign) and not isinstance(statement.value, ast.Call):
            kept.append(statement)
    return kept


def compute_fingerprint(algorithm: Algorithm) -> str:
    tables = [kind.name for kind in algorithm.tables]
    declared = [algorithm.function.__name__, algorithm.container, *tables, *algorithm.conventions]
    text = "\n".join(
        [
            *map(ast.unparse, parse_normalised_source(algorithm)),
            *declared,
            str(algorithm.is_iterative),
        ]
    )
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def is_allowlisted(algorithm: Algorithm) -> bool:
    try:
        return compute_fingerprint(algorithm) in TESTED.values()
    except OSError:  # the source is unavailable
        return False
