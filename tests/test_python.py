"""The library beside pandas, polars, notebooks and scikit-learn."""

import doctest
import math
import pickle
from datetime import date, datetime, timedelta, timezone
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import estimator_checks_generator

import polyselect as ps

HOURS, DAYS = (
    np.array([1, 2, "NaT", 4], "timedelta64[h]"),
    np.array(["2024-01-01", "2024-01-02", "NaT", "2024-01-04"], "M8[D]"),
)


@pytest.mark.parametrize(
    "x",
    [
        HOURS,
        pd.Series(HOURS),
        pl.Series([timedelta(hours=1), timedelta(hours=2), None, timedelta(hours=4)]),
        [timedelta(minutes=60), np.timedelta64(2, "h"), pd.NaT, "4:00"],
    ],
)
def test_durations_mean_the_same_everywhere(x):
    curve = ps.fit(data := ps.Data(x, [1, 2, 7, 4]), 1)
    assert data.x.tolist() == [3600, 7200, 14400]
    for at in (np.timedelta64(180, "m"), timedelta(hours=3), pd.Timedelta("3h"), "3:00", 10800):
        assert [curve(at), *curve([at]), curve.predict(at).y, *curve.predict([at]).y] == pytest.approx([3] * 4)
    with pytest.raises(ps.InputError, match="not dates"):
        curve(date(2024, 1, 1))


@pytest.mark.parametrize(
    "x",
    [
        DAYS,
        np.ma.array(DAYS[[0, 1, 0, 3]], mask=[0, 0, 1, 0]),
        pd.Series(DAYS).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
        pl.Series([date(2024, 1, 1), date(2024, 1, 2), None, date(2024, 1, 4)]),
        [date(2024, 1, 1), datetime(2024, 1, 2), None, "2024-01-04"],
    ],
)
def test_dates_mean_the_same_everywhere(x):
    curve = ps.fit(data := ps.Data(x, [1, 2, 7, 4]), 1)
    assert (data.x.tolist(), data.labels.note) == ([19723, 19724, 19726], "Left out 1 with a missing value.")
    noon = datetime(2024, 1, 3, 14, tzinfo=timezone(timedelta(hours=2)))
    for at in (noon, pd.Timestamp(noon), np.datetime64("2024-01-03T12", "ns"), "2024-01-03 12:00"):
        assert [curve(at), *curve([at]), curve.predict(at).y] == pytest.approx([3.5] * 3)


@pytest.mark.parametrize("make", [pd.DataFrame, lambda columns: pd.DataFrame(columns).convert_dtypes(), pl.DataFrame])
def test_tables_in_memory(make):
    frame = make({"well": ["a", "b", "c", "d"], "dose": [1, 10, 100, 1000], "response": [2.5, None, 4.0, 5.5]})
    for data in (ps.load(frame), ps.load(frame, x="dose", y=3), ps.Data(frame["dose"], frame["response"])):
        assert (data.x.tolist(), data.labels[:2], data.samples.number_of(1)) == (
            [1, 100, 1000],
            ("dose", "response"),
            3,
        )
    assert ps.load(frame, log="x").x == pytest.approx(np.log([1, 100, 1000]))
    for function in (ps.select, ps.fit, ps.compare, ps.odds, ps.repeats, ps.report, ps.equation, ps.describe):
        with pytest.raises(ps.InputError, match=r"ps\.(load|fit)\("):
            function(frame)
    with pytest.raises(ps.InputError, match=r"ps\.Data"):
        ps.select([1, 2, 3], [4, 5, 6])


def results():
    cars, wave = ps.load("cars", log="y"), ps.generate(truth="sin(2*pi*x)", n=15)
    yield from (ps.fit(cars), ps.fit(cars, 5, ridge=0.1), ps.select(cars, "loo"), ps.compare(cars))
    yield from (ps.odds(ps.generate("0,0 1,1")), ps.repeats(wave, 3, 10), ps.learning_curve(wave, 1))
    yield ps.study("0,0 1,1", 0.1, 10, criterion="aic,loo", repeats=50)


def test_results_pickle_and_show_in_a_notebook():
    for result in results():
        again = pickle.loads(pickle.dumps(result))
        page = ElementTree.fromstring(again._repr_html_())
        assert ps.describe(result) == ps.describe(again)
        assert ps.describe(result) in page.find("pre").text
        assert (page.find("svg") is None) == (type(result).__name__ in ("Odds", "Study"))


