"""Arrow's parser takes over from the careful one only where they agree."""

import csv
import gzip
import io
import random

import pytest

import profiler
from profiler.read import delimited, sources
from profiler.read.delimited import Dialect, delimited_rows
from profiler.read.sources import Reading, Source

PIECES = ["7", "7", "heron", "é🙂", " ", ",", ",", "\t", '"', "\n", "\n7,", "\r\n", "\r", "\0", ""]
FAULTS = [b'"', b'""', b",", b"\t", b"\n", b"\r\n", b"\r", b"\n \n", b"\xe9", b'\n7,"open,7\n8,shut",8\n', b"\n\n"]


def written(rng, dialect, width):
    text, pieces = io.StringIO(), PIECES if dialect.quoted else ["7", "heron", "é🙂", '"', ",", ""]
    rows = [["".join(rng.choices(pieces, k=rng.randint(0, 3))) for _ in range(width)] for _ in range(40)]
    if dialect.quoted:
        csv.writer(text, delimiter=dialect.delimiter, lineterminator=rng.choice(["\n", "\r\n"])).writerows(rows)
    else:
        text.writelines(dialect.delimiter.join(row) + "\n" for row in rows)
    data = text.getvalue().encode()
    for _ in range(rng.choice([0, 1, 4])):
        place = rng.randrange(len(data))
        data = data[:place] + rng.choice(FAULTS) + data[place:]
    return b"header\n" + data[: rng.choice([None, -1, -3])]


def rows_and_skips(data, dialect, width):
    source = Source.of_bytes("posts", ".csv", data, Reading())
    rows = [row for block in delimited_rows(source, dialect, 1, width) for row in block.to_pylist()]
    return rows, source.reading.skips.records


@pytest.mark.parametrize("dialect", [Dialect(","), Dialect("\t"), Dialect("\t", quoted=False)])
def test_rows_lines_and_skips_do_not_depend_on_the_parser(dialect, monkeypatch):
    rng, parsed, parse = random.Random(0), [], delimited.regular_rows
    monkeypatch.setattr(sources, "is_another_script", lambda data: False)
    monkeypatch.setattr(delimited, "regular_rows", lambda *given: parsed.append(parse(*given)) or parsed[-1])
    for _ in range(150):
        width = rng.choice([1, 2, 3])
        data = written(rng, dialect, width)
        monkeypatch.setattr(sources, "TEXT_BLOCK_BYTES", len(data) + 1)  # The first block is read carefully.
        careful = rows_and_skips(data, dialect, width)
        monkeypatch.setattr(sources, "TEXT_BLOCK_BYTES", rng.randint(8, 120))
        assert rows_and_skips(data, dialect, width) == careful, data
    assert sum(each is not None for each in parsed) > len(parsed) / 3


def test_a_large_file_loses_only_its_bad_row_and_its_damaged_end(tmp_path, caplog):
    rng = random.Random(0)
    lines = [f'{number},ann,"Heron {rng.random()},\nagain"\n' for number in range(1, 60_001)]
    lines[30_000] = "30001,ann\n"
    (tmp_path / "posts.csv.gz").write_bytes(gzip.compress(("id,user,text\n" + "".join(lines)).encode(), 1)[:-5000])
    ids = profiler.read(tmp_path / "posts.csv.gz").posts["post_id"].astype(int).tolist()
    assert len(ids) > 59_000
    assert ids == [number for number in range(1, ids[-1] + 1) if number != 30_001]
    assert "line 60002" in caplog.text.replace(",", "")
    assert "damaged" in caplog.text
