"""Compiles an inner function only as far as its callers need it.

Numba optimises every function and turns it into machine code, and then does both again inside each
caller. Leaving both to the outermost kernel halves the time of compiling.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _NoMachineCode:
    def set_env(self, name: str, environment: object) -> None:
        """There is no loaded code to give it to, and an inner function reads none."""


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    codegen = _NoMachineCode()

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class LinkOnlyCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
