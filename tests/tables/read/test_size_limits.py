"""Files past the limits are refused by name, in a process whose memory is capped."""

import gzip
import os
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from tests.helpers.paths import ROOT

CAPPED = """
import os, resource, sys, traceback
from chunkviz import TableError, read_table
for line in sys.stdin:
    if os.fork() == 0:  # each file gets a fresh process, which need not import again
        resource.setrlimit(resource.RLIMIT_DATA, (2 * 2**30, 2 * 2**30))
        try:
            read_table(line.strip())
        except TableError as error:
            print(repr(str(error)), end="", flush=True)
        except BaseException:
            traceback.print_exc()
        os._exit(0)
    print(" and ended with status", os.wait()[1], flush=True)
"""


@pytest.fixture(scope="module")
def refusal():
    """Gives what is said of a file."""
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CAPPED], env=environment, **pipes) as reader:

        def refusal_(path):
            print(path, file=reader.stdin, flush=True)
            return reader.stdout.readline()

        yield refusal_


def huge_file(path):
    with path.open("wb") as file:
        file.truncate(201 * 2**20)


def far_corner(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, 1)
        sheet.write(1_000_000, 1_900, 1)


def one_text_everywhere(path):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet().write_column(0, 0, ["x" * 32_000] * 100_000)


def padded_zip(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", "")
        with archive.open("xl/worksheets/sheet1.xml", "w") as member:
            for _ in range(65):
                member.write(b" " * 2**24)


def padded_gzip(path):
    path.write_bytes(gzip.compress(b"1" * 2**24, 1) * 65)


def repeated_ods(path):
    cell = '<table:table-cell table:number-columns-repeated="1000" office:value-type="float" office:value="1"/>'
    with zipfile.ZipFile(path, "w") as archive:
        row = f'<table:table-row table:number-rows-repeated="1000000">{cell}</table:table-row>'
        archive.writestr("content.xml", f"<table:table>{row}</table:table>")


def parquet(column):
    return lambda path: pq.write_table(pa.table({"a": column()}), path, store_schema=False)


def text(make):
    return lambda path: path.write_text(make())


def many_categories():
    rows = (",".join([f"k{row % 60}"] * 20) for row in range(50_000))
    return "\n".join([",".join(f"c{at}" for at in range(20)), *rows, ""])


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
@pytest.mark.parametrize(
    ("write", "limit"),
    [
        (huge_file, "200 MB"),
        (text(lambda: "a\n" + "1\n" * 2_000_001), "2 million rows"),
        (text(lambda: "a\n" + '"1"\n' * 40_000_000), "2 million rows"),
        (text(lambda: ("1," * 2_500 + "1\n") * 3), "2,000 columns"),
        (text(lambda: ("1," * 99 + "1\n") * 900_000), "50 million cells"),
        (text(lambda: "a," * 1_999 + "a" + "\n" * 1_000_000), "50 million cells"),
        (text(many_categories), "50 million cells"),
        (text(lambda: "".join(f'{{"k{at}": 1}}\n' for at in range(3_000))), "2,000 columns"),
        (far_corner, "50 million cells"),
        (one_text_everywhere, "1 GB"),
        (padded_zip, "1 GB"),
        (padded_gzip, "1 GB"),
        (repeated_ods, "50 million cells"),
        (parquet(lambda: np.zeros(3_000_000, np.int8)), "2 million rows"),
        (parquet(lambda: pa.DictionaryArray.from_arrays(np.zeros(10**6, np.int32), ["x" * 10_000])), "1 GB"),
    ],
)
def test_refused_by_name(refusal, tmp_path, write, limit):
    path = tmp_path / "table"
    write(path)
    said = refusal(path)
    path.unlink()
    assert limit in said


WIDE = """
import re, sys
from chunkviz import read_table
def reserved():
    return int(re.search(r"VmPeak:\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1024
read_table(b"a,b\\n1.5,2\\n")
before = reserved()
print(*read_table(sys.argv[1]).frame.shape, reserved() - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the measure is Linux's")
def test_a_wide_file_reserves_little_address_space(tmp_path):
    """With the allocator that the server uses, it could take a whole block for each column: over 1 GB."""
    cells, names = np.random.default_rng(0).integers(0, 9, (4_000, 600)), ",".join(f"c{at}" for at in range(600))
    np.savetxt(path := tmp_path / "wide.csv", cells, "%d", ",", header=names, comments="")
    settings = {"ARROW_DEFAULT_MEMORY_POOL": "system", "MALLOC_ARENA_MAX": "1", "OMP_NUM_THREADS": "2"}
    environment = os.environ | settings | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run([sys.executable, "-c", WIDE, path], capture_output=True, text=True, env=environment)
    rows, columns, megabytes = map(int, done.stdout.split())
    assert (rows, columns) == cells.shape and megabytes < 500
