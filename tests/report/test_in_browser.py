import html

import pytest
from sklearn.metrics import confusion_matrix

from sapwood import TreeSearchCV
from sapwood.describe.conditions import branch_label
from sapwood.report import Provenance, build_report
from tests.browser import browser, page  # noqa: F401
from tests.plot.samples import example, iris_search, mixed_table

HOSTILE = "</script><b>"
SHOWN_AFTER_EACH_CLICK = """() => [...document.querySelectorAll("[data-cell]")].map((spot) => {
  spot.dispatchEvent(new MouseEvent("click"));
  return {
    cell: Number(spot.dataset.cell),
    nodes: [...document.querySelectorAll("#canvas .card")].map((card) => [
      Number(card.parentNode.dataset.up), card.dataset.if ?? null, Number(card.dataset.rows),
      [...card.querySelectorAll("text")].find((text) => text.getAttribute("y") === "18").textContent,
    ]),
    confusion: [...document.querySelectorAll("#confusion tbody td")].map((box) => Number(box.textContent)),
  };
})"""


@pytest.fixture
def show(page, tmp_path):  # noqa: F811
    def show(search, lang="en", provenance=None, on=page):
        path = tmp_path / "report.html"
        path.write_text(build_report(search, provenance or Provenance(), lang), "utf-8")
        on.goto(path.as_uri())
        return on

    return show


def nodes_of(model):
    tree = model.tree
    nodes = []
    for node in range(len(tree)):
        summary = model.summary(node)
        condition = branch_label(model, node, "en") if node else None
        title = summary.answer if tree.is_leaf[node] else model.columns[tree.splits[node].column].name
        nodes.append([tree.parent[node], condition, pytest.approx(summary.counts.sum()), title])
    return nodes


@pytest.mark.parametrize(
    "options",
    [
        {"max_splits": [1, 2, 3, 5, 8, 13, 30]},
        {"algorithm": "fitctree", "max_splits": [1, 4, 9], "cost": {"grade 0": 4}},
        {"algorithm": "id3", "max_splits": [1, 2, 6]},
        {"algorithm": "c45", "min_samples_leaf": [2, 8], "confidence": [0.05, 0.5]},
        {"criterion": "gini", "max_depth": [2, 4], "ccp_alpha": [0, 0.01, 0.2]},
    ],
)
def test_a_click_shows_the_tree_that_a_refit_gives_and_the_cells_own_matrix(show, options):
    search = TreeSearchCV(**options).fit(*mixed_table()).search_
    shown = show(search).evaluate(SHOWN_AFTER_EACH_CLICK)
    assert sorted(each["cell"] for each in shown) == list(range(len(search.scores)))
    for each in shown:
        answers = search.out_of_fold(each["cell"])
        assert each["nodes"] == nodes_of(search.refit(each["cell"]))
        assert each["confusion"] == confusion_matrix(answers["true"], answers["prediction"]).ravel().tolist()


@pytest.mark.parametrize(("lang", "caption"), [("en", "entropy, at most 6 splits"), ("zh", "entropy、最多分裂 7 次")])
def test_mouse_and_keyboard_pick_cells_with_no_request(show, lang, caption):
    report = show(iris_search(), lang)
    first = report.inner_text("#caption")
    report.evaluate("window.picked = []; document.addEventListener('sapwood:cell', (e) => picked.push(e.detail.cell))")
    report.click("[data-cell='65']")
    if lang == "zh":
        report.keyboard.press("ArrowRight")
    assert report.inner_text("#caption").startswith(caption)
    report.click("[data-test=back]")
    assert report.inner_text("#caption") == first
    visited = [65, 66] if lang == "zh" else [65]
    assert report.evaluate("picked") == [*visited, iris_search().chosen]
    assert report.requests == [report.url]


def test_a_framed_report_tells_its_parent(page):  # noqa: F811
    report = html.escape(build_report(iris_search(), Provenance(), "en"))
    page.set_content(f'<iframe sandbox="allow-scripts" width="1200" height="850" srcdoc="{report}"></iframe>')
    page.evaluate("addEventListener('message', (event) => { window.told = event.data; })")
    page.frame_locator("iframe").locator("[data-cell='7']").click()
    assert page.wait_for_function("window.told").json_value() == {"sapwoodCell": 7}


