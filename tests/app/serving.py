"""The real server on a free loopback port, on a thread of the test's process, and a client that has opened its link."""

import html
import random
import re
import threading
from contextlib import contextmanager

import httpx
import openpyxl

from sapwood import read_table
from sapwood.app.server import Server

HEADER = ["编号", "花萼长", "花萼宽", "花瓣长", "花瓣宽", "品种"]
SPECIES = {"setosa": "山鸢尾", "versicolor": "变色鸢尾", "virginica": "维吉尼亚鸢尾"}
ENDLESS = {"repeats": "10000"}
"""Settings under which a search outlasts any test."""


class Served:
    def __init__(self, server, client, folder):
        self.link = server.link
        self.client = client
        self.folder = folder
        self.opening_link = server.opening_link
        self.address = server.link.partition("/?")[0]
        self.get = client.get
        self.post = client.post

    def upload(self, name, content):
        return self.post("/", files={"file": (name, content)})

    def example(self, name="iris"):
        return self.post("/", data={"example": name}).url.path

    def train(self, table, **form):
        """Return the run's address once it is over."""
        started = self.post(table, data=form)
        assert started.status_code == 200, problem(started)
        return self.finish(started.url.path)

    def finish(self, run):
        while not self.get(f"{run}/progress").json().get("over"):
            pass
        return run


@contextmanager
def serving(folder, lang="en", **options):
    server = Server(folder, 0, 1, lang, **options)
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        address = server.link.partition("/?")[0]
        with httpx.Client(base_url=address, follow_redirects=True, trust_env=False, timeout=120) as client:
            client.get(server.link).raise_for_status()
            yield Served(server, client, folder)
    finally:
        server.stop()
        thread.join()


def marked(response, name):
    """Return the text of the paragraph or heading with this `data-test`."""
    match = re.search(rf'<(p|h1|strong)\b[^>]*data-test="{name}"[^>]*>(.*?)</\1>', response.text, re.DOTALL)
    return match and html.unescape(re.sub("<[^>]+>", "", match[2]))


def problem(response):
    return marked(response, "problem")


def write_workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def chinese_iris():
    rows = read_table("example:iris").rows()
    return [HEADER, *([number, *row[:4], SPECIES[row[4]]] for number, row in enumerate(rows, 1))]


def visits(rows=80):
    """Return a small CSV with an identifier, a code, a category, a group and a class that depends on them."""
    chance = random.Random(0)
    lines = ["id,age,ward,smoker,clinic,outcome"]
    for number in range(1, rows + 1):
        age = chance.randint(20, 80)
        ward = chance.randint(1, 4)
        smoker = chance.choice(["yes", "no"])
        ill = (age > 55 and smoker == "yes") or ward == 3 or chance.random() < 0.1
        lines.append(f"{number},{age},{ward},{smoker},c{number % 8},{'ill' if ill else 'well'}")
    return "\n".join(lines).encode()
