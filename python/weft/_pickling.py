"""Pickles a plan's function by value: its own name leads to the plan, so pickle cannot find it."""

import io
from typing import Any

import cloudpickle

from ._plan import Plan


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        if not isinstance(thing, Plan):
            return super().reducer_override(thing)
        # The plan exists before its state, so that its function may refer to it.
        return object.__new__, (Plan,), (thing._function, thing._device, thing._bundle)


def pickled(plan: Plan) -> bytes:
    file = io.BytesIO()
    _Pickler(file).dump(plan)
    return file.getvalue()
