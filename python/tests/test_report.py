"""report.html, rendered in headless Chromium."""

import re
import shutil

import numpy as np
import pandas
import pytest
from conftest import ROOT, run_spikesort
from playwright.sync_api import sync_playwright

COLOURED_PIXELS = """canvas => {
    const data = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    return data.filter((red, i) => i % 4 == 0 && data[i + 3] > 99 && Math.abs(red - data[i + 2]) > 60).length;
}"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_report(browser):
    """Returns a function that opens a report. A page error, a dialog or a subresource request fails the test."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    errors = []
    page.on("pageerror", errors.append)
    page.on("console", lambda message: message.type != "error" or errors.append(message.text))
    page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.is_navigation_request() or errors.append(request.url))

    def open_page(file, fragment=""):
        page.goto(file.as_uri() + fragment)
        assert errors == []
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_page
    page.close()
    assert errors == []


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    directory = tmp_path_factory.mktemp("report") / "demo"
    run_spikesort("demo", "--out", directory)
    return directory


def get_table_rows(page, table):
    return page.eval_on_selector_all(
        f"#{table} tbody tr:not([hidden])", "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )


def is_drawn(page, figure):
    return page.eval_on_selector(f"{figure} canvas", COLOURED_PIXELS) > 30


def test_unit_table_matches_csv_and_sorts_and_filters(open_report, demo):
    page, units = open_report(demo / "report.html"), pandas.read_csv(demo / "units.csv")
    rows = np.array(get_table_rows(page, "unit-table"))
    assert list(rows[:, 1]) == list(units.label)
    displayed = np.where(rows == "\u2013", "nan", rows)[:, 2:-2].astype(float)
    np.testing.assert_allclose(displayed, units.iloc[:, 2:-1], atol=0.0051)
    assert list(rows[:, -2]) == list(units.label_reason.fillna("\u2013"))
    for ascending in (True, False):
        page.get_by_role("button", name=re.compile("^SNR")).click()
        assert [int(row[0]) for row in get_table_rows(page, "unit-table")] == list(
            units.sort_values("snr", ascending=ascending).unit
        )
    page.select_option("#label", "mua")
    assert len(get_table_rows(page, "unit-table")) == (units.label == "mua").sum()


def test_draws_unit_plots_and_navigates_by_key_and_neighbour(open_report, demo):
    page = open_report(demo / "report.html")
    for unit in pandas.read_csv(demo / "units.csv").itertuples():
        assert page.inner_text("#unit-name") == f"Unit {unit.unit} {unit.label}"
        assert page.inner_text("#unit-summary").startswith(f"{unit.spikes:,} spikes")
        for figure in ("probe", "waveforms", "autocorrelogram", "amplitudes", "rate", "neighbours", "drift-map"):
            assert is_drawn(page, f"#{figure}"), figure
        page.keyboard.press("ArrowDown")
    link = page.locator("#neighbours button").first
    neighbour = link.inner_text().split(",")[0]
    link.click()
    assert page.inner_text("#unit-name").startswith(neighbour + " ")


def test_trace_plot_shows_explained_variance_and_zooms(open_report, demo):
    page = open_report(demo / "report.html")
    assert is_drawn(page, "#trace-plot")
    assert int(re.search(r"explains (\d+)%", page.inner_text("#trace-plot figcaption"))[1]) > 60
    plot = page.locator("#trace-plot .u-over")

    def capture_canvas():
        return page.eval_on_selector("#trace-plot canvas", "canvas => canvas.toDataURL()")

    unzoomed = capture_canvas()
    plot.drag_to(plot, source_position={"x": 100, "y": 50}, target_position={"x": 400, "y": 52})
    assert capture_canvas() != unzoomed
    plot.dblclick()
    assert capture_canvas() == unzoomed


def test_demo_scores_match_validate(open_report, demo):
    page = open_report(demo / "report.html")
    printed = run_spikesort("validate", demo, "--truth", next(demo.glob("*truth*"))).stdout.splitlines()
    rows = get_table_rows(page, "cell-table")
    assert [row[:6] for row in rows] == [line.split() for line in printed[1:7]]
    page.locator("#cell-table tbody tr").nth(3).click()
    assert page.inner_text("#unit-name").startswith(f"Unit {rows[3][1]} ")


def test_escapes_file_name_and_lists_excluded_spans(open_report, demo, tmp_path):
    name = "<img src=x onerror=alert(1)><!--<script>&amp;\"'µ.dat"
    recording = tmp_path / "<" / f"script>{name}"
    recording.parent.mkdir()
    recording.write_bytes((demo / "tetrode.dat").read_bytes()[: 8 * 200_000])
    run_spikesort("run", recording, "--rate", 20000, "--n-channels", 4, "--exclude", "2-3.5", "--out", tmp_path / "out")
    page = open_report(tmp_path / "out/report.html")
    assert page.inner_text("h1") == recording.name
    assert page.title().startswith(recording.name)
    assert str(recording) in page.inner_text("#input")
    assert page.locator("img").count() == 0
    assert [row[:2] for row in get_table_rows(page, "span-table")] == [["2.000", "1.500"]]
    assert is_drawn(page, "#waveforms")
    assert page.is_hidden("#validation")


def test_shows_trace_without_units(open_report, tmp_path):
    np.random.default_rng(1).normal(0, 20, (60_000, 8)).astype("<i2").tofile(tmp_path / "noise.dat")
    run_spikesort("run", tmp_path / "noise.dat", "--rate", 20000, "--n-channels", 8, "--group-size", 4, "--force")
    page = open_report(tmp_path / "noise.sorted/report.html")
    assert page.inner_text("#unit-table") == "No units were found."
    page.select_option("#trace-group", "1")
    assert "explains 0%" in page.inner_text("#trace-plot figcaption")


def test_renders_400_units_on_dense_probe(open_report):
    file = ROOT / "report/target/pages/units400.html"
    if not file.is_file():
        pytest.fail("run `mvn verify` first: it writes this page")
    page = open_report(file, "#unit-399")
    assert len(get_table_rows(page, "unit-table")) == 401
    assert page.inner_text("#unit-name") == "Unit 399 good"
    for figure in ("waveforms", "drift-map", "motion", "span-plot"):
        assert is_drawn(page, f"#{figure}"), figure
    assert "2 s masked" in page.inner_text("#left-out-summary")
    page.keyboard.press("ArrowDown")
    assert page.inner_text("#unit-summary").startswith("0 spikes")
    page.click("#probe .u-over")
    assert int(page.inner_text("#unit-name").split()[1]) == pytest.approx(200, abs=5)
