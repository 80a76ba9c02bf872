"""Kernels that are written once and compiled for each game, with that game's records and rules in them."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any, get_args, get_origin

from tkenv.jit.kernels import Function, kernel, large_kernel

Hook = Callable[..., Any]  # a game's kernel


class Specialiser:
    """In a template, `Annotated[Any, "state"]` stands for the record that `records` has under that name.

    Its kernels belong to `module`, so that they are cached apart from another game's and helpers can find them.
    """

    def __init__(self, module: str, records: Mapping[str, Any]) -> None:
        self._module, self._records = module, records
        self.linked: set[Hook] = set()  # the game's kernels that only other kernels call

    def kernel(self, template: Function) -> Function:
        return kernel(self._adopted(template))

    def large_kernel(self, template: Function) -> Function:
        return large_kernel(self._adopted(template))

    def _adopted(self, template: Function) -> Function:
        template.__module__, template.__qualname__ = self._module, template.__name__
        template.__annotations__ = {name: self._resolved(hint) for name, hint in template.__annotations__.items()}
        return template

    def _resolved(self, hint: Any) -> Any:
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is Sequence:
            return origin[self._resolved(arguments[0])]
        return self._records[arguments[1]] if origin is Annotated and isinstance(arguments[1], str) else hint

    def call(self, hook: Hook, names: Iterable[str], namespace: dict[str, Any]) -> str:
        """The source of a call. Each parameter is one of `names`, or the one record of its type, or has a default."""
        by_type = {record: name for name, record in self._records.items() if name in names}
        arguments = []
        for name, parameter in inspect.signature(hook).parameters.items():
            if name not in names and parameter.annotation not in by_type and parameter.default is parameter.empty:
                raise TypeError(f"{hook.__name__} cannot be given {name!r}; it may take {', '.join(names)}")
            arguments.append(name if name in names else by_type.get(parameter.annotation, repr(parameter.default)))
        alias = f"{hook.__module__}_{hook.__name__}".replace(".", "_")
        namespace[alias] = hook
        self.linked.add(hook)
        return f"{alias}({', '.join(arguments)})"

    def written(self, template: Function, body: Iterable[str], namespace: dict[str, Any]) -> Function:
        """A kernel with the template's signature and these lines of source."""
        head = f"def {template.__name__}({', '.join(inspect.signature(template).parameters)}):"
        exec("\n    ".join([head, *body]), namespace)
        function: Function = namespace.pop(template.__name__)
        function.__annotations__ = template.__annotations__
        return self.kernel(function)

    def hook(self, hook: Hook | None) -> Callable[[Function], Function]:
        """Replace a template by a game's kernel, if it has one, which may take any of the template's parameters."""

        def replace(template: Function) -> Function:
            if hook is None:
                return self.kernel(template)
            namespace: dict[str, Any] = {}
            call = self.call(hook, [*inspect.signature(template).parameters], namespace)
            return self.written(template, [f"return {call}"], namespace)

        return replace
