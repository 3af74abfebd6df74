"""Writes a function and a method for each operation in the table, with their type stubs.

Usage: generate.py EXTENSION FOLDER"""

import importlib.util
import itertools
import keyword
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# By weft_parameter_kind: the annotation, and the words for it.
KINDS = [
    ("Any", "An array, a number, or a list with a number for each channel"),
    ("int", "A whole number"),
    ("float", "A number"),
    ("bool", "True or False"),
    ("Literal[{choices}]", "One of {choices}"),
    ("Type", 'A type, such as "f32" or numpy.float32'),
    ("int | Sequence[int]", "One whole number or several"),
    ("str", "A string"),
    ("Callable[[Value, Value], Any] | str", "A function of two values, or an operation's name"),
]
TAKES_VALUE, TAKES_INTEGER, TAKES_TYPE = 0, 1, 5
U8 = 2  # its weft_type

HEADER = """# Made by the build from the operation table.
from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, overload

from ._elements import Type

if TYPE_CHECKING:
    from ._value import Parts, Value
"""


def identifier(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


@dataclass
class Parameter:
    name: str
    kind: int
    default: str | None
    choices: list[str]

    def filled(self, template: str) -> str:
        return template.format(choices=", ".join(f'"{choice}"' for choice in self.choices))

    def declaration(self) -> str:
        required = f"{identifier(self.name)}: {self.filled(KINDS[self.kind][0])}"
        return required if self.default is None else f"{required} | None = None"

    def trials(self) -> list[Any]:
        if self.default is not None:
            return [None]
        usual = {TAKES_VALUE: ..., TAKES_INTEGER: 1, TAKES_TYPE: U8}
        return list(range(len(self.choices))) or [usual.get(self.kind)]

    def documentation(self) -> str:
        default = "" if self.default is None else f" Default: {self.default}."
        return f"    {identifier(self.name)}: {self.filled(KINDS[self.kind][1])}.{default}"


@dataclass
class Operation:
    name: str
    summary: str
    parameters: list[Parameter]
    result: str

    @property
    def takes_array(self) -> bool:
        return self.parameters[0].kind == TAKES_VALUE

    def definition(self, declarations: list[str], result: str, notes: list[str], body: str) -> str:
        listed = ["", "Args:", *notes] if notes else []
        docstring = "\n".join([self.summary, *listed]).replace("\\", "\\\\")
        inside = textwrap.indent(f'"""{docstring}\n"""\n{body}', "    ")
        return f"def {identifier(self.name)}({', '.join(declarations)}) -> {result}:\n{inside}\n"

    def method(self, is_stub: bool) -> str:
        rest = self.parameters[1:]
        passed = ", ".join([f'"{self.name}"', *(identifier(each.name) for each in rest)])
        text = self.definition(
            ["self", *(each.declaration() for each in rest)],
            self.result,
            [each.documentation() for each in rest],
            "..." if is_stub else f"return self._apply({passed})",
        )
        return textwrap.indent(text, "    ")

    def function(self, is_stub: bool) -> str:
        declarations = [each.declaration() for each in self.parameters]
        notes = [each.documentation() for each in self.parameters]
        passed = ", ".join(identifier(each.name) for each in self.parameters)
        if not self.takes_array:
            body = "..." if is_stub else f'return _apply("{self.name}", {passed})'
            return self.definition(declarations, self.result, notes, body)
        running = [*declarations, "*", "out: Any = None"]
        notes.append(
            "    out: The array to write, when the operands are arrays. Default: a new one."
        )
        if not is_stub:
            body = f"return _run_{self.name}({passed}, out=out)"
            runner = f'_run_{self.name} = _as_function("{self.name}")\n'
            return runner + self.definition(running, "Any", notes, body)
        recording = [f"{identifier(self.parameters[0].name)}: Value", *declarations[1:]]
        return "".join(
            "@overload\n" + self.definition(each, result, notes, "...")
            for each, result in ((recording, self.result), (running, "Any"))
        )


def tried(core: Any, name: str, shape: tuple[int, ...], arguments: tuple[Any, ...]) -> str | None:
    """The kind of result with an image in place of each `...`, or None if that is refused."""
    pipeline = core.new_pipeline()
    image = core.input(pipeline, "image", (U8, shape, None, 0, (), core.ON_HOST, None), "")
    given = tuple(image if each is ... else each for each in arguments)
    try:
        handle = core.apply(pipeline, name, given)
    except ValueError:
        return None
    return "Value" if core.describe(handle)[0] else "Parts"


def result_of(core: Any, name: str, parameters: list[Parameter]) -> str:
    """The table does not say which results have parts, so each operation is tried on images."""
    kinds = {
        tried(core, name, shape, arguments)
        for arguments in itertools.product(*(each.trials() for each in parameters))
        for shape in ((4, 4), (4, 4, 3))
    }
    if "Parts" not in kinds:
        return "Value"
    return "Any" if "Value" in kinds else "Parts"


def read_table(extension: str) -> list[Operation]:
    spec = importlib.util.spec_from_file_location("weft._core", extension)
    assert spec
    core = importlib.util.module_from_spec(spec)
    operations = []
    for name, _, summary, fields in core.operations():
        parameters = [Parameter(*each) for each in fields]
        operations.append(Operation(name, summary, parameters, result_of(core, name, parameters)))
    return operations


def methods(operations: list[Operation], is_stub: bool) -> str:
    head = "class Methods:\n    __slots__ = ()\n"
    return "\n".join([HEADER, head, *(op.method(is_stub) for op in operations if op.takes_array)])


def functions(operations: list[Operation], is_stub: bool) -> str:
    imports = (
        "from ._plan import as_function as _as_function\nfrom ._value import apply as _apply\n"
    )
    names = f"__all__ = {[identifier(each.name) for each in operations]}\n"
    definitions = [each.function(is_stub) for each in operations]
    return "\n".join([HEADER, "" if is_stub else imports, names, *definitions])


def main(extension: str, folder: str) -> None:
    operations = read_table(extension)
    for suffix, is_stub in ((".py", False), (".pyi", True)):
        Path(folder, f"_methods{suffix}").write_text(methods(operations, is_stub), "utf-8")
        Path(folder, f"_functions{suffix}").write_text(functions(operations, is_stub), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
