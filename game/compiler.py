"""Tuning of numba's compiler. It shortens the first run and each match, and changes no result."""

from typing import Any

import numpy as np
from numba.core import ir, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import NoPythonSupportedFeatureValidation


class KernelDispatcher(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: tuple[Any, ...], kws: dict[str, Any]) -> Any:
        """Compile one version of a function for all integer types, and call exactly that one."""
        template, pysig, args, kws = super().get_call_template(tuple(map(_widened, args)), kws)
        template.cases = [self.overloads[tuple(args)].signature]
        return template, pysig, args, kws


class OurDispatcher(KernelDispatcher):
    def __reduce__(self) -> str:
        """Go to a worker by name. By value, it would be compiled again there."""
        return str(self.py_func.__qualname__)


class HelperDispatcher(OurDispatcher):
    """A function that is only linked into kernels, and so gets no machine code of its own."""

    def __call__(self, *args: Any) -> Any:
        with np.errstate(over="ignore"):
            return self.py_func(*args)

    def add_overload(self, compiled: Any) -> None:
        self.targetctx.insert_user_function(
            compiled.entry_point, compiled.fndesc, [compiled.library]
        )
        self.overloads[tuple(compiled.signature.args)] = compiled


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    is_integer = isinstance(kind, types.Integer | types.IntEnumMember)
    return types.int64 if is_integer and kind != types.uint64 else kind


class _UnsignedIndices(FunctionPass):  # type: ignore[misc]
    """Spare each array access the test for a negative index, which our kernels never use."""

    _name = "highground_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            is_read = isinstance(node, ir.Expr) and node.op == "getitem"
            if signature is not None and (is_read or isinstance(node, ir.SetItem)):
                array, index, *value = signature.args
                if isinstance(array, types.Array) and isinstance(index, types.Integer):
                    del state.calltypes[node]
                    state.calltypes[node] = signature.replace(args=(array, types.uintp, *value))
        return True


register_pass(mutates_CFG=False, analysis_only=False)(_UnsignedIndices)


class _UnfinishedLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """Optimise once. numba's first round is there to prune reference counts."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class OurCompiler(Compiler):  # type: ignore[misc]
    """For Highground's own functions. A plugin's keep numba's usual rules."""

    library_type: Any = _KernelLibrary

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.library_type(self.state.targetctx.codegen(), function.__name__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.add_pass_after(_UnsignedIndices, NoPythonSupportedFeatureValidation)
        pipeline.finalize()
        return [pipeline]


class OurHelperCompiler(OurCompiler):
    library_type = _UnfinishedLibrary

    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        # numba files a function under its entry point, so it needs a unique stand-in for one.
        return super().compile_extra(function)._replace(entry_point=object())
