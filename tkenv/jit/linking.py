"""Separate compilation of kernels.

Numba optimizes every function together with all that it calls, so a deep tree of calls is optimized many times over.
Here a kernel calls another by a fixed symbol, each is translated to LLVM's form once, and only a kernel that Python
calls is linked with what it needs, optimized and turned into machine code. A few large ones are called
by address instead of being linked.

LLVM is also told which of a kernel's records cannot overlap. It would otherwise read every field again after any store.
"""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import llvmlite.binding as llvm
from numba.core import cgutils, codegen, compiler, types
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import make_concrete_template

from tkenv.jit.pipeline import Compiler

PREFIX = "kernel."
BITCODE: dict[str, Callable[[], bytes]] = {}  # by symbol, for every kernel that has been defined
BY_ADDRESS: set[str] = set()  # the symbols of kernels that are not linked into their callers


def symbol_of(function: Any) -> str:
    return f"{PREFIX}{function.__module__}.{function.__qualname__}"


def _records_in(kind: Any) -> Iterator[Any]:
    """The types of record that a value holds, its own included."""
    if isinstance(kind, types.Array):
        yield from _records_in(kind.dtype)
    elif isinstance(kind, types.Record):
        yield kind
        for field in kind.fields.values():
            yield from _records_in(field.type)


def separate_records(function: Any, parameters: Any) -> list[str]:
    """The parameters that are records of a type which neither holds that of another parameter nor is held in it."""
    kinds = dict(zip(inspect.signature(function).parameters, parameters, strict=True))
    within = {name: list(_records_in(kind)) for name, kind in kinds.items()}
    return [
        name
        for name, kind in kinds.items()
        if isinstance(kind, types.Record)
        and not any(kind in held or held[0] in within[name] for other, held in within.items() if held and other != name)
    ]


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    separate: list[str] = []  # noqa: RUF012 (never changed in place)

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            for argument in () if function.is_declaration else function.args:
                if argument.name.removeprefix("arg.") in self.separate:
                    argument.add_attribute("noalias")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """As Numba's, but without preparing a pass for each mere declaration."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def link_numbas_helpers(self) -> None:
        for library in dict.fromkeys(self._linking_libraries):
            self._final_module.link_in(library._get_module_for_linking(), preserve=True)
        self._linking_libraries.clear()

    def finalize(self) -> None:
        module, linked, linkable = self._final_module, [], BITCODE.keys() - (BY_ADDRESS - {self.name})
        while missing := [each.name for each in module.functions if each.is_declaration and each.name in linkable]:
            for symbol in missing:
                module.link_in(llvm.parse_bitcode(BITCODE[symbol]()))
            linked += missing
        for symbol in linked:
            module.get_function(symbol).linkage = "internal"
        super().finalize()

    def _optimize_final_module(self) -> None:
        """Kernels count no references, so Numba's first pass, which prunes those, is left out."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class Linker(Compiler):
    """Compiles a kernel for Python to call."""

    def define_pipelines(self) -> list[Any]:
        if self.state.library is None:
            function = self.state.func_id.func
            self.state.library = _Library(self.state.targetctx.codegen(), symbol_of(function))
            self.state.library.enable_object_caching()
            if symbol_of(function) in BY_ADDRESS:
                self.state.library.separate = separate_records(function, self.state.args)
        return super().define_pipelines()


def translate(function: Any, signature: Any, options: dict[str, Any], symbol: str) -> bytes:
    """A kernel's own code as LLVM bitcode, which defines `symbol` and leaves other kernels undefined."""
    flags = compiler.Flags()
    cpu_target.options.parse_as_flags(flags, options)
    flags.no_compile = flags.no_cpython_wrapper = True
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _Library(target.codegen(), symbol)
    library.separate = separate_records(function, signature.args)
    result = compiler.compile_extra(
        typing, target, function, signature.args, signature.return_type, flags, {}, library, Compiler
    )
    library.link_numbas_helpers()
    for each in library._final_module.functions:
        if each.name == result.fndesc.mangled_name:
            each.name = symbol
        elif not each.is_declaration:
            each.linkage = "internal"
    bitcode: bytes = library._final_module.as_bitcode()
    return bitcode


def callee_type(signature: Any, symbol: str) -> Any:
    """What a kernel is to the kernels that call it."""

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        convention = context.call_conv
        kind = convention.get_function_type(signature.return_type, signature.args)
        callee = cgutils.get_or_insert_function(builder.module, kind, symbol)
        status, result = convention.call_function(builder, callee, signature.return_type, signature.args, arguments)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    lower_builtin(call, *signature.args)(call)
    return types.Function(make_concrete_template(symbol, call, [signature]))
