import math
from pathlib import Path

import numpy as np
import pytest
from command import refusal, run

CLEAN = (
    "# Two outputs\nx = u8[[1, 2], [3, 4]]\nout a = x | add(1) | sum\nout b = norm(x, norm=l1)\n"
)


def run_bytes(text):
    Path("program.weft").write_bytes(text)
    return run("-f", "program.weft")


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("add(i32[1, 2], 3)", [4, 5]),
        ("i32[9, 8] | subtract(i32[1, 2])", [8, 6]),
        ("subtract(10, i32[1, 2])", [9, 8]),
        ("x = i32[1]; x = x | add(1); x | add(x)", [4]),
        ("x = i32[1]; y = x | add(1)", [2]),
        ("out a = i32[1]; b = i32[2]", [1]),
        ("a = i32[1]; out b = i32[2]; out a", {"b": [2], "a": [1]}),
        ("out = i32[3]; out | add(1)", [4]),
        ("sum = i32[1, 2]; sum | sum", 3),
        ("less = 2; i32[1, 5] | threshold(less, less)", [2, 5]),
        ("u8 = f32[2.5]; u8 | cast(u8)", [2]),
        ("n = 3; shape = [1, n]; full(u8, shape, n)", [[3, 3, 3]]),
        ("(i32[1, 2] | add(1)) | sum()", 5),
        ("i32[1, 2,] | add(1,)", [2, 3]),
        ("i32[[1, 2], [3, 4]] | sum(axis=0)", [4, 6]),
        ("i32[[1, 2], [3, 4]] | sum(axis=[-1])", [3, 7]),
        ("i32[4, 9, 2] | max_with_index", {"value": 9, "index": 1}),
        ("best = i32[4, 9, 2] | max_with_index; best.index", 1),
        ("i32[4, 9, 2] | minmax.min | add(1)", 3),
        ("i32[4, 9, 2] | adjacent_difference(difference=maximum)", [4, 9, 9]),
        ("u8[[[1, 2]], [[3, 4]]] | axes(CHW) | sum(per=channel)", [3, 7]),
        ("cf32[[1, 2], [3, 4]]", {"real": [1, 3], "imag": [2, 4]}),
        ("bool[true, 0]", [True, False]),
        ("u8[0xFF, 010, +7, 1e2]", [255, 10, 7, 100]),
        ("f64[.5, 5., -1e-3, -inf]", [0.5, 5, -0.001, -math.inf]),
        ("u8[]", []),
        ("u8[[], []]", [[], []]),
        ("7", 7),
        ("[1, 2.5] | sum", 3.5),
        ("i64[-9223372036854775808, 9223372036854775807]", [-(2**63), 2**63 - 1]),
        ("u64[18446744073709551615] | subtract(18446744073709551614)", [1]),
        ("i64[0] | add(9007199254740993)", [2**53 + 1]),
        ("i64[[[0, 0]]] | add([9007199254740993, 1])", [[[2**53 + 1, 1]]]),
    ],
)
def test_meaning(program, expected):
    assert run(program) == expected


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        ("sum", 10),
        ("add(1) | sum", 14),
        ("cumsum(0)", [[1, 2], [4, 6]]),
        ("sum(axis=1)", [3, 7]),
        ("sum(negative)", -10),
        ("threshold(less, 3)", [[3, 3], [3, 4]]),
        ("resize(1, 1, nearest)", [[4]]),
        ("subtract(other)", [[0, 1], [2, 3]]),
        ("sum(other)", 1),
        ("x = copy; subtract(5, x)", [[4, 3], [2, 1]]),
        ("out low = min; out high = max", {"low": 1, "high": 4}),
    ],
)
def test_a_leading_operation_takes_the_unnamed_input(program, expected):
    np.save("x.npy", np.array([[1, 2], [3, 4]], np.int32))
    np.save("other.npy", np.array([[1]], np.int32))
    assert run(program, "x.npy", "other=other.npy") == expected


def test_an_input_hides_an_operation_of_its_name():
    np.save("x.npy", np.array([1, 2], np.int32))
    assert run("gray | sum", "gray=x.npy") == 3


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace(" ", "\t"),
        CLEAN.rstrip(),
        CLEAN.replace("\n", " ;\n\n  "),
        CLEAN.replace("Two", "\u201cZw\u00f6\u201d"),
        CLEAN.replace("add", "ADD").replace("norm", "Norm").replace("l1", "L1").replace("u8", "U8"),
        CLEAN.replace("|", "|  # more follows\n"),
        CLEAN.replace("|", "\n  # more follows\n  |"),
        CLEAN.replace(",", "\n,\n").replace("(", "(\n"),
        CLEAN.replace(" = ", " =\n"),
    ],
)
def test_spelling_changes_nothing(text):
    assert run_bytes(text.encode()) == {"a": 14, "b": 10}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_wide_encodings_are_named(encoding):
    Path("program.weft").write_text(CLEAN, encoding)
    assert "save it as UTF-8" in refusal(2, "run", "-f", "program.weft")


