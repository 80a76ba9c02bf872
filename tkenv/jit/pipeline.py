"""The passes that Numba puts a kernel through. They are most of the first compile, so only those needed are here."""

from functools import cache
from typing import Any

from numba.core import compiler, compiler_machinery, typed_passes, types, untyped_passes

from tkenv.jit.indexing import UnsignedIndexes

# A kernel has no closure, `with`, array expression, forced inlining or literal argument.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.RewriteDynamicRaises,
    UnsignedIndexes,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)

# Before every pass, Numba spells out the whole layout of each argument.
types.Record.__repr__ = cache(types.Record.__repr__)  # type: ignore[method-assign]


class Compiler(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = compiler_machinery.PassManager("kernel")
        for each in _PASSES:
            pipeline.add_pass(each)
        pipeline.finalize()
        return [pipeline]
