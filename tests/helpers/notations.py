"""Columns in each notation that the reader knows."""

from chunkviz import read_table

COLUMNS = {
    "grams": ["437 g", "815 g", "3.7 kg", "120 g"],
    "seconds": ["157 ms", "3.0 s", "317 ms", "2 min"],
    "millis": ["157 ms", "300 ms", "317 ms", "20 ms"],
    "percent": ["13%", "40%", "7.5%", "99%"],
    "traces": ["0.13%", "0.4%", "0.07%", "0.9%"],
    "shares": ["0.13", "0.4", "0.07", "0.99"],
    "money": ["$8m", "$300k", "$1.5m", "$950"],
    "millions": ["$8m", "$3m", "$1.5m", "$9m"],
    "german": ["6.570,50", "7.361", "12,25", "980"],
    "plain": ["12.5", "7", "310000", "44"],
    "days": ["25/03/2024", "01/02/2024", "13/01/2024", "04/05/2024"],
    "months": ["03/25/2024", "02/01/2024", "01/13/2024", "05/04/2024"],
    "iso": ["2024-03-25", "2024-02-01", "2024-01-13", "2024-05-04"],
    "codes": ["007", "012", "007", "012"],
    "genes": ["Aa", "AA", "Aa", "AA"],
    "woods": ["oak", "ash", "oak", "ash"],
}


def tsv(cells, name="x"):
    return (f"n\t{name}\n" + "".join(f"{at * 7 % 5}\t{cell}\n" for at, cell in enumerate(cells))).encode()


def table_of(kind):
    return read_table(tsv(COLUMNS[kind] * 3), roles={"x": "decision", "n": "decision"})
