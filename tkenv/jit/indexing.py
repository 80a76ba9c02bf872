"""A compiler pass under which a negative index does not count from the end.

Numba otherwise tests the sign of every index, which slows the engine. It also means that bounds
checking catches an index of -1.
"""

from typing import Any

from numba.core import compiler_machinery, ir, types
from numba.extending import intrinsic


def _type_unsigned(typing_context: Any, index: Any) -> Any:
    result = types.uintp if isinstance(index, types.Integer) else index

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.cast(builder, arguments[0], index, result)

    return result(index), generate


_unsigned = intrinsic(_type_unsigned)


class UnsignedIndexes(compiler_machinery.FunctionPass):  # type: ignore[misc]
    _name = "tkenv_unsigned_indexes"

    def __init__(self) -> None:
        compiler_machinery.FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            body = []
            for statement in block.body:
                access = statement.value if isinstance(statement, ir.Assign) else statement
                if isinstance(access, ir.SetItem) or (isinstance(access, ir.Expr) and access.op == "getitem"):
                    where = statement.loc
                    cast, index = (block.scope.redefine(name, where) for name in ("$unsigned", "$index"))
                    body.append(ir.Assign(ir.Global("_unsigned", _unsigned, where), cast, where))
                    body.append(ir.Assign(ir.Expr.call(cast, [access.index], (), where), index, where))
                    access.index = index
                body.append(statement)
            block.body = body
        return True


compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)(UnsignedIndexes)
