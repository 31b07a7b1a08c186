"""The residue number system in which a type's products are emulated with 8-bit integers.

A plane is one product of such integers. It multiplies the residues of re + point * im, modulo one modulus. A real type
has one plane for each modulus. A complex one needs three points, or two if they are the square roots of -1.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

_LEAST_MODULUS = 5
_LARGEST_MODULUS = 256
_WORD_BITS = 32
_DOUBLE_BITS = 53


@dataclass(frozen=True)
class Plane:
    """Lists for the real part come before those for the imaginary one."""

    modulus: int
    powers: list[list[int]]  # for each word of an integer, what its four bytes are worth
    weights: list[list[float]]  # for each part of the result, what a residue is worth, in limbs


@dataclass(frozen=True)
class ResidueSystem:
    """Limbs are doubles that add up to an integer, least first. They are so short that the planes' sums are exact."""

    product: int  # of the moduli
    product_limbs: list[float]
    radius: float  # two vectors of at most this length have a dot product below half of that, also once rounded
    words: int  # of 32 bits, that hold an integer up to the radius
    planes: list[Plane]


@cache
def residue_system(bits: float, *, is_complex: bool) -> ResidueSystem | None:
    """One with a radius of at least 2^bits, if the moduli reach so far."""
    chosen: dict[int, list[int]] = {}
    for modulus, points in sorted(_candidates(is_complex=is_complex), key=lambda c: -math.log(c[0]) / len(c[1])):
        if math.gcd(modulus, math.prod(chosen)) == 1:
            chosen[modulus] = points
        if _radius(math.prod(chosen)) >= 2**bits:
            return _system(chosen, 1 + is_complex)
    return None


def _candidates(*, is_complex: bool) -> Iterator[tuple[int, list[int]]]:
    for modulus in range(_LEAST_MODULUS, _LARGEST_MODULUS + 1):
        if not is_complex:
            yield modulus, [0]
        elif modulus % 2:  # interpolation divides by 2
            root = next((x for x in range(modulus) if (x * x + 1) % modulus == 0), None)
            yield modulus, [root, -root] if root else [0, 1, -1]


def _radius(product: int) -> float:
    return math.sqrt(product / 2) * (1 - 2.0**-8)


def _system(chosen: dict[int, list[int]], parts: int) -> ResidueSystem:
    product = math.prod(chosen)
    words = math.ceil((math.log2(_radius(product)) + 2) / _WORD_BITS)
    # A limb is multiplied by each plane's residue, and by the multiple of the product that is taken from their sum.
    factors = 3 / 4 * sum(modulus * len(points) for modulus, points in chosen.items()) + 1
    limb_bits = _DOUBLE_BITS + 1 - math.ceil(math.log2(factors))

    def limbs(number: int) -> list[float]:
        result = []
        for shift in range(0, product.bit_length() + 1, limb_bits):
            limb = _centred(number >> shift, 1 << limb_bits) << shift
            result.append(float(limb))
            number -= limb
        return result

    def plane(modulus: int, point: int) -> Plane:
        others = product // modulus
        one_here = others * pow(others, -1, modulus)  # and zero for all other moduli
        powers = [
            [_centred(factor * 256 ** (4 * word + byte), modulus) for byte in range(4)]
            for factor in (1, point)[:parts]
            for word in range(words)
        ]
        shares = _lagrange_at_i(point, chosen[modulus], modulus)[:parts]
        return Plane(modulus, powers, [limbs(_centred(share * one_here, product)) for share in shares])

    planes = [plane(modulus, point) for modulus, points in chosen.items() for point in points]
    return ResidueSystem(product, limbs(product), _radius(product), words, planes)


def _lagrange_at_i(point: int, points: list[int], modulus: int) -> tuple[int, int]:
    """The two parts of the value at i of the polynomial that is 1 at this point, and 0 at the others."""
    re, im = 1, 0
    for other in points:
        if other != point:
            inverse = pow(point - other, -1, modulus)
            re, im = (-other * re - im) * inverse, (re - other * im) * inverse
    return re, im


def _centred(number: int, modulus: int) -> int:
    return (number + modulus // 2) % modulus - modulus // 2
