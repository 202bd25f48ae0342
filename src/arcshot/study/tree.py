"""An account's projectiles as a tree, with volleys and loops folded."""

from collections import Counter

from msgspec import Struct, field

from arcshot.study.account import Account, KindName, Projectile
from arcshot.study.wording import ending_phrase


class Refusal(Struct):
    child: KindName
    reason: str
    times: int


class Branch(Struct):
    """The projectiles of one kind that came by one route."""

    kind: KindName
    depth: int
    parent: KindName | None
    main: bool  # False under one of the scene's other shots
    projectiles: list[Projectile] = field(default_factory=list)
    withheld: list[Refusal] = field(default_factory=list)
    loops_to: list[KindName] = field(default_factory=list)  # children that are counted further up

    @property
    def endings(self) -> dict[str, list[Projectile]]:
        """The projectiles by how they ended, such as "struck dirt"."""
        groups: dict[str, list[Projectile]] = {}
        for projectile in self.projectiles:
            groups.setdefault(ending_phrase(projectile), []).append(projectile)
        return groups


class _Node:
    def __init__(self, branch: Branch, parent: "_Node | None") -> None:
        self.branch, self.parent = branch, parent
        self.children: list[_Node] = []
        self.routes: dict[KindName, _Node] = {}  # to its children, and back up a loop
        self.withheld: Counter[tuple[KindName, str]] = Counter()

    def ancestor(self, kind: KindName) -> "_Node | None":
        node: _Node | None = self
        while node and node.branch.kind != kind:
            node = node.parent
        return node


def fold(account: Account) -> list[Branch]:
    """The branches, each followed by its descendants.

    >>> from arcshot.souls.flight import demo
    >>> from arcshot.study.bullets import fire
    >>> [(it.depth, len(it.projectiles), it.kind) for it in fold(fire(demo(), 900))]
    [(0, 1, 900), (1, 1, 901), (2, 5, 902)]
    """
    roots: dict[tuple[KindName, bool], _Node] = {}
    homes: dict[int, _Node] = {}
    seen: set[KindName] = set()
    for it in account.projectiles:
        if it.parent is None:
            if (it.kind, it.main) not in roots:
                roots[it.kind, it.main] = _Node(Branch(it.kind, 0, None, it.main), None)
            home = roots[it.kind, it.main]
        else:
            home = _route(homes[it.parent], it.kind, it.kind in seen)
        seen.add(it.kind)
        homes[it.id] = home
        home.branch.projectiles.append(it)
    for child in account.withheld:
        if child.projectile is not None:
            homes[child.projectile].withheld[child.child, child.reason] += 1
    branches, stack = [], [*reversed(roots.values())]
    while stack:
        node = stack.pop()
        node.branch.withheld = [Refusal(*key, times) for key, times in node.withheld.items()]
        branches.append(node.branch)
        stack += reversed(node.children)
    return branches


def _route(parent: _Node, kind: KindName, may_loop: bool) -> _Node:
    if kind not in parent.routes:
        above = parent.branch
        if earlier := parent.ancestor(kind) if may_loop else None:
            above.loops_to.append(kind)
        else:
            parent.children.append(
                _Node(Branch(kind, above.depth + 1, above.kind, above.main), parent)
            )
        parent.routes[kind] = earlier or parent.children[-1]
    return parent.routes[kind]
