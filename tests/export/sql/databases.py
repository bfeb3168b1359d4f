"""Runs a query for real on a table of the given rows. Each returns the result's column names and rows."""

import json
import math
import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

import polars as pl
import pytest


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def run_sqlite(query, rows, declared=""):
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f"CREATE TABLE data ({', '.join(f'{quoted(name)} {declared}' for name in rows.columns)})")
        plain = [[each.isoformat() if isinstance(each, datetime) else each for each in row] for row in rows.rows()]
        db.executemany(f"INSERT INTO data VALUES ({', '.join('?' * rows.width)})", plain)
        cursor = db.execute(query)
        return [column[0] for column in cursor.description], cursor.fetchall()


def run_duckdb(query, rows):
    with pytest.importorskip("duckdb").connect() as db:
        db.register("given", rows.to_arrow())
        db.execute("SET threads = 1; CREATE TABLE data AS SELECT * FROM given")
        cursor = db.execute(query)
        return [column[0] for column in cursor.description], cursor.fetchall()


_POSTGRES_TYPES = {pl.Float64: "float8", pl.Float32: "real", pl.Int64: "bigint", pl.Boolean: "bool", pl.String: "text"}


@contextmanager
def postgres_server():
    """Start a server of our own, on a socket in a private folder, and yield its `run` function."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None or os.name == "nt":
        pytest.skip("PostgreSQL is not installed")
    programs = Path(initdb).resolve().parent
    # PostgreSQL will not run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments, text=None):
            environment = {"PATH": os.environ["PATH"], "PGCLIENTENCODING": "UTF8"}
            options = {"user": user, "cwd": folder, "env": environment, "capture_output": True, "encoding": "utf-8"}
            done = subprocess.run([programs / program, *arguments], input=text, check=False, **options)
            assert done.returncode == 0, done.stderr
            return done.stdout

        def run(query, rows):
            script = f"{_postgres_table(rows)} SELECT row_to_json(q) FROM (\n{query.rstrip().rstrip(';')}\n) AS q;"
            psql = ("psql", "-h", folder, "-U", "tester", "-d", "postgres", "-XAtq", "-v", "ON_ERROR_STOP=1")
            found = [json.loads(line) for line in call(*psql, text=script).split("\n") if line]
            return list(found[0]), [tuple(row.values()) for row in found]

        call("initdb", "-D", "db", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        settings = f"-c listen_addresses='' -c unix_socket_directories='{folder}' -c fsync=off -c jit=off"
        call("pg_ctl", "-D", "db", "-l", "log", "-o", settings, "-w", "start")
        try:
            yield run
        finally:
            call("pg_ctl", "-D", "db", "-m", "immediate", "-w", "stop")


def _postgres_table(rows):
    def literal(value):
        if isinstance(value, float) and not math.isfinite(value):
            value = json.dumps(value)
        return "NULL" if value is None else "'" + str(value).replace("'", "''") + "'"

    columns = ", ".join(
        f"{quoted(name)} {_POSTGRES_TYPES.get(kind, 'timestamp')}" for name, kind in rows.schema.items()
    )
    values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows.rows())
    return f"CREATE TEMP TABLE data ({columns}); INSERT INTO data VALUES {values};"
