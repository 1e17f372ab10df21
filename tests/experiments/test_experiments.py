"""The papers' experiments: their measurements, pictures and exported numbers."""

import csv

import numpy as np
import pytest
from matplotlib.image import imread

from langseam import SettingsError
from langseam.estimators import SDWE, SLWE, BinomialSDWE, WindowMLE
from langseam.experiments import EXPERIMENTS, reproduce
from langseam.experiments.csv_export import save_numbers
from langseam.experiments.drawing import draw, render_pixels
from langseam.experiments.outcome import Measurement, Outcome, Panel

# From an independent implementation, over 20 paths: lag error of the SDWE and its rival; run error of the
# SDWE, the rival and the matched SLWE.
REFERENCE = {
    "figure-03": (0.033, 0.089, 0.144, 0.125, 0.110),
    "figure-04": (0.046, 0.166, 0.134, 0.182, 0.105),
    "figure-05": (0.011, 0.023, 0.134, 0.073, 0.100),
    "figure-06": (0.014, 0.041, 0.117, 0.075, 0.087),
    "figure-07": (0.057, 0.293, 0.267, 0.318, 0.203),
    "figure-08": (0.115, 0.161, 0.231, 0.226, 0.188),
    "figure-09": (0.047, 0.093, 0.133, 0.116, 0.105),
    "figure-10": (0.075, 0.141, 0.134, 0.152, 0.112),
    "figure-11": (0.099, 0.118, 0.220, 0.179, 0.177),
    "figure-12": (0.083, 0.153, 0.238, 0.197, 0.186),
}


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reproduce, "PATHS", 10)
        return reproduce.reproduce(tmp_path_factory.mktemp("papers") / "new")


@pytest.fixture(scope="module")
def results(written):
    with written[-1].open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def values(results, experiment, column="value"):
    return np.array([float(row[column]) for row in results if row["experiment"] == experiment])


def test_reproduce_writes_every_picture_and_the_table(written):
    names = [f"figure-{number:02}.png" for number in range(3, 14)] + ["mixture.png", "results.csv"]
    assert [path.name for path in written] == names
    assert sorted(written[0].parent.iterdir()) == written
    assert all(imread(path).std() > 0.05 for path in written[:-1])


@pytest.mark.parametrize("name", REFERENCE)
def test_errors_agree_with_the_reference_within_sampling_error(results, name):
    columns = [0, 1, 3, 4, 5]
    measured, error = values(results, name)[columns], values(results, name, "standard_error")[columns]
    assert (np.abs(measured - REFERENCE[name]) < 3.5 * error * np.sqrt(1 + 10 / 20) + 0.0005).all()


@pytest.mark.parametrize("name", REFERENCE)
def test_a_matched_slwe_lags_as_much_and_errs_less(results, name):
    lag, rival_lag, matched_lag, run, _, matched_run = values(results, name)
    assert lag < rival_lag
    assert matched_lag == pytest.approx(lag, abs=0.002)
    assert matched_run < run


@pytest.mark.parametrize("name", ["figure-03", "figure-09", "figure-07", "figure-11"])
def test_a_run_is_what_the_public_estimators_give(name):
    experiment = EXPERIMENTS[name]
    alphabet = experiment.fixed["alphabet"]
    given = {parameter.name: parameter.default for parameter in experiment.parameters}
    random = np.random.default_rng(given["seed"])
    path = np.repeat(random.dirichlet(np.ones(alphabet), 8), 50, axis=0)
    choices, draws = random.random((3, 2, 400))[-1]
    stream = (choices[:, None] >= path.cumsum(axis=1)[:, :-1]).sum(axis=1)
    n = given["resolution"]
    sdwe = BinomialSDWE(n, draws=draws) if alphabet == 2 else SDWE(alphabet, n, draws=draws)
    rival = WindowMLE(alphabet, given["width"]) if "width" in given else SLWE(alphabet, given["retention"])
    for estimator, curve in zip((sdwe, rival), experiment.run(runs=3).panels[1].curves.values(), strict=True):
        rows = estimator.feed(stream)
        np.testing.assert_allclose(
            curve, rows[:, 1] if alphabet == 2 else np.linalg.norm(rows - path, axis=1)
        )


