"""Turns the words of a row into C parameters, and into what core/function.h says of them."""

import re
from dataclasses import dataclass

from names import LAYOUT, TYPE, Name, TableError

STRUCTS = {"NppiSize", "NppiRect", "NppiPoint"}
SAMPLINGS = {"420": (1, 1), "422": (1, 0), "411": (2, 0)}
CONDITIONS = {"mask": "M", "scale": "Sfs", "coi": "C"}
PLAIN = {"roi": "NppiSize", "scale": "int", "rounding": "NppRoundMode", "int": "int"}
MOST_OF_A_KIND = 6
MOST_NUMBERS = 16

Fields = dict[str, int | str]


@dataclass(frozen=True)
class Word:
    kind: str
    parameters: tuple[str, ...]
    """C declarations, with @ for the name."""
    initializer: str


def make_word(kind: str, parameters: list[str], fields: Fields | None = None) -> Word:
    members = [
        f".{key} = {str(value).lower() if isinstance(value, bool) else value}"
        for key, value in (fields or {}).items()
        if value
    ]
    initializer = "{" + ", ".join([f"NPP_WORD_{kind.upper()}", *members]) + "}"
    return Word(kind, tuple(parameters), initializer)


class Modifiers:
    """What follows a word's colons. Each must be taken once."""

    def __init__(self, name: Name, left: list[str]) -> None:
        self.name, self.left = name, left

    def take(self, pattern: str) -> str:
        found = next((text for text in self.left if re.fullmatch(pattern, text)), "")
        if found:
            self.left.remove(found)
        return found

    def has(self, text: str) -> bool:
        return bool(self.take(text))

    def type(self, default: str) -> str:
        chosen = self.take(rf"{TYPE}|int|size_t|Npp\w+|T[123]|D") or default
        if re.fullmatch("T[123]|D", chosen):
            chosen = self.name.types[-1 if chosen == "D" else int(chosen[1]) - 1]
        return chosen.removesuffix("c") if self.has("real") else chosen


def c_type(type_: str) -> str:
    return f"Npp{type_}" if re.fullmatch(TYPE, type_) else type_


def weft_type(type_: str) -> str:
    type_ = {"int": "32s", "NppiPoint": "32s", "size_t": "64u"}.get(type_, type_)
    match = re.fullmatch(r"(\d+)([usf])(c?)", type_)
    if not match:
        raise TableError(f"{type_} is no type of element")
    return f"WEFT_{match[3]}{match[2].replace('s', 'i')}{match[1]}".upper()


def has_alpha(layout: str) -> bool:
    return layout.startswith("AC")


def colors_of(layout: str) -> int:
    """AC1 is a value and its alpha; AC4 is three colours and theirs."""
    return 3 if layout == "AC4" else int(layout.lstrip("ACP")[0])


def array_word(kind: str, modifiers: Modifiers) -> Word:
    name, written = modifiers.name, kind in ("dst", "srcdst")
    type_ = modifiers.type("8u" if kind == "mask" else "D" if written else "T1")
    layout = modifiers.take(LAYOUT) or ("C1" if kind == "mask" else name.layouts[written])
    colors, alpha = colors_of(layout), has_alpha(layout)
    planes = colors if "P" in layout else 1
    listed = planes > 1 and not modifiers.has("split")
    steps, sized, one = modifiers.has("steps"), modifiers.has("sized"), modifiers.has("channel")
    x_shift, y_shift = SAMPLINGS.get(modifiers.take("|".join(SAMPLINGS)), (0, 0))
    pointer = f"{'' if written else 'const '}{c_type(type_)} *"
    if listed:
        parameters = [f"{pointer}const @[{planes}]", f"const int @[{planes}]" if steps else "int @"]
    else:
        parameters = [f"{pointer}@", *["int @"] * name.is_image] * planes
    fields: Fields = {
        "type": weft_type(type_),
        "count": 1 if one else colors,
        "pixel": colors + alpha,
        "planes": planes,
        "x_shift": x_shift,
        "y_shift": y_shift,
        "alpha": alpha and not one,
        "pitched": name.is_image,
        "listed": listed,
        "steps": steps and listed,
        "sized": sized,
        "free": modifiers.has("free"),
    }
    return make_word(kind, parameters + ["NppiSize @"] * sized, fields)


