"""Who is whose parent, as boards come and go."""

from collections.abc import Collection, Sequence

from ballotmesh.support.errors import InputError


def plan_tree(guardians: int, parents: Sequence[int] | None) -> dict[int, int]:
    """Each guardian's parent. By default i hangs below i // 2, which puts 5 three hops out."""
    numbers = range(1, guardians + 1)
    if parents is None:
        return {number: number // 2 for number in numbers}
    if len(parents) != guardians:
        raise InputError(f"{guardians} guardians need {guardians} parents, not {len(parents)}")
    plan = dict(zip(numbers, parents, strict=True))
    for number in numbers:
        ancestor = number
        for _ in numbers:
            ancestor = plan.get(ancestor, ancestor)
        if ancestor != 0:
            raise InputError(f"the parents of board {number} do not lead to board 0")
    return plan


def current_parent(
    plan: dict[int, int], number: int, members: Collection[int], roots: Collection[int]
) -> int | None:
    """The nearest planned ancestor that is on the air, or failing that any root."""
    if number in roots:
        return None
    ancestor = plan.get(number)
    while ancestor is not None:
        if ancestor in members or ancestor in roots:
            return ancestor
        ancestor = plan.get(ancestor)
    return min(roots, default=None)
