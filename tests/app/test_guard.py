import os
import re
import stat

import httpx
import pytest

from sapwood.app.routes import PAGES
from tests.app.serving import problem, serving, visits


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("guard") / "runs", most_bytes=100_000) as served:
        served.table = served.upload("visits.csv", visits()).url.path
        served.train(served.table, size="coarse")
        yield served


def everything(folder):
    return {path: path.read_bytes() for path in folder.parent.rglob("*") if path.is_file()}


def stranger(app, **options):
    return httpx.Client(base_url=app.address, trust_env=False, **options)


def test_every_address_needs_the_token(app):
    app.get("/runs/1/downloads")
    parts = {"table": app.table.split("/")[-1], "run": 1, "name": "model.json", "format": "sql"}
    before = everything(app.folder)
    cookie = next(iter(app.client.cookies))
    with stranger(app) as client:
        for verb, path, _ in (*PAGES, ("GET", "/static/app.css", None), ("GET", "/nowhere", None)):
            for query, headers in (("", {}), ("?token=", {}), ("?token=错", {}), ("", {"Cookie": f"{cookie}=wrong"})):
                response = client.request(verb, path.format(**parts) + query, headers=headers)
                assert response.status_code == 403, path
                assert "set-cookie" not in response.headers
    assert everything(app.folder) == before


def test_the_link_is_on_loopback_and_leaves_a_strict_cookie(app):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[\w-]{43}", app.link)
    with stranger(app) as client:
        cookie = client.get(app.link).headers["set-cookie"]
        assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
        assert client.get("/runs/1/files/model.json").status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
    ids=str,
)
def test_another_host_or_origin_is_refused_even_with_the_cookie(app, headers):
    headers = headers | {"Cookie": "; ".join(f"{name}={value}" for name, value in app.client.cookies.items())}
    assert app.get("/runs/1/files/model.json", headers=headers).status_code == 403
    assert app.post("/runs/1/delete", headers=headers).status_code == 403
    assert app.get("/runs/1", headers={"Origin": app.address}).status_code == 200


def test_pages_admit_no_inline_script_and_are_not_cached(app):
    headers = app.get("/").headers
    assert "script-src 'self';" in headers["content-security-policy"]
    assert "frame-ancestors 'none'" in headers["content-security-policy"]
    assert headers["cache-control"] == "no-store"


def test_a_large_upload_is_refused_whether_or_not_it_declares_its_size(app):
    app.get("/runs/1/downloads")
    before = everything(app.folder)
    assert app.upload("large.csv", b"1,2\n" * 26_000).status_code == 413
    start = b'--b\r\nContent-Disposition: form-data; name="file"; filename="large.csv"\r\n\r\n'
    pieces = iter([start, b"1,2\n" * 26_000, b"\r\n--b--\r\n"])
    assert app.post("/", content=pieces, headers={"Content-Type": "multipart/form-data; boundary=b"}).status_code == 413
    assert everything(app.folder) == before


@pytest.mark.parametrize("name", ["../../outside.csv", "..\\..\\outside.csv", "/outside.csv", "C:\\x\\outside.csv"])
def test_a_files_name_chooses_no_path(app, name):
    assert "<h1>outside.csv</h1>" in app.upload(name, visits()).text
    assert not list(app.folder.parent.rglob("*outside*"))


@pytest.mark.parametrize(
    "address",
    [
        "/runs/1/files/..%2Frun-1%2Fmodel.json",
        "/runs/1/files/app",
        "/runs/1/predictions/run.json",
        "/runs/1/pictures/tree.exe",
        "/runs/1/pictures/model.png",
        "/runs/1/exports/os",
        "/runs/*",
        "/runs/%2E%2E",
        "/runs/2",
        "/tables/*",
        "/tables/%00",
        "/static/..%2Fserver.py",
    ],
)
def test_an_address_chooses_no_path(app, address):
    response = app.get(address)
    assert (response.status_code, problem(response)) == (
        404,
        "There is nothing at this address. It may have been deleted.",
    )


def test_only_the_built_in_examples_are_examples(app):
    assert app.post("/", data={"example": "../iris"}).status_code == 400


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permission bits")
def test_only_the_owner_may_read_what_is_kept(app):
    for path in (app.folder, *app.folder.iterdir(), *app.folder.glob("table-*/data")):
        assert not stat.S_IMODE(path.stat().st_mode) & 0o077, path


def test_the_link_that_starts_the_browser_works_once(app):
    with httpx.Client(trust_env=False) as owner, httpx.Client(trust_env=False) as onlooker:
        visits = (owner, owner, onlooker)
        assert [client.get(app.opening_link).status_code for client in visits] == [200, 200, 403]
