import openpyxl
import pytest

from tests.app.serving import ENDLESS, HEADER, chinese_iris, serving, visits, write_workbook
from tests.browser import browser, page  # noqa: F401
from tests.cli.running import succeed

# ruff: noqa: F811

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=30_000)


def part(scope, name):
    return scope.locator(f'[data-test="{name}"]')


def drop(page, name, content):
    script = """([name, bytes]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([new Uint8Array(bytes)], name));
        return transfer;
    }"""
    page.wait_for_load_state()
    transfer = page.evaluate_handle(script, [name, list(content)])
    page.dispatch_event("main", "drop", {"dataTransfer": transfer})


def cells(path):
    return list(openpyxl.load_workbook(path).active.values)


def test_from_a_chinese_workbook_to_the_commands_predictions(app, page, tmp_path):
    other = [["甲", "乙"], *([number * 7 % 11, "是否"[number % 2]] for number in range(30))]
    book = write_workbook(tmp_path / "鸢尾花.xlsx", 草稿=other, 测量=chinese_iris())
    rows = [["007", 5.0, 3.4, 1.5, 0.2], ["=1+1", 6.8, 3.1, 5.8, 2.2], ["丙", 5.9, 2.8, None, 1.3]]
    new = write_workbook(tmp_path / "新花.xlsx", 新=[HEADER[:5], *rows])
    page.goto(app.link)
    part(page, "language").click()
    expect(page.locator("h1")).to_contain_text("决策树")
    drop(page, book.name, book.read_bytes())
    page.wait_for_url("**/tables/*")
    page.get_by_label("工作表").select_option("测量")
    expect(part(page, "classes")).to_contain_text("山鸢尾 50")
    page.get_by_label("“花萼宽”的用途").select_option(label="不使用")
    expect(page.locator("th.ignored")).to_have_text(["编号", "花萼宽"])
    page.reload()
    part(page, "train").click()

    report = page.frame_locator("#report")
    expect(report.locator("h1")).to_contain_text("品种")
    report.locator('[data-cell="34"]').click()
    part(page, "adopt").click()
    page.wait_for_url("**/runs/2")
    part(page, "tab-predict").click()
    page.wait_for_url("**/predict")
    for field in page.locator("#one-row input").all():
        field.fill("1")
    field.press("Enter")
    expect(part(page, "prediction")).to_have_text("山鸢尾")
    expect(part(page, "lit-tree").locator('rect[stroke="#e8590c"]')).to_have_count(2)

    part(page, "file").set_input_files(new)
    expect(part(page, "predictions")).to_be_visible()
    page.check("#proba")
    expect(page.locator("#predicted")).to_contain_text("probability_山鸢尾")
    with page.expect_download() as download:
        part(page, "predictions").click()
    assert download.value.suggested_filename == "新花-predictions.xlsx"
    download.value.save_as(tmp_path / "app.xlsx")
    options = ["--sheet", "测量", "--ignore", "花萼宽", "--select", "criterion=twoing,max_splits=5"]
    succeed("tune", book, *options, "--out", tmp_path / "command")
    succeed("predict", tmp_path / "command/model.json", new, "--proba", "--lang", "zh", "--out", tmp_path / "cli.xlsx")
    assert cells(tmp_path / "app.xlsx") == cells(tmp_path / "cli.xlsx")
    assert [row[5] for row in cells(tmp_path / "app.xlsx")[1:3]] == ["山鸢尾", "维吉尼亚鸢尾"]

    part(page, "tab-report").click()
    part(page, "language").click()
    expect(part(report, "conclusion")).to_contain_text("accuracy")
    part(page, "runs").click()
    expect(part(page, "run")).to_have_count(2)
    assert all(address.startswith((app.address, "data:")) for address in page.requests)


def test_a_tree_by_keyboard_alone(app, page):
    def press_on(name):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.dataset.test") == name:
                return page.keyboard.press("Enter")
        raise AssertionError(f"Tab never reaches {name}")

    page.goto(app.link)
    assert "token" not in page.url
    press_on("example-lenses")
    page.wait_for_url("**/tables/*")
    press_on("settings")
    for name in ("Tab", "ArrowRight", "ArrowRight", "ArrowRight"):
        page.keyboard.press(name)
    expect(page.locator("#size-coarse")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.locator(".siblings")).to_contain_text("C4.5")
    expect(part(page.frame_locator("#report"), "expected")).to_contain_text("%")


def test_progress_is_shown_and_cancel_stops_it(app, page):
    page.goto(app.link)
    part(page, "example-iris").click()
    part(page, "settings").click()
    page.fill("#repeats", ENDLESS["repeats"])
    part(page, "train").click()
    page.locator("#bar[value]").wait_for(timeout=90_000)
    page.reload()
    expect(part(page, "detail")).to_contain_text("of 150,000 trees")
    part(page, "cancel").click()
    expect(part(page, "ended")).to_have_text("This run was stopped")
    part(page, "change").click()
    expect(page.locator("#repeats")).to_have_value(ENDLESS["repeats"])
    page.goto(f"{app.address}/runs")
    page.once("dialog", lambda dialog: dialog.accept())
    part(page, "delete-run").click()
    expect(page.locator("h1")).to_have_text("No runs yet")


def test_a_bad_value_can_be_put_right_from_its_message(app, page):
    page.goto(app.link)
    drop(page, "visits.csv", visits().replace(b"\n9,", b"\n9,x"))
    expect(part(page, "problem")).to_contain_text("visits.csv, line 10: column 'age' holds 'x")
    value = part(page, "problem").inner_text().split("'")[3]
    page.get_by_role("link", name="--missing").click()
    page.keyboard.type(value)
    page.keyboard.press("Enter")
    expect(part(page, "problem")).to_have_count(0)
    expect(part(page, "preview")).to_contain_text("1 missing")


def test_a_file_over_the_limit_is_refused_before_it_is_sent(page, tmp_path):
    with serving(tmp_path / "runs", most_bytes=1024**2) as app:
        page.goto(app.link)
        part(page, "file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"1" * 1024**2})
        expect(part(page, "too-large")).to_contain_text("larger than 1 MB")
        assert not list(app.folder.iterdir())


def test_the_users_text_stays_text_on_every_page_of_a_phone(app, page):
    mark = "<i id=mark>'&amp;{{7*7}}"
    lines = [f'"{mark}\n1","{mark}2"', *(f"{mark}{n % 3},{mark}{n % 3 > 0}" for n in range(30))]
    content = "\n".join(lines).encode()

    def check():
        expect(page.locator("main")).to_contain_text(mark)
        assert page.locator("#mark").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 380

    page.set_viewport_size({"width": 380, "height": 700})
    page.goto(app.link)
    drop(page, f"{mark}.csv", content)
    part(page, "settings").click()
    check()
    part(page, "train").click()
    part(page, "tab-predict").click()
    page.wait_for_url("**/predict")
    page.locator("#one-row select").select_option(index=1)
    expect(part(page, "prediction")).to_have_text(f"{mark}False")
    drop(page, f"{mark}.csv", content)
    part(page, "predictions").wait_for()
    check()
    for address in ("/runs/1/downloads", "/runs", "/"):
        page.goto(app.address + address)
        check()
