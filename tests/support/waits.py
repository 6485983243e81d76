"""Says, for a wait that ran out, what it waited for and what it last saw."""

import inspect
import re
from contextlib import suppress
from functools import reduce

_LONGEST_VALUE = 600


def describe(condition):
    """Its source, and the values of the variables in it."""
    if not inspect.isfunction(condition):
        return repr(condition)
    code, source = condition.__code__, ""
    with suppress(OSError):
        source = inspect.getsource(condition).strip()
    lines = [f"{code.co_filename}:{code.co_firstlineno}", source]
    variables = {}
    with suppress(ValueError):  # one is not set yet
        variables = inspect.getclosurevars(condition).nonlocals
    for path in dict.fromkeys(re.findall(r"(?<![\w.])\w+(?:\.\w+)*", source)):
        name, *attributes = path.split(".")
        with suppress(Exception):  # it is no variable, or can't be read just now
            value = reduce(getattr, attributes, variables[name])
            if inspect.isfunction(value) and value is not condition:
                lines.append(f"  {path} is {describe(value)}")
            elif not callable(value):
                lines.append(f"  {path} = {repr(value)[:_LONGEST_VALUE]}")
    return "\n".join(lines)
