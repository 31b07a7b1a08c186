"""How C's types look in Fortran."""

from __future__ import annotations

from dataclasses import dataclass

from .headers import Header, Struct, Variable

POINTER = "type(c_ptr)"
_INTRINSIC = {
    "float": "real(c_float)",
    "double": "real(c_double)",
    "long double": "real(c_long_double)",
    "pk_float128": "real(selected_real_kind(33))",
    "PK_COMPLEX(float)": "complex(c_float_complex)",
    "PK_COMPLEX(double)": "complex(c_double_complex)",
    "bool": "logical(c_bool)",
    "int": "integer(c_int)",
    "unsigned": "integer(c_int)",
    "size_t": "integer(c_size_t)",
} | {f"{sign}int{bits}_t": f"integer(c_int{bits}_t)" for sign in ("", "u") for bits in (8, 16, 32, 64)}


@dataclass(frozen=True)
class DerivedType:
    """Each component is a whole declaration."""

    name: str
    components: tuple[str, ...]


class Types:
    """Fortran's word for each C type so far, and the derived types that this has taken."""

    def __init__(self, base: Header) -> None:
        self.of = _INTRINSIC | {enum.name: _INTRINSIC["int"] for enum in base.enums}
        self.derived: list[DerivedType] = []
        self._callbacks = {function.name for function in base.functions if function.is_type}

    def add_typedefs(self, names: list[str], header: Header) -> bool:
        """Adds all of these names or, if one has a layout that Fortran cannot be told, none."""
        known, count = dict(self.of), len(self.derived)
        for name in names:
            if not self._resolve(name, header, name):
                self.of, self.derived = known, self.derived[:count]
                return False
        return True

    def add_view(self, name: str, view: Struct) -> None:
        """A struct of numbers and pointers, which start as zero."""
        self.of[name] = self._derive(name, [self._zeroed(member) for member in view.members])

    def add_handle(self, name: str) -> None:
        """A pointer with a type of its own, so that generic names can go by it."""
        self.of[name] = self._derive(name, [f"{POINTER} :: ptr = c_null_ptr"])

    def _zeroed(self, member: Variable) -> str:
        if member.base in self._callbacks:
            return f"type(c_funptr) :: {member.name} = c_null_funptr"
        if member.pointer:
            return f"{POINTER} :: {member.name} = c_null_ptr"
        return f"{self.of[member.base]} :: {member.name} = 0"

    def _resolve(self, name: str, header: Header, known_as: str) -> str | None:
        """A struct takes the name by which it is first asked for, and keeps it in the types that share it."""
        meanings = [s for s in header.structs if s.name == name] + [b for a, b in header.aliases if a == name]
        if name in self.of or len(meanings) != 1:  # several mean that the preprocessor chooses
            return self.of.get(name)
        if isinstance(meanings[0], str):
            found = self._resolve(meanings[0], header, known_as)
        else:
            components = [self._component(member, header) for member in meanings[0].members]
            are_distinct = len({member.name.lower() for member in meanings[0].members}) == len(components)
            found = self._derive(known_as, components) if all(components) and are_distinct else None
        if found:
            self.of[name] = found
        return found

    def _component(self, member: Variable, header: Header) -> str:
        found = POINTER if member.pointer else self._resolve(member.base, header, member.base.removeprefix("struct "))
        if not found or not member.name[0].isalpha():
            return ""
        return f"{found} :: {member.name}" + (f"({member.length})" if member.length else "")

    def _derive(self, name: str, components: list[str]) -> str:
        self.derived.append(DerivedType(name, tuple(components)))
        return f"type({name})"
