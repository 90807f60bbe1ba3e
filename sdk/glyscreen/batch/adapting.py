"""When to point a programme to `glyscreen adapt`."""

from glyscreen.model import Model

FEWEST_ADULTS = 100  # with these, a share near a half is known to within ten points


def adapt_advice(model: Model, flagged: int, eligible: int) -> list[str]:
    """One line or none. Where the default threshold flags few, as among young, lean people, it finds fewer cases."""
    if "adapted" in model.card or eligible < FEWEST_ADULTS or 2 * flagged >= eligible:
        return []
    return [
        f"The model flags only {100 * flagged // eligible} % of these {eligible:,} adults for a blood test, so it may "
        "miss many with diabetes. Set a threshold for your own people with: glyscreen adapt"
    ]
