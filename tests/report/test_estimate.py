import numpy as np
import pytest

from glyscreen.statistics.estimate import Design, t_quantile

N = np.arange(600)
IS_CASE, WEIGHTS = (N * N + N // 50) % 7 == 1, 1.0 + N * 37 % 11
CLUSTERED = Design(600, (N // 150).astype(str), (N // 25 % 6).astype(str))


# The share, standard error and limits from samplics 0.6.1: TaylorEstimator(PopParam.prop) on the same data.
@pytest.mark.parametrize(
    ("design", "among", "expected"),
    [
        (CLUSTERED, N, (0.1420628301, 0.0260835082, 0.0958098348, 0.2055683246)),
        (CLUSTERED, N[::3], (0.1469353484, 0.0314523864, 0.0926024756, 0.2252341119)),
        (Design(600), N, (0.1420628301, 0.0161502402, 0.1131964435, 0.1768226895)),
    ],
)
def test_agrees_with_a_survey_library(design, among, expected):
    assert design.proportion(IS_CASE, WEIGHTS, among)[:4] == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(("freedom", "tabled"), [(1, 12.7062), (2, 4.3027), (25, 2.0595), (10**6, 1.96)])
def test_t_quantiles(freedom, tabled):
    assert t_quantile(freedom) == pytest.approx(tabled, abs=1e-4)


def test_no_cases_still_leaves_room_above_zero():
    estimate = Design(600).proportion(N < 0, np.ones(600), N[:100])
    assert (estimate.low, estimate.high) == pytest.approx((0, 0.037), abs=1e-3)


def test_a_lone_cluster_adds_to_the_variance():
    strata = np.where(N < 25, "lone", (N // 150).astype(str))
    design = Design(600, strata, (N // 25).astype(str))
    is_case = N < 25
    # The other strata hold no cases, so they vary only by their clusters' equal sizes: not at all.
    assert design.lone_clusters == 1
    assert design.proportion(is_case, np.ones(600), N).standard_error == pytest.approx(25 * (1 - 25 / 600) / 600)
