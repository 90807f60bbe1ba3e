import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from glyscreen.errors import GlyscreenError
from glyscreen_training.comparison import scores
from glyscreen_training.comparison.catalogue import METHODS, Method
from glyscreen_training.comparison.harness import (
    Dataset,
    Fold,
    cross_validate,
    fitted,
    folds_of,
    run_fold,
    shuffled_parts,
)


def sample_of(x, y, groups=None):
    groups = np.arange(len(y)) if groups is None else groups
    return Dataset(x, y, groups, tuple(map(str, range(x.shape[1]))), tuple(map(str, np.unique(y))))


def clusters(rows, columns, classes):
    y = np.arange(rows) % classes
    x = np.random.default_rng(0).normal(size=(rows, columns))
    x[:, :2] += 6 * y[:, None]
    return x, y


@pytest.mark.parametrize("name", METHODS)
def test_every_method_learns_three_classes_despite_gaps_and_useless_columns(name):
    x, y = clusters(240, 5, 3)
    x[::7, 2], x[:, 3], x[:, 4] = np.nan, 1, np.nan
    sample = sample_of(x, y)
    fold = run_fold(METHODS[name], sample, folds_of(sample, 4)[0])
    assert fold.probabilities.sum(axis=1) == pytest.approx(1)
    assert scores.auc(fold) > 0.95


@pytest.mark.parametrize("name", METHODS)
def test_every_method_takes_the_smallest_table_allowed(name):
    sample = sample_of(*clusters(20, 2, 2))
    assert run_fold(METHODS[name], sample, folds_of(sample, 2)[0]).probabilities.shape == (10, 2)


@settings(max_examples=25)
@given(st.lists(st.integers(1, 4), min_size=30, max_size=60), st.integers(2, 10))
def test_splits_test_each_row_once_and_never_part_a_group(sizes, folds):
    groups = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    sample = sample_of(np.zeros((len(groups), 1)), groups % 3, groups)
    splits = folds_of(sample, folds)
    for parts in ([split.test for split in splits], shuffled_parts(sample, 0.15, 0.15), *splits):
        assert sorted(np.concatenate(parts)) == list(range(len(groups)))
        assert sum(len(set(groups[part])) for part in parts) == len(sizes)
        assert all(set(sample.y[part]) == {0, 1, 2} for part in parts)


def test_selection_among_noise_finds_nothing():
    sample = sample_of(np.random.default_rng(0).normal(size=(100, 30)), np.arange(100) % 2)
    results, _ = cross_validate({"backward": METHODS["backward"]}, sample, folds_of(sample, 5), parallel=False)
    assert scores.mean_auc(results["backward"]) < 0.62


def test_held_out_rows_do_not_shape_the_model():
    x, y = clusters(60, 3, 2)
    x[::5, 0] = np.nan
    train, test = folds_of(sample_of(x, y), 3)[0]
    altered = x.copy()
    altered[test] += 1000
    clean, other = (fitted(METHODS["logistic"], sample_of(each, y), train) for each in (x, altered))
    assert np.array_equal(clean.predict_proba(x), other.predict_proba(x))


def test_a_cap_on_rows_keeps_a_rare_class():
    x, _ = clusters(5000, 2, 2)
    sample = sample_of(x, (np.arange(5000) < 20).astype(int))
    fold = run_fold(Method("", LogisticRegression(), max_rows=100), sample, folds_of(sample)[0])
    assert fold.training_rows == 99 + 10


def test_one_failing_method_leaves_the_others_results():
    sample = sample_of(*clusters(40, 2, 2))
    methods = {"bad": Method("", LogisticRegression(C=-1)), "good": METHODS["logistic"]}
    results, failures = cross_validate(methods, sample, folds_of(sample), parallel=False)
    assert (list(results), list(failures)) == (["good"], ["bad"])


def test_too_few_cases_are_refused_by_name():
    with pytest.raises(GlyscreenError, match="'1' has 3 distinct rows"):
        folds_of(sample_of(np.zeros((50, 1)), (np.arange(50) < 3).astype(int)))


def test_repeats_cannot_shrink_an_interval_to_nothing():
    # Standard deviation 0.05, and a test set a ninth of the training set.
    assert scores.interval([0.75, 0.85] * 5000, folds=10) == pytest.approx((0.8, 0.7673, 0.8327), abs=1e-4)


def test_confusion_measures():
    truth, predictions = np.repeat([1, 1, 0, 0], [18, 7, 6, 44]), np.repeat([1, 0, 1, 0], [18, 7, 6, 44])
    confusion = scores.Confusion.of([Fold(truth, np.empty(0), predictions, 0, 0, 0)])
    assert confusion == (18, 7, 6, 44)
    # These counts give the accuracy, sensitivity, specificity and predictive values of the RFE paper's best network.
    expected = [0.8267, 0.72, 0.88, 6, 0.3182, 0.75, 0.8627, 0.7347, 0.8713, 0.796]
    assert list(confusion.measures().values()) == pytest.approx(expected, abs=1e-4)


def test_calibration_slope_sees_overconfidence():
    random = np.random.default_rng(0)
    log_odds = random.normal(size=20000)
    truth, doubled = (random.logistic(size=20000) < log_odds).astype(int), 1 / (1 + np.exp(-2 * log_odds))
    fold = Fold(truth, np.column_stack([1 - doubled, doubled]), truth, 0, 0, 0)
    assert scores.calibration_slope([fold]) == pytest.approx(0.5, abs=0.03)
