"""The factors that an experiment varies, each over the sources that differ in it alone."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from mixmedoids.study.parts import Level, Source, telling_keys


class Factor(NamedTuple):
    key: str
    levels: dict[Level, list[Source]]
    part: int = 0  # numbers the tables of a factor whose levels differ between grids


def factors_of(sources: Sequence[Source]) -> list[Factor]:
    """A source that no factor covers becomes a level of the factor `data`."""
    keys, factors = telling_keys(sources), []
    for key in keys:
        pools = _pools(sources, key, [other for other in keys if other != key])
        factors += [
            Factor(key, levels, part if len(pools) > 1 else 0)
            for part, levels in enumerate(pools, 1)
        ]
    covered = {item.name for factor in factors for pool in factor.levels.values() for item in pool}
    if others := [source for source in sources if source.name not in covered]:
        factors.append(Factor("data", {source.name: [source] for source in others}))
    return factors


def in_order(levels: Sequence[Level]) -> list[Level]:
    """Numbers ascend, and names keep the config's order."""
    return sorted(levels, key=float) if are_numbers(levels) else list(levels)


def are_numbers(levels: Sequence[Level]) -> bool:
    return not any(isinstance(level, str) for level in levels)


def _pools(
    sources: Sequence[Source], key: str, others: list[str]
) -> list[dict[Level, list[Source]]]:
    """Pool the families of sources that differ in this factor alone, over the same levels."""
    families: dict[tuple, dict[Level, list[Source]]] = defaultdict(lambda: defaultdict(list))
    for source in sources:
        if key in source.factors:
            families[tuple(map(source.factors.get, others))][source.factors[key]].append(source)
    pools: dict[frozenset, dict[Level, list[Source]]] = defaultdict(lambda: defaultdict(list))
    for family in families.values():
        for level in in_order(list(family)):
            pools[frozenset(family)][level] += family[level]
    return [dict(pool) for pool in pools.values() if len(pool) > 1]
