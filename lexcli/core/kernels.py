"""Compile functions with numba. All use of numba's internals is here: check it at each upgrade."""

import pickle
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, overload

import numba
import numba.cpython.hashing  # It defines symbols that cached code may need.
from llvmlite.binding import Linkage
from numba import types
from numba.core import caching, codegen, compiler, registry, serialize
from numba.core.runtime import rtsys
from numba.extending import intrinsic

from lexcli.core import compile_cache
from lexcli.core.errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])

if numba.config.DISABLE_JIT:
    raise InputError("lexcli's kernels run only when compiled: unset NUMBA_DISABLE_JIT")

_PROCESSOR = registry.cpu_target.target_context.codegen().magic_tuple()
_OPTIONS = numba.config.BOUNDSCHECK, numba.config.OPT
_MACHINE = repr((_PROCESSOR, numba.__version__, sys.implementation.cache_tag, _OPTIONS))

HAS_AVX512 = "+avx512f" in _PROCESSOR[2]


class _Cache(caching.NullCache):  # type: ignore[misc]
    """A file for each signature. numba's own cache has an index, which processes race to write."""

    def __init__(self, function: Any, folder: str) -> None:
        self._function, self._folder = function, folder

    def _name(self, signature: Any) -> str:
        closure = [serialize.dumps(cell.cell_contents) for cell in self._function.__closure__ or ()]
        key = self._function.__code__.co_firstlineno, str(signature), closure
        return f"{self._function.__name__}-{compile_cache.digest(key)}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        content = compile_cache.read(self._folder, self._name(signature))
        if content is None:
            compile_cache.prepare()
            return None
        # numba would also import all that it can compile, and scipy.linalg: half of a start.
        rtsys.initialize(context)
        return compiler.CompileResult._rebuild(context, *pickle.loads(content))

    def save_overload(self, signature: Any, result: Any) -> None:
        if not (result.lifted or result.library.has_dynamic_globals):  # These hold addresses.
            content = serialize.dumps(result._reduce())
            compile_cache.write(self._folder, self._name(signature), content)


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(*, allocates: bool = True, **options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, *, allocates: bool = True, **options: Any) -> Any:
    """Compile a function that Python calls: cached, and free of the GIL so threads run it at once.

    It may call the `step`s of any module that its own imports. One that `allocates` no arrays need
    not count references to them. Other options go to `numba.njit`.
    """
    if function is None:
        return partial(kernel, allocates=allocates, **options)
    options = {"_nrt": allocates, "nogil": True, "error_model": "numpy"} | options
    compiled = numba.njit(**options)(function)
    if folder := compile_cache.folder_name(function.__module__, _MACHINE):
        compiled._cache = _Cache(function, folder)
    return compiled


@overload
def step(function: Function, /) -> Function: ...
@overload
def step(**options: Any) -> Callable[[Function], Function]: ...
def step(function: Any = None, /, **options: Any) -> Any:
    """Compile a function that kernels call. It is cached as a part of them."""
    decorate = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)
    return decorate if function is None else decorate(function)


class _Unfinished(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that is optimised and assembled only as a part of each kernel that calls it.

    numba would do both again at every level of calls, which doubles the time to compile.
    """

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == Linkage.external:
                function.linkage = Linkage.linkonce_odr  # Dropped wherever nothing calls it.
                if b"alwaysinline" not in b" ".join(function.attributes):
                    function.add_function_attribute("noinline")
        self._shared_module = self._final_module.clone()
        super()._optimize_final_module()


class _RoutineCompiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        name = self.state.func_id.func_qualname
        self.state.library = _Unfinished(self.state.targetctx.codegen(), name)
        return super().define_pipelines()


def routine(function: Function, inline: bool = False) -> Function:
    """A step that allocates nothing and that only kernels call, so it is quick to compile."""
    # Left unsaid, `forceinline` would follow the first caller's.
    compiled: Any = step(
        _nrt=False, no_cpython_wrapper=True, forceinline=inline, pipeline_class=_RoutineCompiler
    )(function)
    find_version = compiled.get_call_template
    # numba would otherwise compile another version for each constant that is passed in.
    compiled.get_call_template = lambda given, named: find_version(
        tuple(map(types.unliteral, given)), named
    )
    declared: Function = compiled
    return declared


def inlined(function: Function) -> Function:
    """A routine that is too short to be worth a call."""
    return routine(function, inline=True)


class _Pointer(registry.CPUDispatcher):  # type: ignore[misc]
    _numba_type_ = None


def pointer(function: Function, signature: str, **options: Any) -> Function:
    """A kernel, compiled now, that other kernels can take as an argument.

    They know it by its signature alone, so one cached version of them serves every such function.
    """
    compiled: Any = kernel(**options)(getattr(function, "py_func", function))
    compiled.compile(signature)
    compiled.disable_compile()
    compiled.__class__ = _Pointer
    compiled._numba_type_ = types.FunctionType(compiled.nopython_signatures[0])
    declared: Function = compiled
    return declared


def _call_python(typing: Any, address: Any) -> Any:
    """In a kernel, call the Python function with this `id`. What it raises, the kernel raises."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        python = context.get_python_api(builder)
        lock = python.gil_ensure()
        result = python.call_function_objargs(builder.inttoptr(given[0], python.pyobj), ())
        python.decref(result)
        python.gil_release(lock)
        with builder.if_then(builder.icmp_unsigned("==", result, result.type(None)), likely=False):
            context.call_conv.return_exc(builder)

    return types.void(types.intp), generate


call_python: Callable[[int], None] = intrinsic(_call_python)
