"""A routine's parameters: what C declares, what the comment adds, and what follows from both."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .errors import GeneratorError, Origin
from .headers import Variable
from .shapes import Annotation, Shape

SPARSE_VIEWS = ("pk_zcsr", "pk_zcsc", "pk_zcoo", "pk_zell")
_CONSTANTS = {
    "pk_layout": ("PK_ROW_MAJOR", "PK_COL_MAJOR"),
    "pk_trans": ("PK_NO_TRANS", "PK_TRANS", "PK_CONJ_TRANS"),
    "pk_side": ("PK_LEFT", "PK_RIGHT"),
    "pk_uplo": ("PK_UPPER", "PK_LOWER"),
    "pk_diag": ("PK_NON_UNIT", "PK_UNIT"),
    "pk_norm": ("PK_MAX_NORM", "PK_ONE_NORM", "PK_INF_NORM", "PK_FROBENIUS_NORM"),
    "pk_job": ("PK_VECTORS", "PK_NO_VECTORS", "PK_ALL_VECTORS"),
}
_ROLES_OF_TYPES = {
    "pk_z_scalar_t": "scalar",
    "pk_z_real_t": "real",
    "float": "float",
    "double": "float",
    "pk_context": "context",
    "pk_tile_context": "context",
}
_ONE_VALUE = Shape("value")
_STEPS = {
    "ld": "The leading dimension of",
    "inc": "The increment of",
    "stride": "The distance between the arrays of",
}
_PLAIN = {
    "context": "The context",
    "scalar": "A scalar",
    "real": "A real scalar",
    "float": "A number",
    "integer": "An integer",
    "value": "One value",
    "sparse": "A view of a sparse matrix, whose arrays lie in the back end's memory",
    "handle": "An object",
    "options": "A struct whose fields, if zero, take their defaults",
    "path": "The name of a file",
    "prefix": "The prefix of a type",
    "text": "A string that ends with a zero byte",
}


@dataclass(frozen=True)
class Parameter(Variable):
    """A pointer's `role` is the kind of its shape. That of an integer is ld, inc, stride or size, as the shapes of the
    `arrays` use it. The other roles are context, choice, scalar, real, float and integer."""

    role: str = ""
    direction: str = "in"
    on_host: bool = True
    shape: Shape = _ONE_VALUE
    arrays: tuple[Parameter, ...] = ()
    choices: tuple[str, ...] = ()

    @property
    def is_written(self) -> bool:
        """Whether it is an output."""
        return self.direction != "in"

    @property
    def description(self) -> str:
        """Its line in the reference."""
        users = _listed([f"`{array.name}`" for array in self.arrays], "and")
        if self.role in _STEPS:
            return f"{_STEPS[self.role]} {users}"
        if self.role == "size":
            return f"A size of {users}, at least 0"
        if self.choices:
            return _listed(self.choices, "or")
        return (_PLAIN.get(self.role) or self._describe_array()) + (", or NULL" if self.shape["optional"] else "")

    def _describe_array(self) -> str:
        count, trans = self.shape["count"], self.shape["trans"]
        size = " x ".join(size.prose for size in self.shape.sizes)
        if self.role == "pointers":
            return f"`{count}` pointers to matrices"
        if self.role == "permutation":
            return f"A permutation of `{size}` indices"
        if self.shape.is_matrix:
            text = f"matrix of `{size}`" + (f" once `{trans}` is applied" if trans else "")
        else:
            text = f"vector of `{size}` {'pivots' if self.role == 'pivots' else 'elements'}"
        if not count:
            return f"A {text}"
        return f"`{count}` pointers, each to a {text}" if self.is_list else f"`{count}` arrays, each a {text}"


def _listed(words: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)


def annotate(variables: Sequence[Variable], annotations: Sequence[Annotation], origin: Origin) -> tuple[Parameter, ...]:
    """Joins the declarations with their @param lines."""
    declared = {variable.name for variable in variables}
    for annotation in annotations:
        if unknown := sorted({annotation.name, *annotation.shape.names} - declared):
            raise GeneratorError(origin, f"@param names '{unknown[0]}', which is none of its parameters")
    named = {annotation.name: annotation for annotation in annotations}
    pointers = {v.name: _pointer(v, named.get(v.name), origin) for v in variables if v.pointer}
    return tuple(pointers.get(v.name) or _value(v, named.get(v.name), list(pointers.values())) for v in variables)


def _pointer(variable: Variable, annotation: Annotation | None, origin: Origin) -> Parameter:
    """A pointer to a struct that is only read needs no annotation."""
    if variable.base.endswith("_context"):
        return Parameter(**vars(variable), role="context")
    is_struct = variable.base.startswith("pk_") and not variable.base.endswith("_t")
    if not annotation and not (is_struct and variable.const):
        raise GeneratorError(origin, f"its comment needs '@param[in|out|in,out] {variable.name} SHAPE'")
    shape = annotation.shape if annotation else Shape("sparse" if variable.base in SPARSE_VIEWS else "handle")
    direction = annotation.direction if annotation else "in"
    if variable.const and variable.pointer == 1 and direction != "in":
        raise GeneratorError(origin, f"'{variable.name}' is const, so it cannot be an output")
    on_host = shape.kind in ("sparse", "handle", "options", "path", "prefix", "text") or bool(
        annotation and annotation.on_host
    )
    return Parameter(**vars(variable), role=shape.kind, direction=direction, on_host=on_host, shape=shape)


def _value(variable: Variable, annotation: Annotation | None, pointers: Sequence[Parameter]) -> Parameter:
    if variable.base in _CONSTANTS:
        choices = tuple(map(str, annotation.shape.fields.values())) if annotation else _CONSTANTS[variable.base]
        return Parameter(**vars(variable), role="choice", choices=choices)
    if variable.base in _ROLES_OF_TYPES:
        return Parameter(**vars(variable), role=_ROLES_OF_TYPES[variable.base])
    arrays = tuple(pointer for pointer in pointers if variable.name in pointer.shape.names)
    steps = [step for step in _STEPS for array in arrays if str(array.shape[step]) == variable.name]
    return Parameter(**vars(variable), role=steps[0] if steps else "size" if arrays else "integer", arrays=arrays)
