"""Compiles the kernels that a search is about to need, side by side, and tells how far it is.

Numba compiles on one thread at a time, so the other cores get processes, which fill the cache.
"""

import contextlib
import inspect
import pkgutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, Any, get_args, get_origin

import numba
import numpy as np
from numba.core import event
from numba.core.dispatcher import Dispatcher

from podarki.solvers.kernels import clock
from podarki.solvers.kernels.jit import KernelCache
from podarki.solvers.kernels.structs import Struct, Structs

_MACHINE_CODE_SHARE = 0.25  # of a kernel's time; it comes at the very end
_POLL_SECONDS = 0.1


def _example(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        return _example(get_args(annotation)[0]).reshape(1, 1)
    if get_origin(annotation) is Structs:
        return get_args(annotation)[0].zeros(1)
    if arguments := get_args(annotation):  # An array, whose last argument leads to its element.
        while nested := get_args(arguments[-1]):
            arguments = nested
        return np.zeros(1, arguments[-1])
    if issubclass(annotation, tuple):
        return annotation(*map(_example, inspect.get_annotations(annotation).values()))
    return annotation.new() if issubclass(annotation, Struct) else annotation()


def _signature(kernel: Dispatcher) -> tuple[Any, ...]:
    """By its annotations."""
    parameters = inspect.signature(kernel.py_func, eval_str=True).parameters.values()
    return tuple(numba.typeof(_example(parameter.annotation)) for parameter in parameters)


def _sizes(kernels: Iterable[Dispatcher]) -> dict[Dispatcher, int]:
    """The length of each function that compiling these will compile."""
    functions = list(kernels)
    for function in functions:
        named = map(function.py_func.__globals__.get, function.py_func.__code__.co_names)
        functions += [f for f in named if isinstance(f, Dispatcher) and f not in functions]
    return {function: len(function.py_func.__code__.co_code) for function in functions}


class _Meter(event.Listener):  # type: ignore[misc]
    """Tells what share of the compiling of these kernels is done."""

    def __init__(self, kernels: Sequence[Dispatcher], report: Callable[[float], None]) -> None:
        self._left, self._report = _sizes(kernels), report
        last_part = sum(self._left.values()) * _MACHINE_CODE_SHARE / (1 - _MACHINE_CODE_SHARE)
        for kernel in kernels:
            self._left[kernel] += int(last_part / len(kernels))
        self._whole = sum(self._left.values())

    def on_start(self, _: Any) -> None:
        pass

    def on_end(self, compilation: Any) -> None:
        if self._left.pop(compilation.data["dispatcher"], None):
            self._report(1 - sum(self._left.values()) / self._whole)


def _compile(kernels: Sequence[Dispatcher], report: Callable[[float], None]) -> None:
    with event.install_listener("numba:compile", _Meter(kernels, report)):
        for kernel in kernels:
            kernel.compile(_signature(kernel))


@contextlib.contextmanager
def _worker(
    kernels: Sequence[Dispatcher], report: Callable[[float], None]
) -> Iterator[threading.Thread]:
    """Gives a thread that ends with the worker. If that fails, its kernels compile when called."""
    names = [f"{kernel.__module__}:{kernel.__name__}" for kernel in kernels]
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, *names],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as process:

        def listen() -> None:
            for line in process.stdout or ():
                with contextlib.suppress(ValueError):
                    report(float(line))

        listener = threading.Thread(target=listen, daemon=True)
        listener.start()
        try:
            yield listener
        finally:
            process.kill()
            listener.join()


def _shared_out(kernels: Sequence[Dispatcher], processes: int) -> list[list[Dispatcher]]:
    """The largest first, each to the process that it leaves with the least to do."""
    parts: list[list[Dispatcher]] = [[] for _ in range(processes)]
    for kernel in sorted(kernels, key=lambda each: -sum(_sizes([each]).values())):
        min(parts, key=lambda part: sum(_sizes([*part, kernel]).values())).append(kernel)
    return [part for part in parts if part]


def compile_ahead(kernels: Sequence[Any], jobs: int, report: Callable[[float], None]) -> None:
    """Compile those of these `jit` kernels that the cache lacks. `report` gets the share done."""
    caches: dict[Dispatcher, KernelCache | None] = {
        kernel: kernel._cache if isinstance(kernel._cache, KernelCache) else None
        for kernel in kernels
        if not kernel.overloads
    }
    missing = [
        kernel
        for kernel, cache in caches.items()
        if not (cache and cache.holds(_signature(kernel), kernel.targetctx))
    ]
    if not missing:
        return
    can_share = all(cache and cache.writable for cache in caches.values())
    own, *others = _shared_out(missing, jobs if can_share else 1)
    shares = [0.0] * (1 + len(others))

    def note(process: int) -> Callable[[float], None]:
        return lambda share: shares.__setitem__(process, share)

    def note_own(share: float) -> None:
        shares[0] = share
        report(sum(shares) / len(shares))

    with contextlib.ExitStack() as stack:
        stack.enter_context(clock.compiling())
        listeners = []
        with contextlib.suppress(OSError):
            for process, part in enumerate(others, 1):
                listeners.append(stack.enter_context(_worker(part, note(process))))
        _compile(own, note_own)
        for listener in listeners:
            while listener.is_alive():
                listener.join(_POLL_SECONDS)
                note_own(1.0)


if __name__ == "__main__":
    # A worker: the arguments name its kernels, and each line printed is its progress.
    _compile(list(map(pkgutil.resolve_name, sys.argv[1:])), lambda share: print(share, flush=True))
