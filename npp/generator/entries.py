"""Writes the entry points of one file of the table. Usage: entries.py TABLE SOURCE"""

import sys
from collections.abc import Iterator
from pathlib import Path

from table import Function, read_table


def definition(function: Function, data: str, words: str) -> str:
    names = [f"a{at}" for at in range(len(function.parameters))]
    parameters = ", ".join(
        text.replace("@", name) for text, name in zip(function.parameters, names, strict=True)
    )
    context = f"&{names.pop()}" if function.has_context else "nullptr"
    addresses = ", ".join(f"&{name}" for name in names)
    return f"""
WEFT_API NppStatus {function.name}({parameters})
{{
    static const struct npp_function function = {{
        "{function.name}", npp_{function.adapter}, {data}, {words}, {len(function.words)}}};
    return npp_run(&function, (const void *const[]){{{addresses}}}, {context});
}}"""


def source_lines(table: Path) -> Iterator[str]:
    functions = read_table(table)
    header = f"adapters/{table.stem}.h"
    yield f"/* Generated from npp/table/{table.name}. */"
    yield '#include "core/function.h"'
    yield f'#if __has_include("{header}")\n#include "{header}"\n#endif'
    for adapter in dict.fromkeys(function.adapter for function in functions):
        yield f"NppStatus npp_{adapter}(struct npp_call *call);"
    shapes = {words: at for at, words in enumerate(dict.fromkeys(f.words for f in functions))}
    for words, at in shapes.items():
        initializers = ", ".join(word.initializer for word in words)
        yield f"static const struct npp_word words{at}[] = {{{initializers}}};"
    addresses = {}
    for at, (adapter, data) in enumerate(dict.fromkeys((f.adapter, f.data) for f in functions)):
        addresses[adapter, data] = f"&data{at}" if data else "nullptr"
        if data:
            yield f"static const struct npp_{adapter} data{at} = {{{data}}};"
    for f in functions:
        yield definition(f, addresses[f.adapter, f.data], f"words{shapes[f.words]}")


def main() -> None:
    table, source = map(Path, sys.argv[1:])
    source.parent.mkdir(parents=True, exist_ok=True)
    source.write_text("\n".join(source_lines(table)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
