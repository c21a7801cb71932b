"""Steps that allocate nothing and that only kernels call, which makes them quick to compile."""

from typing import Any

from numba import types

from lexcli.core.kernels import Function, step


def _declare(function: Function, **options: Any) -> Function:
    # Without numba's runtime, no references to the many arrays in a call are counted.
    compiled: Any = step(_nrt=False, no_cpython_wrapper=True, **options)(function)
    find_version = compiled.get_call_template
    # numba would otherwise compile another version for each constant that is passed in.
    compiled.get_call_template = lambda given, named: find_version(
        tuple(map(types.unliteral, given)), named
    )
    declared: Function = compiled
    return declared


def routine(function: Function) -> Function:
    return _declare(function, forceinline=False)  # Left unsaid, it would follow its first caller.


def inlined(function: Function) -> Function:
    """A routine that is too short to be worth a call."""
    return _declare(function, forceinline=True)
