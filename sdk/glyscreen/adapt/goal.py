"""What a programme asks of its threshold: a sensitivity, a share of people tested, or a stock of strips."""

from dataclasses import dataclass

from glyscreen.errors import GlyscreenError

DEFAULT_SENSITIVITY = 0.8
# Planning allowances, not measurements: retests for each first test, and the share of strips spoilt or expired.
DEFAULT_RETESTS, DEFAULT_WASTE = 0.2, 0.1


@dataclass(frozen=True)
class Goal:
    sensitivity: float | None = None
    budget: float | None = None
    strips: int | None = None
    people: int | None = None
    audit_share: float | None = None
    retests: float = DEFAULT_RETESTS
    waste: float = DEFAULT_WASTE
    missed_risk: bool | None = None

    def __post_init__(self) -> None:
        if (self.strips is None) != (self.people is None):
            raise GlyscreenError("--strips and --people go together: the stock, and how many it must serve.")
        if sum(aim is not None for aim in (self.sensitivity, self.budget, self.strips)) > 1:
            raise GlyscreenError("give only one of --sensitivity, --budget and --strips.")
        for name in ("sensitivity", "budget", "audit_share", "retests", "waste"):
            share = getattr(self, name)
            if share is not None and not (0 <= share <= 1 and (share or name not in ("sensitivity", "budget"))):
                raise GlyscreenError(
                    f"--{name.replace('_', '-')} is a share between 0 and 1, such as 0.3, not {share}."
                )
        if any(count is not None and count <= 0 for count in (self.strips, self.people)):
            raise GlyscreenError("--strips and --people must be above zero.")
        if self.waste == 1:
            raise GlyscreenError("--waste 1 would leave no strips. Give a share such as 0.1.")

    @property
    def names_a_threshold(self) -> bool:
        return (self.sensitivity, self.budget, self.strips) != (None, None, None)

    @property
    def sets_a_switch(self) -> bool:
        return (self.audit_share, self.missed_risk) != (None, None)

    def share_tested(self, eligible_share: float) -> float | None:
        """The share of eligible adults that can have a first strip, if the goal is a budget."""
        if self.strips is None or self.people is None:
            return self.budget
        first_tests = self.strips * (1 - self.waste) / (1 + self.retests)
        return min(1.0, first_tests / (self.people * eligible_share))


def share_flagged(share_tested: float, audit_share: float) -> float:
    """The audit sample takes its strips from the same budget: tested = flagged + audit share * (1 - flagged)."""
    if share_tested >= 1:
        return 1.0
    if share_tested <= audit_share:
        raise GlyscreenError(
            f"the strips cover {share_tested:.0%} of people, and an audit share of {audit_share:.0%} would use them "
            "all. Lower --audit-share."
        )
    return (share_tested - audit_share) / (1 - audit_share)