def test_only_the_top_bit_tells_english_from_arabic(results):
    english, arabic, spread = values(results, "figure-13").reshape(4, 3).T
    assert (np.abs(english - arabic)[:3] < 0.1).all()
    assert arabic[3] - english[3] > 0.8
    assert spread[0] > spread[1] > spread[2]
    assert EXPERIMENTS["figure-13"].run(runs=1).panels[0].shaded == {"Arabic": [(200, 336), (472, 592)]}


def test_the_mixture_recovers_lags_and_an_external_variable(results):
    np.testing.assert_allclose(values(results, "mixture-recovery"), [0.7, 0, 0.3, 0.4, 0, 0.6], atol=0.04)
    moments_quasi_bayes_kl = [0.69, 0.03, 0.29, 0.60, 0.14, 0.26, 0.69, 0.01, 0.30]
    np.testing.assert_allclose(values(results, "mixture-projections"), moments_quasi_bayes_kl, atol=0.025)


def test_forgetting_costs_little_before_a_switch_and_pays_after_it(results):
    (adaptive, none, fixed), after = values(results, "mixture-forgetting").reshape(3, 2).T
    assert none < adaptive < fixed < none + 0.05
    assert after[0] < after[2] < after[1] - 0.5


def test_the_mixture_stays_near_the_true_model_as_the_full_chain_outgrows_its_data():
    prediction, memory = EXPERIMENTS["mixture-orders"].run().panels
    ideal = prediction.reference["True model"]
    np.testing.assert_allclose(prediction.curves["Mixture"], ideal, atol=0.03)
    assert prediction.curves["Full chain"][-1] > ideal[-1] + 0.4
    assert memory.curves["Mixture"].tolist() == [(5 * 4 + 1) * order for order in range(1, 9)]
    assert memory.curves["Full chain"].tolist() == [4 ** (order + 1) + 1 for order in range(1, 9)]


@pytest.mark.parametrize("name", ["figure-03", "figure-11", "figure-13", *list(EXPERIMENTS)[-4:]])
def test_the_lowest_settings_give_finite_curves_with_labels_and_a_legend(name):
    experiment = EXPERIMENTS[name]
    panels = experiment.run(**{each.name: each.limits[0] for each in experiment.parameters}).panels
    assert all(np.isfinite(curve).all() for panel in panels for curve in panel.curves.values())
    figure = draw(experiment.title, panels)
    named = set()
    for axes, panel in zip(figure.axes, panels, strict=True):
        assert axes.get_xlabel() and axes.get_ylabel()
        if axes.get_legend():
            named = {text.get_text() for text in axes.get_legend().get_texts()}
        assert len(axes.lines) == len(panel.curves) + len(panel.reference or ())
        assert {line.get_label() for line in axes.lines} <= named


def test_drawing_over_a_figure_leaves_nothing_of_the_old_one():
    old = draw("Old", EXPERIMENTS["mixture-orders"].run(length=200).panels)
    render_pixels(old, 50)
    panels = EXPERIMENTS["figure-07"].run(runs=2).panels
    np.testing.assert_array_equal(
        render_pixels(draw("New", panels, (7, 5), old), 80), render_pixels(draw("New", panels, (7, 5)), 80)
    )


@pytest.mark.parametrize("changes", [{"runs": 0}, {"retention": 0.9}, {"period": 2.5}])
def test_a_wrong_parameter_is_refused(changes):
    with pytest.raises(SettingsError, match=next(iter(changes))):
        EXPERIMENTS["figure-03"].run(**changes)


def test_the_exported_numbers_hold_every_measurement_curve_and_reference(tmp_path):
    panel = Panel(
        "Plot", "x", "y", np.array([1, 2]), {"Estimate": np.array([0.25, 0.75])}, {"True": np.ones(2)}
    )
    save_numbers(Outcome([panel], [Measurement("SDWE", "error", 1 / 3)]), tmp_path / "numbers.csv")
    assert (tmp_path / "numbers.csv").read_text("utf-8-sig").splitlines() == [
        "quantity,subject,x,value",
        "error,SDWE,,0.3333333",
        "Plot,True,1,1",
        "Plot,True,2,1",
        "Plot,Estimate,1,0.25",
        "Plot,Estimate,2,0.75",
    ]
