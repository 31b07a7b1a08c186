"""The residue number systems, used in Python as the GPU's kernels use them."""

import math
import random
import unittest

from pkgen.moduli import residue_system


def residue(plane, parts, words):
    digits = []
    for part in parts:
        biased = (part + int.from_bytes(b"\x80" * 4 * words, "little")).to_bytes(4 * words, "little")
        digits += [byte - 128 for byte in biased]
    powers = [power for word in plane.powers for power in word]
    assert all(-128 <= power <= 127 for power in powers)
    return sum(digit * power for digit, power in zip(digits, powers, strict=True))


def product(system, a, b):
    """In doubles, so that a limb that is too long would show."""
    result = []
    for part in range(len(a)):
        limbs = [0.0] * len(system.product_limbs)
        for plane in system.planes:
            half = plane.modulus // 2
            both = (residue(plane, a, system.words) * residue(plane, b, system.words) + half) % plane.modulus - half
            limbs = [limb + both * weight for limb, weight in zip(limbs, plane.weights[part], strict=True)]
        multiple = round(sum(limbs) / system.product)
        result.append(sum(int(limb - multiple * own) for limb, own in zip(limbs, system.product_limbs, strict=True)))
    return result


class ResidueSystems(unittest.TestCase):
    def test_products_up_to_the_radius_are_exact(self):
        draws = random.Random(1)
        for bits in range(10, 165, 7):
            real, complex_ = (residue_system(bits, is_complex=kind) for kind in (False, True))
            self.assertGreaterEqual(min(real.radius, complex_.radius), 2**bits)
            edge = int(real.radius)
            for a, b in [(edge, edge), (edge, -edge), (0, edge), (-1, 1), (draws.randint(-edge, edge), edge - 1)]:
                self.assertEqual(product(real, [a], [b]), [a * b])
            edge = int(complex_.radius / math.sqrt(2))
            for p, q, r, s in [(edge, edge, edge, -edge), [draws.randint(-edge, edge) for _ in range(4)]]:
                self.assertEqual(product(complex_, [p, q], [r, s]), [p * r - q * s, p * s + q * r])

    def test_a_complex_product_takes_two_planes_where_it_can(self):
        planes = residue_system(54.5, is_complex=True).planes
        self.assertEqual(len(planes), 2 * len({plane.modulus for plane in planes}))

    def test_the_moduli_run_out(self):
        self.assertIsNone(residue_system(209, is_complex=False))
