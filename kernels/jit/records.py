"""Records that compiled code holds, and reaches only through their methods.

They live in registers, and their methods merge into the caller, so a loop around them vectorises.
"""

from collections.abc import Callable
from typing import Any, ClassVar

from numba import types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    make_attribute_wrapper,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_model,
)

from .shortcuts import HelperCompiler

_OPTIONS = {"forceinline": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class Record(types.Type):  # type: ignore[misc]
    """A subclass names its `fields`. Each instance gives them types."""

    fields: ClassVar[Any]  # a tuple of names

    def __init__(self, members: tuple[Any, ...]) -> None:
        self.members = members
        super().__init__(type(self).__name__)

    @property
    def key(self) -> Any:
        return self.members

    @property
    def mangling_args(self) -> Any:
        return self.name, self.members

    def __init_subclass__(cls) -> None:
        register_model(cls)(_Model)
        for field in vars(cls).get("fields", ()):
            make_attribute_wrapper(cls, field.lstrip("_"), field)

    @classmethod
    def maker(cls) -> Any:
        """A function for kernels, from a tuple of the fields to the record."""

        @intrinsic
        def make(typing_context: Any, values: Any) -> Any:
            kind = cls(tuple(map(types.unliteral, values)))

            def emit(context: Any, builder: Any, signature: Any, codes: Any) -> Any:
                record = cgutils.create_struct_proxy(kind)(context, builder)
                codes = cgutils.unpack_tuple(builder, codes[0])
                for field, code in zip(cls.fields, codes, strict=True):
                    setattr(record, field.lstrip("_"), code)
                if context.enable_nrt:
                    context.nrt.incref(builder, kind, record._getvalue())
                return record._getvalue()

            return kind(values), emit

        return make

    @classmethod
    def method(cls, function: Callable[..., Any]) -> None:
        _register(overload_method(cls, function.__name__, **_settings()), function, cls)

    @classmethod
    def method_by_type(cls, name: str, choose: Callable[[Any], Callable[..., Any]]) -> None:
        """One with no arguments, whose code `choose` picks for the record's type."""
        overload_method(cls, name, **_settings())(choose)

    @classmethod
    def attribute(cls, function: Callable[..., Any]) -> None:
        _register(overload_attribute(cls, function.__name__, **_settings()), function, cls)

    @classmethod
    def operator(cls, builtin: Any) -> Callable[[Callable[..., Any]], None]:
        return lambda function: _register(overload(builtin, **_settings()), function, cls)


def _settings() -> dict[str, Any]:
    return {"jit_options": _OPTIONS | {"pipeline_class": HelperCompiler}, "strict": False}


def _register(register: Any, function: Any, owner: type) -> None:
    def choose(record: Any, *others: Any, **named: Any) -> Any:
        return function if isinstance(record, owner) else None

    choose.__wrapped__ = function  # type: ignore[attr-defined]  # Numba reads its signature
    register(choose)


class _Model(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Record) -> None:
        names = [field.lstrip("_") for field in kind.fields]  # Numba keeps such names for itself
        super().__init__(manager, kind, list(zip(names, kind.members, strict=True)))
