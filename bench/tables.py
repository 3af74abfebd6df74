"""Figures as Markdown. A figure that was not measured is None, and shows as a blank."""

from dataclasses import dataclass
from statistics import geometric_mean

Cell = str | float | None
Row = dict[str, Cell]


def ratio(a: Cell, b: Cell) -> float | None:
    return a / b if isinstance(a, float | int) and isinstance(b, float | int) and b else None


def shown(cell: Cell) -> str:
    if cell is None or isinstance(cell, str):
        return (cell or "").replace("|", "\\|")
    if cell >= 100 or cell == int(cell):
        return f"{cell:,.0f}"
    return f"{cell:.1f}" if cell >= 10 else f"{cell:.2f}"


@dataclass
class Table:
    title: str
    rows: list[Row]

    def with_means(self, *columns: str) -> "Table":
        """Adds the geometric mean of each of these columns that has no gap."""
        means: Row = {next(iter(self.rows[0])): "geometric mean"}
        for column in columns:
            values = [cell for row in self.rows if isinstance(cell := row.get(column), float)]
            means[column] = geometric_mean(values) if len(values) == len(self.rows) else None
        return Table(self.title, [*self.rows, means])

    def markdown(self) -> str:
        columns = [name for name in self.rows[0] if any(r.get(name) is not None for r in self.rows)]
        lines = [columns, ["---"] * len(columns)]
        lines += [[shown(row.get(name)) for name in columns] for row in self.rows]
        return f"### {self.title}\n\n" + "".join(f"| {' | '.join(line)} |\n" for line in lines)
