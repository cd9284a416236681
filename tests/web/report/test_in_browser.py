import csv
import shutil

import polars as pl
import pytest
from playwright.sync_api import sync_playwright

import lexbits as lb

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
MARKUP = "</script><img/src=x/onerror=document.title='ran'>"

pytestmark = [
    pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not installed"),
    pytest.mark.xdist_group("browser"),
]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    east = [f"green tea =1+1 {MARKUP} <!-- cup{n} " * 2 for n in range(15)]
    west = [f"black coffee of the pot{n} of the $style" for n in range(15)]
    table = pl.DataFrame({"text": east + west, "side": ["<b>east"] * 15 + ["west"] * 15})
    path = tmp_path_factory.mktemp("report") / "r.html"
    return lb.report(table, path, by="side", tokenizer="whitespace")


@pytest.fixture
def visit(browser):
    """Open a file. It must ask for nothing else, and raise no error."""
    context, trouble, opened = browser.new_context(offline=True), [], []

    def open_page(path):
        page = context.new_page()
        page.on("request", lambda request: trouble.append(request.url))
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: trouble.append(message.text))
        opened.append(path.as_uri())
        page.goto(opened[-1])
        return page

    yield open_page
    context.close()
    assert trouble == opened


@pytest.fixture
def page(visit, report):
    return visit(report)


def terms(page, section):
    return page.locator(f"#{section} tbody td:first-child").all_text_contents()


def test_a_row_shows_its_lines_and_a_sentence(page):
    page.locator("#collocations td", has_text="green tea").click()
    assert "“green tea” occurs 30 times" in page.inner_text("dialog")
    assert "20 of 30 lines" in page.inner_text("dialog")
    assert page.locator("dialog mark").all_text_contents() == ["green tea"] * 20
    assert MARKUP[:20] in page.inner_text("dialog")
    assert (page.locator("img, b").count(), page.title()) == (0, "Corpus: lexbits report")


@pytest.mark.parametrize(
    "part", ["#keywords circle", "#collocations circle", "#distances td", "#overview td"]
)
def test_points_and_other_rows_show_lines(page, part):
    page.locator(part).last.click()
    assert page.locator("dialog[open] mark").count() > 0


def test_sorting_searching_and_switching(page):
    section = page.locator("#collocations")
    section.get_by_role("button", name="count", exact=True).click()
    counts = [int(n) for n in section.locator("tbody td:nth-child(2)").all_text_contents()]
    assert counts == sorted(counts, reverse=True)
    assert counts[0] > counts[-1]
    section.get_by_label("Measure").select_option("llr")
    assert section.locator("[aria-sort=descending]").text_content() == "llr"
    section.get_by_label("Search").fill("BLACK")
    assert terms(page, "collocations") == ["black coffee"]
    assert section.locator("circle").count() == 1
    page.get_by_label("Group", exact=True).select_option("west")
    assert set(terms(page, "keywords")) == {"black", "coffee", "of", "the", "$style"}


def test_a_download_holds_no_formula(page):
    with page.expect_download() as download:
        page.locator("#keywords").get_by_text("Download CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        rows = {row["term"]: row for row in csv.DictReader(file)}
    assert (rows["'=1+1"]["count"], rows["tea"]["group"]) == ("30", "<b>east")


def test_the_keyboard(page):
    page.locator("#collocations th button").last.focus()
    for key in ("Tab", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    second = terms(page, "collocations")[1]
    assert page.text_content("dialog[open] h2") == second
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.firstChild.textContent") == second


def test_a_narrow_screen(page):
    page.set_viewport_size({"width": 340, "height": 640})
    page.locator("#keywords td").first.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.locator("dialog").evaluate("node => node.scrollWidth - node.clientWidth") == 0


def test_reports_with_little_in_them(visit, tmp_path):
    table = pl.DataFrame({"text": ["one", "two"], "g": ["a", "b"]})
    for name, by in (("a.html", None), ("b.html", "g")):
        assert "lexbits" in visit(lb.report(table, tmp_path / name, by=by)).inner_text("#methods")


def test_a_chart_as_a_page(visit, cli, tmp_path):
    (tmp_path / "a.txt").write_text(f"tea {MARKUP}")
    cli("frequencies", "a.txt", "--tokenizer", "whitespace", "--plot", "a.html")
    assert "</script><img" in visit(tmp_path / "a.html").locator("svg").text_content()