def packed_word(kind: str, modifiers: Modifiers) -> Word:
    type_ = modifiers.type("D")
    each = colors_of(modifiers.name.layouts[0]) if modifiers.has("each") else 1
    planes = int(modifiers.take(r"\d") or each)
    pointer = f"{'const ' if kind == 'table' else ''}{c_type(type_)} *"
    fields: Fields = {"type": weft_type(type_), "planes": planes, "listed": planes > 1}
    return make_word(kind, [f"{pointer}const @[{planes}]" if planes > 1 else f"{pointer}@"], fields)


def constant_word(modifiers: Modifiers) -> Word:
    type_ = modifiers.type("T1").replace("16f", "32f")
    shape = modifiers.take(r"\d\d?(x\d)?") or str(colors_of(modifiers.name.layouts[0]))
    rows, _, columns = shape.partition("x")
    count, device = int(rows) * int(columns or 1), modifiers.has("device")
    if count * (2 if type_.endswith("c") else 1) > MOST_NUMBERS:
        raise TableError(f"a constant has at most {MOST_NUMBERS} numbers")
    by_value = not modifiers.has("array") and count == 1 and not device
    if by_value:
        parameter = f"{c_type(type_)} @"
    else:
        parameter = f"const {c_type(type_)} @[{shape.replace('x', '][')}]"
    fields: Fields = {
        "type": weft_type(type_),
        "count": count,
        "by_value": by_value,
        "device": device,
    }
    return make_word("const", [parameter], fields)


def word_of(kind: str, modifiers: Modifiers) -> Word:
    match kind:
        case "src" | "dst" | "srcdst" | "mask":
            return array_word(kind, modifiers)
        case "table" | "result":
            return packed_word(kind, modifiers)
        case "const":
            return constant_word(modifiers)
        case "length":
            type_ = modifiers.type("size_t")
            return make_word(kind, [f"{c_type(type_)} @"], {"type": weft_type(type_)})
        case "coi":
            return make_word(kind, ["int @"], {"count": colors_of(modifiers.name.layouts[0])})
        case "host":
            count = modifiers.take(r"\d")
            pointer = f"{c_type(modifiers.type('size_t'))} *@"
            return make_word(kind, [f"{pointer}[{count}]" if count else pointer])
        case "scratch":
            return make_word(kind, [f"{c_type(modifiers.type('8u'))} *@"])
        case _ if kind in PLAIN:
            return make_word(kind, [f"{PLAIN[kind]} @"])
        case _ if re.fullmatch(r"Npp[a-zA-Z]\w+", kind):
            return make_word("struct" if kind in STRUCTS else "int", [f"{kind} @"])
    raise TableError(f"there is no word '{kind}'")


def in_place(words: list[list[str]]) -> list[list[str]]:
    """The destination stands in for the last source."""
    kinds = [word[0] for word in words]
    if "srcdst" in kinds:
        return words
    last = max(at for at, kind in enumerate(kinds) if kind == "src")
    kept = words[:last] + words[last + 1 :]
    return [["srcdst", *word[1:]] if word[0] == "dst" else word for word in kept]


def words_for(name: Name, arguments: str) -> tuple[Word, ...]:
    wanted = [
        text.removesuffix("?").split(":")
        for text in arguments.split()
        if not text.endswith("?") or CONDITIONS[text.removesuffix("?")] in name.flags
    ]
    words = []
    for kind, *left in in_place(wanted) if "I" in name.flags else wanted:
        words.append(word_of(kind, Modifiers(name, left)))
        if left:
            raise TableError(f"'{kind}' does not take '{left[0]}'")
    for group in ("src srcdst", "dst srcdst result", "table", "const", "int", "struct host"):
        if sum(word.kind in group.split() for word in words) > MOST_OF_A_KIND:
            raise TableError(f"there are at most {MOST_OF_A_KIND} of {group}")
    return tuple(words)
