import gzip
import json
import zipfile

import pytest

import profiler
from conftest import files_of

BAD_XML = {
    "malformed": "<author><documents><document>cut",
    "empty": "",
    "no documents": "<author><documents/></author>",
    "not <author>": "<html/>",
    "over the limit": "<author><document>" + "x " * 2**23 + "</document></author>",
    "entities": '<!DOCTYPE a [<!ENTITY e SYSTEM "truth.txt">]><author><document>&e;</document></author>',
    "XML": '<!DOCTYPE a [<!ENTITY e0 "ha">'
    + "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(12))
    + "]><author><document>&e12;</document></author>",
    "depth": "<author>" + "<a>" * 5000,
}


@pytest.mark.parametrize("cause", BAD_XML)
def test_a_bad_xml_file_costs_its_author_a_fallback(cli, pan, out, cause):
    (pan / "en" / "bad.xml").write_text(BAD_XML[cause])
    said = cli("run", "-i", pan, "-o", out).err
    assert "1 author got a fallback label" in said
    assert "bad.xml" in said and cause in said
    assert "9 predictions" in cli("validate", "-i", out, "--input", pan).out
    before = files_of(out)
    assert "bad.xml" in cli.fails("run", "-i", pan, "-o", out, "--strict")
    assert files_of(out) == before


def test_nothing_to_read(cli, write, tmp_path, out):
    (tmp_path / "bare").mkdir()
    assert "does not exist" in cli.fails("run", "-i", tmp_path / "absent", "-o", out)
    assert "no posts" in cli.fails("run", "-i", tmp_path / "bare", "-o", out)
    assert "malformed" in cli.fails("run", "-i", write("broken/en/a.xml", "<a").parents[1], "-o", out)
    assert "is empty" in cli.fails("run", "-i", write("a.csv", ""), "-o", out)
    assert "no posts" in cli.fails("run", "-i", write("b.csv", "text\n"), "-o", out)
    assert "'.pdf'" in cli.fails("run", "-i", write("a.pdf", "x"), "-o", out)
    assert "Unpack" in cli.fails("run", "-i", write("a.tar.gz", gzip.compress(b"x")), "-o", out)
    for name in ("a.zip", "a.xlsx", "a.parquet", "a.jsonl.gz", "a.csv.xz", "a.csv.zst", "a.csv.bz2"):
        assert name in cli.fails("run", "-i", write(name, "not what its name says"), "-o", out)
    assert not files_of(out)


@pytest.mark.parametrize(
    ("truth", "cause"),
    [
        ("other:::bot:::bot\n", "does not match"),
        ("en1x0:::bot\n", "line 1"),
        ("en1x0:::bot:::bot\n\nen1x1:::human:::femal\n", "line 3: gender is 'femal'"),
        ("en1x0:::bot:::bot\nen1x0:::human:::male\n", "listed again"),
        ("\n", "is empty"),
    ],
)
def test_truth_that_does_not_fit(cli, pan, tmp_path, truth, cause):
    (pan / "en" / "mine.txt").write_text(truth)
    assert cause in cli.fails("train", "-i", pan, "--truth", "mine.txt", "-o", tmp_path / "m")


def test_bad_records_are_located(write):
    good = '{"text": "hi", "lang": "en"}'
    lines = [good, '{"text": "cu', "[1]", '{"other": 1}', '{"text": ' + "[" * 100_000, "", good]
    found = profiler.convert(write("a.jsonl", "\n".join(lines)))
    assert (len(found.posts), [skip.line for skip in found.skipped]) == (2, [2, 3, 4, 5])
    found = profiler.convert(
        write("a.csv", 'id,text,lang\n1,"two\nlines",en\n2,"cut\n3,fine,en\n4,"a, b",en\n5,a,b,c\n6\n7,last,en')
    )
    assert (found.posts["post_id"].tolist(), [skip.line for skip in found.skipped]) == (["1", "3", "4", "7"], [4, 7, 8])
    found = profiler.convert(write("a.json", f"[\n{good},\n{good},\n" + good[:12]))
    assert (len(found.posts), [skip.line for skip in found.skipped]) == (2, [4])


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_a_download_that_broke_off_gives_what_it_has(cli, write, tmp_path, suffix):
    lines = [
        json.dumps({"id": i, "text": f"post {i}", "lang": "en"}) if suffix == "jsonl" else f"{i},post {i},en"
        for i in range(1, 30_000)
    ]
    packed = gzip.compress("\n".join(["id,text,lang"] * (suffix == "csv") + lines).encode())
    path = write(f"a.{suffix}.gz", packed[: len(packed) // 2])
    found = profiler.convert(path)
    assert 14_000 < len(found.posts) < 16_000
    assert any("damaged" in skip.cause for skip in found.skipped)
    assert "damaged" in cli.fails("convert", "-i", path, "-o", tmp_path / "b.csv", "--strict")


def test_limits(cli, write, tmp_path, out):
    assert "limit of 32 MB" in cli.fails("run", "-i", write("a.jsonl", '{"text": "' + "x" * 2**26), "-o", out)
    assert "limit of 32 MB" in cli.fails("run", "-i", write("a.csv", "text\n" + "x" * 2**26), "-o", out)
    bomb = b'{"text": "hi"}\n' + (b" " * 2**20 + b"\n") * 100
    assert "200 times" in cli.fails("run", "-i", write("a.jsonl.gz", gzip.compress(bomb)), "-o", out)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.jsonl", bomb)
    assert "200 times" in cli.fails("run", "-i", tmp_path / "a.zip", "-o", out)


def test_one_unreadable_file_does_not_cost_the_others(cli, write, tmp_path):
    write("dump/a.csv", "text,lang\nhi,en\n")
    write("dump/b.parquet", "broken")
    write("dump/c.csv", "x,y\n1,2\n")
    found = profiler.convert(tmp_path / "dump")
    assert (len(found.posts), [skip.file[-9:].split("/")[-1] for skip in found.skipped]) == (1, ["b.parquet", "c.csv"])


def test_output_never_replaces_input(cli, pan, write):
    before = files_of(pan)
    assert "overwrite the input" in cli.fails("run", "-i", pan, "-o", pan)
    assert "would overwrite" in cli.fails("run", "-i", pan / "en", "-o", pan)
    assert files_of(pan) == before
    path = write("a.csv", "text\nhi\n")
    assert "would overwrite" in cli.fails("convert", "-i", path, "-o", path)
    assert "is a file" in cli.fails("run", "-i", pan, "-o", path)
