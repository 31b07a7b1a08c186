"""How C's functions look in Fortran. The template in templates/bindings/fortran lays the module out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from .elements import ElementType
from .fortran_types import POINTER, DerivedType, Types
from .headers import Function, Header, Variable
from .routines import Routine

_BARE = f"{POINTER}, value"
_INDICES = ("int32_t", "int64_t")


@dataclass(frozen=True)
class Argument:
    """A dummy argument: its type with its attributes, and what a wrapper hands to C for it."""

    name: str
    declared: str
    passed: str = ""
    is_text_result: bool = False
    is_text_buffer: bool = False


@dataclass(frozen=True)
class Binding:
    """A C function's own interface, the public names for it, and the wrappers among which those choose."""

    symbol: str
    result: str
    arguments: list[Argument]
    names: list[str]
    wrappers: dict[str, list[Argument]] = field(default_factory=dict)


class Module:
    """The contents of the Fortran module."""

    def __init__(
        self, base: Header, spell: Callable[[str, ElementType], str], own_types: Sequence[ElementType]
    ) -> None:
        self.types = Types(base)
        self.bindings: dict[str, Binding] = {}
        for struct in base.structs:
            self.types.add_view(struct.name, struct)
        self._spell = spell
        self._handles: set[str] = set()
        self._stored: set[str] = set()
        self._in_base: set[str] = set()  # the wrappers and derived types of the module that this one extends
        for element in own_types:  # whichever are built, so that a part of zz is always a pk_dd_t
            self._add_typedefs(element)

    @property
    def derived(self) -> list[DerivedType]:
        """The derived types that it defines."""
        return [derived for derived in self.types.derived if derived.name not in self._in_base]

    @property
    def own_bindings(self) -> list[Binding]:
        """The functions for which it defines wrappers, each with just those."""
        trimmed = (
            replace(binding, wrappers={name: w for name, w in binding.wrappers.items() if name not in self._in_base})
            for binding in self.bindings.values()
        )
        return [binding for binding in trimmed if binding.wrappers]

    @property
    def generics(self) -> dict[str, list[str]]:
        """The wrappers behind each public name."""
        result: dict[str, list[str]] = {}
        for binding in self.own_bindings:
            for name in binding.names:
                result.setdefault(name, []).extend(binding.wrappers)
        return result

    def add_functions(self, *headers: Header) -> None:
        """Binds the functions that no element type touches."""
        for function in (function for header in headers for function in header.functions):
            binding = self._bind(function, [function.name], arrays=[])
            binding.wrappers[f"{function.name}_plain"] = [self._direct(p) for p in function.parameters]
        for integer in _INDICES:
            self._overload_copies(integer, self.types.of[integer], POINTER)

    def add_type(self, element: ElementType, views: Header, routines: Sequence[Routine]) -> bool:
        """Binds a type with its views and routines, if Fortran can be told its layout and tell it from the others."""
        if not self._add_typedefs(element) or self.types.of[f"pk_{element.prefix}_t"] in self._stored:
            return False
        self._stored.add(self.types.of[f"pk_{element.prefix}_t"])

        for view in views.structs:
            self.types.add_view(self._spell(view.name, element), view)
        handles = [self._spell(name, element) for name, _ in views.aliases]
        self._handles.update(handles)
        for name in (*handles, f"pk_{element.prefix}_ptr", f"pk_{element.prefix}_list"):
            self.types.add_handle(name)

        for routine in routines:
            if routine.in_type(element) == routine:
                generic_names = [name for r in routines if r.in_type(element) == routine for name in r.generic_names]
                self._add_routine(element, routine, generic_names)
        self._overload_memory(element.prefix)
        return True

    def leave_to_base(self, elements: Sequence[ElementType], views: Header, routines: Sequence[Routine]) -> None:
        """Makes this an add-on's module. The one that it extends has these types, and all that was added so far."""
        for element in elements:
            self.add_type(element, views, routines)
        self._in_base = {name for binding in self.bindings.values() for name in binding.wrappers}
        self._in_base |= {derived.name for derived in self.types.derived}

    def _add_typedefs(self, element: ElementType) -> bool:
        storage, scalar, real = (f"pk_{element.prefix}_{name}" for name in ("t", "scalar_t", "real_t"))
        code = self._spell(element.code, element)
        code += "" if "scalar_t" in element.defined else f"\ntypedef {storage} {scalar};"
        code += "" if "real_t" in element.defined else f"\ntypedef {scalar} {real};"
        return self.types.add_typedefs([storage, scalar, real], Header(code))

    def _add_routine(self, element: ElementType, routine: Routine, generic_names: Sequence[str]) -> None:
        symbol = self._spell(f"pk_z{routine.name}", element)
        parameters = tuple(replace(p, base=self._spell(p.base, element)) for p in routine.parameters)
        pointers = [p for p in parameters if p.pointer and not p.on_host]
        arrays = [p for p in pointers if p.base == "void" or p.base.endswith("_t")]
        names = [symbol, *(f"pk_{name}" for name in generic_names)]
        binding = self._bind(Function(symbol, "pk_status", parameters), names, arrays)
        forms = {"arrays": self._array, "pointers": self._pointer}
        for form, argument in forms.items() if arrays else [("plain", self._array)]:
            arguments = [argument(p, element.prefix) if p in arrays else self._direct(p) for p in parameters]
            binding.wrappers[f"{symbol}_{form}"] = arguments

    def _bind(self, function: Function, names: list[str], arrays: Sequence[Variable]) -> Binding:
        arguments = [Argument(p.name, _BARE if p in arrays else self._in_c(p)) for p in function.parameters]
        result = POINTER if function.result.endswith("*") else self.types.of[function.result]
        return self.bindings.setdefault(function.name, Binding(function.name, result, arguments, names))

    def _in_c(self, p: Variable) -> str:
        """A parameter other than an array, in the C function's interface."""
        if p.base == "char" and p.pointer == 1:
            return f"character(kind=c_char), dimension(*), intent({'in' if p.const else 'inout'})"
        if p.base in self._handles or p.base not in self.types.of:
            return _BARE if p.pointer == 1 else _by_reference(POINTER, const=False)
        return _by_reference(self.types.of[p.base], const=p.const) if p.pointer else f"{self.types.of[p.base]}, value"

    def _direct(self, p: Variable) -> Argument:
        """A parameter other than an array, in a wrapper."""
        if p.base == "char" and p.pointer == 1 and not p.const:
            return Argument(p.name, "character(*), intent(inout)", p.name, is_text_buffer=True)
        if p.base == "char" and p.pointer == 1:
            return Argument(p.name, "character(*), intent(in)", f"trim({p.name})//c_null_char")
        if p.base == "char":
            return Argument(p.name, "character(:), allocatable, intent(inout)", "c_text", is_text_result=True)
        if p.base in self._handles:
            return _wrapped(p.name, self.types.of[p.base], const=p.pointer == 1)
        return Argument(p.name, self._in_c(p), p.name)

    def _array(self, p: Variable, prefix: str) -> Argument:
        item = f"type(pk_{prefix}_ptr)" if p.is_list else self.types.of.get(p.base, "type(*)")
        return _any_rank(p.name, item, const=p.const or p.is_list)

    @staticmethod
    def _pointer(p: Variable, prefix: str) -> Argument:
        if p.base != f"pk_{prefix}_t":
            return Argument(p.name, _BARE, p.name)
        return _wrapped(p.name, f"type(pk_{prefix}_{'list' if p.is_list else 'ptr'})", const=True)

    def _overload_memory(self, prefix: str) -> None:
        item, pointer = self.types.of[f"pk_{prefix}_t"], f"type(pk_{prefix}_ptr)"
        for form, held, handle in ((prefix, item, pointer), (f"{prefix}_list", pointer, f"type(pk_{prefix}_list)")):
            self._overload("pk_malloc", form, _wrapped("ptr", handle, const=False))
            self._overload("pk_free", form, _wrapped("ptr", handle, const=True))
            self._overload_copies(form, held, handle)
        self._overload("pk_upload", f"{prefix}_address", _wrapped("dst", pointer, const=True))
        self._overload("pk_download", f"{prefix}_address", _wrapped("src", pointer, const=True))
        if item not in (self.types.of[integer] for integer in _INDICES):
            self._overload_copies(f"{prefix}_bare", item, POINTER)

    def _overload_copies(self, form: str, item: str, pointer: str) -> None:
        for symbol, other in (("pk_upload", "dst"), ("pk_download", "src")):
            typed = [] if pointer == POINTER else [_wrapped(other, pointer, const=True)]
            self._overload(symbol, form, _any_rank("host", item, const=other == "dst"), *typed)

    def _overload(self, symbol: str, form: str, *changed: Argument) -> None:
        """Gives a function one more wrapper, which differs from its plain one in these arguments."""
        wrappers = self.bindings[symbol].wrappers
        new = {argument.name: argument for argument in changed}
        wrappers[f"{symbol}_{form}"] = [new.get(old.name, old) for old in wrappers[f"{symbol}_plain"]]


def _by_reference(item: str, *, const: bool) -> str:
    """Without `target`, gfortran takes intent(in) to cover whatever a c_ptr inside points to."""
    return f"{item}, intent({'in' if const else 'inout'}), target"


def _wrapped(name: str, handle: str, *, const: bool) -> Argument:
    return Argument(name, _by_reference(handle, const=const), f"{name}%ptr")


def _any_rank(name: str, item: str, *, const: bool) -> Argument:
    return Argument(name, _by_reference(f"{item}, dimension(..), contiguous", const=const), f"address({name})")
