"""The packages keep the order that docs/architecture.md gives. Lazy imports count too."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
TOPS = {
    "bench": {"kernels", "reports", "strategies"},
    "strategies": {"kernels"},
    "reports": set(),
    "kernels": set(),
}
FILES = {
    path.relative_to(ROOT).with_suffix("").parts: path
    for top in TOPS
    for path in (ROOT / top).rglob("*.py")
}


def imports(module):
    """Ours as the keys of FILES, and others as text."""
    for node in ast.walk(ast.parse(FILES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = (*module[: -node.level], *filter(None, (node.module or "").split(".")))
            for alias in node.names:
                places = (*base, alias.name), (*base, alias.name, "__init__"), base
                yield next((each for each in places if each in FILES), (*base, "__init__"))


IMPORTS = {module: set(imports(module)) for module in FILES}
OURS = {module: {each for each in found if each in FILES} for module, found in IMPORTS.items()}


def documented_order(top):
    """Each package's line in the map, from the top."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    lines = re.search(rf"^{top}/\n((?:  .*\n)+)", page, re.MULTILINE)[1].splitlines()
    names = (re.findall(r"(\w+)/", re.split(r"  +", line.strip())[0]) for line in lines)
    return {name: rank for rank, same in enumerate(names) for name in same}


def test_no_modules_import_each_other():
    assert len(list(TopologicalSorter(OURS).static_order())) == len(FILES)


def test_no_packages_import_each_other():
    """At any depth. A top folder's `__init__.py` is left out: it hands out the public names."""
    graph = {}
    for module, found in OURS.items():
        for other in found if module[1] != "__init__" else ():
            depth = next(k for k, (a, b) in enumerate(zip(module, other, strict=False)) if a != b)
            graph.setdefault(module[: depth + 1], set()).add(other[: depth + 1])
    TopologicalSorter(graph).prepare()


@pytest.mark.parametrize("top", TOPS)
def test_a_package_imports_only_those_below_it_in_the_map(top):
    order = documented_order(top)
    assert set(order) == {module[1] for module in FILES if module[0] == top and module[2:]}
    for module in (module for module in FILES if module[0] == top):
        for other in OURS[module]:
            assert other[0] in {top, *TOPS[top]}, module
            if other[0] == top and module[1] != other[1] and {module[1], other[1]} <= set(order):
                assert order[module[1]] < order[other[1]], (module, other)


@pytest.mark.parametrize(
    ("pattern", "allowed"),
    [
        (r"llvmlite|numba\.(core|extending|np|cpython|experimental)", ("kernels", "jit")),
        (r"numba", ("kernels",)),
        (r"click", ("bench", "cli")),
        (r"playout", ("nowhere",)),
    ],
)
def test_a_library_stays_in_its_package(pattern, allowed):
    for module, found in IMPORTS.items():
        if any(re.match(pattern, each) for each in found if isinstance(each, str)):
            assert module[: len(allowed)] == allowed, module


def test_statistics_knows_no_file_and_the_folder_no_statistics():
    for module, found in OURS.items():
        if module[:2] in (("reports", "statistics"), ("reports", "folder")):
            assert {other[1] for other in found} <= {module[1], "errors"}, module


def test_no_package_has_more_than_sixteen_modules():
    packages = [module[:-1] for module in FILES if module[-1] != "__init__"]
    assert [package for package in set(packages) if packages.count(package) > 16] == []
