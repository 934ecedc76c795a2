"""The hot loops, which run in C (tallier/native) and release the interpreter's lock."""

import ctypes
import threading
import weakref
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ballotmesh.groups import kernel
from ballotmesh.groups.elements import SCALAR_BYTES, split
from ballotmesh.groups.modp import group

_WIDTH = group.ELEMENT_BYTES
_TWO = (2).to_bytes(_WIDTH)
# A table takes 0.6 MB with the narrowest of these, and 55 MB with the widest.
_WINDOWS_BITS = (4, 8, 10, 12)
# Past this many bases, a product's own buckets fill the lanes, and take less memory.
_LONGEST_SHORT_RUN = 64


@cache
def _library() -> ctypes.CDLL:
    library = kernel.library()
    data, size, table = ctypes.c_char_p, ctypes.c_size_t, ctypes.c_void_p
    which = ctypes.c_int
    library.power_table_new.argtypes = [which, data, data, ctypes.c_uint]
    library.power_table_new.restype = table
    library.power_table_free.argtypes = [table]
    library.power_table_free.restype = None
    library.power_table_raise.argtypes = [table, data, data, size]
    library.power_table_raise.restype = ctypes.c_bool
    library.power_product.argtypes = [which, data, data, data, data, data, size, size]
    library.power_product.restype = ctypes.c_bool
    library.run_products.argtypes = [which, data, data, data, data, size, size]
    library.run_products.restype = ctypes.c_bool
    library.run_power_products.argtypes = [which, data, data, data, data, size, size, size]
    library.run_power_products.restype = ctypes.c_bool
    return library


@lru_cache(maxsize=256)
def _radix_power(which: kernel.Kernel, exponent: int) -> bytes:
    return group.power(_TWO, _library().powers_radix_bits(which) * exponent)


class _Table:
    def __init__(self, base: bytes, window_bits: int) -> None:
        self.window_bits = window_bits
        which = kernel.chosen_kernel()
        self.handle = _library().power_table_new(which, group.MODULUS, base, window_bits)
        if not self.handle:
            raise MemoryError("no room for a table of powers")
        # Another thread may still be using the table when the interpreter exits.
        weakref.finalize(self, _library().power_table_free, self.handle).atexit = False


class FixedBase:
    """Powers of one base, from a table that widens when the work justifies it. Thread-safe."""

    def __init__(self, base: bytes) -> None:
        if not group.is_residue(base):
            raise ValueError("the base is not a residue")
        self._base = base
        self._table = _Table(base, _WINDOWS_BITS[0])
        self._uses = 0
        self._lock = threading.Lock()

    def expect(self, uses: int) -> None:
        """Builds now the table that is cheapest for that many powers."""

        def cost(window_bits: int) -> int:
            # An entry's fresh memory costs about as much as its multiplication.
            return -(-8 * SCALAR_BYTES // window_bits) * ((2 << window_bits) + uses)

        best_bits = min(_WINDOWS_BITS, key=cost)
        with self._lock:
            if best_bits > self._table.window_bits:
                self._table = _Table(self._base, best_bits)

    def powers(self, exponents: Sequence[int]) -> list[bytes]:
        self._uses += len(exponents)
        self.expect(self._uses)
        table = self._table
        results = ctypes.create_string_buffer(_WIDTH * len(exponents))
        packed = b"".join([exponent.to_bytes(SCALAR_BYTES) for exponent in exponents])
        if not _library().power_table_raise(table.handle, results, packed, len(exponents)):
            raise MemoryError("no room to compute powers")
        return split(results.raw, _WIDTH)


@lru_cache(maxsize=4)
def fixed_base(base: bytes) -> FixedBase:
    return FixedBase(base)


class PowerProduct(NamedTuple):
    value: bytes
    # For each bit of the exponents, a residue with the same Jacobi symbol as the product of the
    # bases whose exponent has that bit.
    slices: list[bytes]


def power_product(
    bases: Sequence[bytes], exponents: Sequence[int], exponent_bytes: int
) -> PowerProduct:
    """The product of bases[i]^exponents[i], for residues."""
    which = kernel.chosen_kernel()
    # The kernel divides each base by its radix. The digits of the exponents' sum, on bases that are
    # powers of the radix and so squares, make up for that at almost no cost.
    bases, exponents, owed = list(bases), list(exponents), sum(exponents)
    place = 1
    while owed:
        owed, digit = divmod(owed, 256**exponent_bytes)
        bases.append(_radix_power(which, place + 1))
        exponents.append(digit)
        place *= 256**exponent_bytes
    given = *_packed(bases, exponents, exponent_bytes), exponent_bytes, len(exponents)
    value = ctypes.create_string_buffer(_WIDTH)
    slices = ctypes.create_string_buffer(_WIDTH * 8 * exponent_bytes)
    if not _library().power_product(which, value, slices, group.MODULUS, *given):
        raise MemoryError("no room to multiply powers")
    return PowerProduct(value.raw, split(slices.raw, _WIDTH))


def products(runs: Sequence[Sequence[bytes]]) -> list[bytes]:
    """The product of each run of residues. The runs are of one length, which is not zero."""
    length, which = len(runs[0]), kernel.chosen_kernel()
    packed = b"".join([factor for run in runs for factor in run])
    if not length or set(map(len, runs)) != {length} or len(packed) != _WIDTH * length * len(runs):
        raise ValueError("the runs must be residues, and equally many")
    results, scale = ctypes.create_string_buffer(_WIDTH * len(runs)), _radix_power(which, length)
    if not _library().run_products(which, results, group.MODULUS, packed, scale, len(runs), length):
        raise MemoryError("no room to multiply")
    return split(results.raw, _WIDTH)


def power_products(runs: Sequence[Sequence[tuple[bytes, int]]]) -> list[bytes]:
    """For each run of residues with exponents from 0 to 2^256 - 1, the product of the powers."""
    by_length: defaultdict[int, list[int]] = defaultdict(list)
    for index, run in enumerate(runs):
        by_length[len(run)].append(index)
    found: dict[int, bytes] = {}
    for length, indices in by_length.items():
        alike = [runs[index] for index in indices]
        found.update(zip(indices, _power_products(alike, length), strict=True))
    return [found[index] for index in range(len(runs))]


def _power_products(runs: Sequence[Sequence[tuple[bytes, int]]], length: int) -> list[bytes]:
    if not length:
        return [group.ONE] * len(runs)
    bases, exponents = zip(*(term for run in runs for term in run), strict=True)
    size = max(1, -(-max(exponents).bit_length() // 8))
    if length > _LONGEST_SHORT_RUN:
        spans = (slice(start, start + length) for start in range(0, len(bases), length))
        return [power_product(bases[span], exponents[span], size).value for span in spans]
    results = ctypes.create_string_buffer(_WIDTH * len(runs))
    given = *_packed(bases, exponents, size), size, len(runs), length
    if not _library().run_power_products(kernel.chosen_kernel(), results, group.MODULUS, *given):
        raise MemoryError("no room to multiply powers")
    return split(results.raw, _WIDTH)


def _packed(bases: Sequence[bytes], exponents: Sequence[int], size: int) -> tuple[bytes, bytes]:
    packed_bases = b"".join(bases)
    if len(packed_bases) != _WIDTH * len(exponents):
        raise ValueError("each exponent needs one base")
    return packed_bases, b"".join([exponent.to_bytes(size) for exponent in exponents])
