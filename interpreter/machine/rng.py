"""The random generator, SplitMix64. Saves depend on its every bit (docs/programming/formats.md)."""

GAMMA = 0x9E3779B97F4A7C15
MIXERS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
LAST_SHIFT = 31

_WORD = 2**64 - 1


def signed(number: int) -> int:
    """The low 64 bits of `number`, as the state holds them."""
    return ((number + 2**63) & _WORD) - 2**63


def output(seed: int, index: int) -> int:
    """What a generator gives after `index` earlier outputs."""
    mixed = (seed + (index + 1) * GAMMA) & _WORD
    for shift, factor in MIXERS:
        mixed = ((mixed ^ (mixed >> shift)) * factor) & _WORD
    return mixed ^ (mixed >> LAST_SHIFT)


def pick(generator: int, count: int) -> tuple[int, int]:
    """The generator's next state, and a number below `count`."""
    return signed(generator + GAMMA), (output(generator, 0) * count) >> 64