class FirstFeature(ps.PolynomialRegressor):
    """The checks pass several features."""

    def fit(self, X, y, sample_weight=None):
        from sklearn.utils.validation import validate_data

        X, y = validate_data(self, X, y, y_numeric=True)
        self.inner_ = ps.PolynomialRegressor(**self.get_params()).fit(X[:, :1], y, sample_weight)
        return self

    def predict(self, X):
        from sklearn.utils.validation import check_is_fitted, validate_data

        check_is_fitted(self)
        X = validate_data(self, X, reset=False)
        return self.inner_.predict(X[:, :1])


def test_scikit_learns_checks():
    # The first needs every feature for a good score, and the second takes weights for counts of rows.
    not_for_one_feature = ("check_regressors_train", "check_sample_weight_equivalence", "check_array_api")
    for estimator, check in estimator_checks_generator(FirstFeature()):
        if not check.func.__name__.startswith(not_for_one_feature):
            check(estimator)
    cars = ps.load("cars")
    search = GridSearchCV(ps.PolynomialRegressor(), {"degree": [1]}).fit(cars.x[:, None], cars.y)
    assert search.predict([[10]]) == pytest.approx(np.polyval(np.polyfit(cars.x, cars.y, 1), 10))


@pytest.mark.parametrize("name", [*ps.__all__, "PolynomialRegressor"])
def test_each_public_name_has_an_example_that_runs(name):
    examples = doctest.DocTestParser().get_doctest(getattr(ps, name).__doc__, {"ps": ps}, name, None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (failed, tried > 0) == (0, True)


TABLE = {"x": [0, 1, 2, 3, 1, 2, 3, 4], "y": [-1, 2.1, 3.9, 6.2, 1.0, 1.4, 2.1, 2.4], "s": list("AAAABBBB")}


def test_a_group_with_a_weightless_row_fails_at_a_named_degree_too():
    fits = ps.fit_groups(TABLE, 1, x="x", y="y", by="s", weights="1/x")
    assert list(fits) == ["B"] and "need x above 0" in fits.failed["A"]


def test_a_report_goes_on_without_a_group_that_has_no_logarithm():
    assert "ln y needs values above 0" in ps.report(ps.load(TABLE, x="x", y="y", by="s", log="y"), degree=1)


def test_loaded_groups_are_not_taken_for_those_of_another_column():
    with pytest.raises(ps.InputError, match="groups are by s"):
        ps.fit_groups(ps.load(TABLE, x="x", y="y", by="s"), 1, by="other")


@pytest.mark.parametrize("criterion", ["f", "nope"])
def test_weights_need_a_criterion_that_has_them(criterion):
    with pytest.raises(ps.InputError):
        ps.compare(ps.load("cars")).weights(criterion)


def test_results_can_be_compared_and_hashed():
    cars, line = ps.load("cars"), ps.generate("0,0 1,1")
    assert len({ps.select(cars, "aic"), ps.select(cars, "aic"), ps.repeats(line, 2, 5), ps.repeats(line, 2, 5)}) == 4


def test_a_truth_must_take_an_array():
    with pytest.raises(ps.InputError, match="array"):
        ps.generate(truth=math.sin)


def test_mistakes_in_keywords_are_named_as_python_spells_them():
    with pytest.raises(ps.InputError, match="no statistic 'nonsense'"):
        ps.fit(ps.load("cars"), 1).why("nonsense")
    with pytest.raises(ps.InputError, match="'no'"):
        ps.study("0,0 1,1", estimate_noise="no")
    with pytest.raises(ps.InputError, match=r"--tolerance T \(in Python, [^(]*$"):
        ps.select(ps.load("cars"), "tolerance")


@pytest.mark.parametrize(("typed", "value"), [("0,3", 0.3), ("0,125", 0.125), ("12,5", 12.5), ("1,250", None)])
def test_a_decimal_comma_is_read_unless_it_could_mark_thousands(typed, value):
    if value is None:
        with pytest.raises(ps.InputError, match="noise must be a number"):
            ps.Data([1, 2], [1, 2], noise=typed)
    else:
        assert ps.Data([1, 2], [1, 2], noise=typed).noise == value