def test_a_node_shows_its_classes_and_working(show):
    report = show(TreeSearchCV(algorithm="id3", max_splits=9).fit(*example("lenses")).search_)
    report.locator(".card").first.click()
    assert report.locator("#shares tr").first.inner_text().split() == ["no", "lenses", "15", "62.5%"]
    assert "1.326" in report.inner_text("#working")
    assert report.locator("#working .winner td").all_inner_texts()[::2] == ["tearRate", "0.549"]
    report.keyboard.press("Escape")
    assert report.is_hidden("#node")


def test_the_tree_folds_zooms_and_pans(show):
    report = show(iris_search())
    cards = report.locator(".card:visible")
    root = report.locator(".card").first
    n_cards = cards.count()
    width = root.bounding_box()["width"]
    for expected in (1, n_cards):
        report.locator("[data-test=fold]").first.click()
        assert cards.count() == expected
    for _ in range(3):
        report.click("[data-test=zoom_in]")
    assert root.bounding_box()["width"] == pytest.approx(width * 1.3**3, rel=0.02)
    cards.nth(2).hover()
    before = root.bounding_box()["y"]
    frame = cards.nth(2).bounding_box()
    report.mouse.down()
    report.mouse.move(frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2 + 40, steps=3)
    report.mouse.up()
    assert root.bounding_box()["y"] == pytest.approx(before + 40, abs=2) and report.is_hidden("#node")
    report.click("[data-test=fit]")
    assert root.bounding_box()["width"] == pytest.approx(width, rel=0.02)


def test_markup_in_names_is_shown_as_text(show):
    table, y = mixed_table()
    table = table.with_columns(HOSTILE + table["kind"]).rename({"age": f'{HOSTILE}"', "size": "</template><b>"})
    search = TreeSearchCV(max_splits=[3, 9]).fit(table, (HOSTILE + y).alias(f"</title>{HOSTILE}")).search_
    report = show(search, provenance=Provenance(HOSTILE, HOSTILE))
    report.locator(".card").first.click()
    assert HOSTILE in report.inner_text("#working")
    report.click("[data-cell='5']")
    report.locator(".card").last.click()
    assert report.locator("b").count() == 0
    assert f'{HOSTILE}"' in report.text_content("#canvas")
    assert all(HOSTILE in report.inner_text(part) for part in ("h1", "#node", "#confusion", "#rules", "pre"))


def test_without_javascript_the_whole_result_is_there(show, browser):  # noqa: F811
    search = iris_search()
    with browser.new_context(java_script_enabled=False) as context:
        report = show(search, on=context.new_page())
        assert report.locator(".card:visible").count() == len(search.model.tree)
        assert report.locator("#confusion tbody td").all_inner_texts() == [
            f"{count:.0f}" for count in search.evaluation().confusion.flat
        ]
        assert report.locator("[data-test=rule]:visible").count() == search.model.tree.n_leaves
        assert report.locator("button:visible").count() == 0


def test_nothing_spills_off_a_phone_or_a_printed_page(show):
    report = show(TreeSearchCV(max_splits=[10, 30], select="best").fit(*mixed_table(400, 9)).search_)
    for media, width in (("screen", 390), ("print", 690)):
        report.emulate_media(media=media)
        report.set_viewport_size({"width": width, "height": 800})
        assert report.evaluate("document.documentElement.scrollWidth") <= width
    tree = report.locator("#canvas svg").bounding_box()
    assert tree["x"] >= 0 and tree["x"] + tree["width"] <= 690


def test_a_huge_tree_is_drawn_to_a_depth_and_says_so(show):
    search = TreeSearchCV(criterion="gini", max_splits=[2, None], cv=2).fit(*mixed_table(900)).search_
    report = show(search)
    n_leaves = search.refit(1).tree.n_leaves
    report.click("[data-cell='1']")
    assert f"The tree has {n_leaves} leaves and is drawn to depth" in report.inner_text("[data-test=depth]")
    words = report.locator("#canvas text").all_text_contents()
    hidden = sum(int(text.split()[1]) for text in words if text.endswith(" leaves"))
    assert hidden + sum("·" in text for text in words) == n_leaves
    report.click("[data-cell='0']")
    assert report.inner_text("[data-test=depth]") == ""