def test_an_error_marks_its_place():
    Path("p.weft").write_bytes(b"x = u8[[1]]\r\n\tx | gausian(3)\r\n")
    assert refusal(2, "run", "-f", "p.weft").splitlines() == [
        "weft: p.weft: line 2, column 6: unknown operation 'gausian'; did you mean 'gaussian'?",
        "   x | gausian(3)",
        "       ^^^^^^^",
    ]


@pytest.mark.parametrize(
    ("program", "marked", "cause"),
    [
        ("photo = u8[1]; phtoo | sum", "phtoo", "did you mean 'photo'?"),
        ("u8[[1]] | grey", "grey", "did you mean 'gray'?"),
        ("u8[[1]] | resize(2, 2, fliter=cubic)", "fliter", "did you mean 'filter'?"),
        ("u8[[1]] | resize(2, 2, zzz=1)", "zzz", "width, height"),
        ("u8[[1]] | resize(2, 2, filter=bicubic)", "bicubic", "did you mean 'cubic'?"),
        ("u8[[1]] | resize(2, 2, filter=best)", "best", "nearest"),
        ("u8[[1]] | resize(2, 2, antialias=no)", "no", "true or false"),
        ("u8[[1]] | resize(2.5, 2)", "2.5", "whole number"),
        ("u8[[1]] | resize(2)", "resize", "needs the argument 'height'"),
        ("u8[[1]] | resize(2, 2, width=3)", "2", "'width' twice"),
        ("u8[[1]] | resize(width=2, 3)", "3", "name=value"),
        ("u8[[1]] | box(4)", "box", "odd"),
        ("u8[1] | copy(1)", "1", "too many arguments"),
        ("u8[1] | cast(float)", "float", "unknown type"),
        ("u8[1] | minmax.mx", "mx", "did you mean 'max'?"),
        ("u8[1].index", "index", "no parts"),
        ("u8[1] | adjacent_difference(difference=abs)", "abs", "two values"),
        ("resize(2, 2) | gray", "resize", "nothing to work on"),
        ("u8[1, 256]", "256", "u8 cannot hold 256"),
        ("u8[-1]", "-1", "cannot hold"),
        ("i32[1.5]", "1.5", "cannot hold"),
        ("i32[nan]", "nan", "cannot hold"),
        ("i64[9223372036854775808]", "9223372036854775808", "cannot hold"),
        ("i64[-9223372036854775809]", "-9223372036854775809", "cannot hold"),
        ("f16[70000]", "70000", "cannot hold"),
        ("f64[1e999]", "1e999", "too large"),
        ("cf32[1, 2, 3]", "[", "pairs"),
        ("u8[[1, 2], [3]]", "[", "length 1"),
        ("u8[[1], 2]", "2", "expected '['"),
        ("u8[1, [2]]", "[", "only numbers"),
        ("u8[1 2]", "2", "expected ',' or ']'"),
        ("u8[1.2.3]", "1.2.3", "not a number"),
        ("u8[1] | add(1", "", "the program ends"),
        ("u8[1] |", "", "an operation after '|'"),
        ("u8[1] sum", "sum", "expected '|'"),
        ("u8[1] * 2", "*", "write an operation"),
        ("out a = u8[1]; out a = u8[2]", "a", "already an output"),
        ("x = u8[1]; out x | sum", "x", "needs a name"),
        ("# nothing", "#", "empty"),
        ("i8[\u22121]", "?", "typographic dash"),
        ("u8[1] | cast(\u201cf32\u201d)", "?", "typographic quote"),
        ("u8[1] | cast('f32')", "'", "no quotes"),
        ("u8[1]\u00a0| sum", "?", "non-breaking"),
        ("caf\u00e9 = u8[1]", "?", "outside ASCII"),
        ("u8[1]" + " | abs" * 100 + " | abz", "abz", "column 609"),
    ],
)
def test_errors(program, marked, cause):
    message, excerpt, mark = refusal(2, "run", program).splitlines()
    assert cause in message
    assert excerpt[mark.index("^") : len(mark)] == marked


def test_nesting_limit():
    assert run("(" * 64 + "1" + ")" * 64) == 1
    assert run("abs(" * 63 + "i8[-1]" + ")" * 63) == [1]
    assert "64 deep" in refusal(2, "run", "(" * 65 + "1" + ")" * 65)
    assert "64 deep" in refusal(2, "run", "(" * 100_000)
    assert "8 axes" in refusal(2, "run", "u8" + "[" * 9 + "1" + "]" * 9)


def test_size_limit():
    assert run_bytes(b"1".ljust(2**20, b"\n")) == 1
    Path("long.weft").write_bytes(b"1".ljust(2**20 + 1))
    assert "1 MiB" in refusal(2, "run", "-f", "long.weft")


def test_long_programs():
    assert run_bytes(b"i32[0]" + b" | add(1)" * 5000) == [5000]
    chain = "".join(f"v{i + 1}=v{i}\n" for i in range(60_000))
    assert run_bytes(f"v0 = i32[5]\n{chain}".encode()) == [5]
    assert run_bytes(b"u8[" + b"1," * 400_000 + b"] | sum") == 400_000


def test_step_limit():
    Path("steps.weft").write_text("i32[0]" + "|abs" * 20_000)
    assert "steps" in refusal(2, "run", "-f", "steps.weft")
