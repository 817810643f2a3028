"""Short ways to write the tables that the reader is tested on."""

import io
import json
import zipfile

import pandas as pd

from chunkviz import read_table


def read(text, **options):
    """Lines are parted by ' / ', to keep the cases short."""
    return read_table(text if isinstance(text, bytes) else text.replace(" / ", "\n").encode(), **options)


def column(name, cells, **options):
    frame = pd.DataFrame({name: cells.split("|"), "y": [at * 7 % 5 + 0.5 for at, _ in enumerate(cells.split("|"))]})
    return read(frame.to_csv(index=False).encode(), **options)


def zipped(files):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def skipped(table):
    return [row.line for row in table.reading.raw_rows if row.mark == "skipped" and row.why != "empty"]


SHOPS = "shop,staff,sales / Ash,12,130.5 / Bay,7,41.25 / Cove,31,977"


DOUBTFUL = {
    "lines": f"{SHOPS} / Total,50,1000",
    "header": "Elev,10,20,50 / Ann,1,2,3 / Bo,2,1,2 / Cy,3,1,1 / Di,1,3,2",
    "roles": "run,y / 1,1.5 / 2,3 / 3,2 / 1,7",
    "types": "n,y / " + " / ".join(f"{cell},1.5" for cell in ["1", "2", "x", "1", "2", "x", "1", "2"]),
    "century": "born,y / 13/01/61,1 / 14/01/05,2.5",
    "day_first": "day,y / 01/02/2024,1 / 03/04/2024,2.5",
    "merge_case": "gene,y / AA,1 / Aa,2.5 / AA,3 / Aa,4",
    "multiline": 'title,n / "Open,1 / Mid,2 / 12",3 / End,4',
    "orient": json.dumps({"a": {"p": 1, "q": 2, "r": 5}, "b": {"p": 3, "q": 4, "r": 9}}),
}
