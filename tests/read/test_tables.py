"""Tables as people really save them."""

import csv
import io
import json

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import profiler
from conftest import rows_of
from profiler import Input, ProfilerError

CLEAN = 'id,user,text,lang\n1,ann,"Café, “olé”",es\n2,bob,NA,en\n'


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-16"),
        "My tweets\nExported in March, by hand\n\n" + CLEAN,
        "Text\n\n" + CLEAN,
        "sep=;\nid;user;text;lang\n1;ann;Café, “olé”;es\n\n;;;\n2;bob;NA;en",
        "ID|User|Tweet Text|Language\n1|@ann|Café, “olé”|ES\n2|bob|NA|en-GB\n",
        CLEAN + CLEAN,
        CLEAN + "Total,,,\n",
        'id, user, text, lang\n1, ann, "Café, “olé”", es\n2, bob, NA, en\n',
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n1,", "\n1.0,").replace("\n2,", '\n="2",'),
    ],
)
def test_saved_another_way(write, content):
    pd.testing.assert_frame_equal(
        profiler.read(write("b.csv", content)).posts, profiler.read(write("a.csv", CLEAN)).posts
    )


def test_a_table_needs_only_text(write):
    corpus = profiler.read(write("a.csv", 'text\nwell, hello\n"two\nlines"\nwell, hello\n'))
    assert corpus.posts["text"].tolist() == ["well, hello", "two\nlines", "well, hello"]
    assert corpus.posts["post_id"].is_unique
    assert len(corpus.authors) == 3


def test_unquoted_tabs_keep_quotation_marks(write):
    assert profiler.read(write("a.tsv", 'user\ttext\na\t"Hi" she said\nb\t"open\nc\tlast\n')).posts[
        "text"
    ].tolist() == ['"Hi" she said', '"open', "last"]


def test_workbook_with_a_title_and_several_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the sample"])
    for number in (1, 2):
        sheet = book.create_sheet()
        for row in (["Wave", number], [], ["id", "text"], [number, 42], [1625423379841851395 + number, "rounded"]):
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    posts = profiler.read(tmp_path / "a.xlsx").posts
    assert posts["text"].tolist() == ["42", "rounded", "42", "rounded"]
    assert posts["post_id"].str[:5].tolist() == ["1", "post-", "2", "post-"]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_unknown_columns_are_listed_and_can_be_mapped(cli, write, tmp_path, name):
    path = write(name, "who,said\nann,hi\n" if name == "a.csv" else '{"who": "ann", "said": "hi"}\n')
    convert = "convert", "-i", path, "-o", tmp_path / "posts.jsonl"
    assert all(part in cli.fails(*convert) for part in ("who, said", "--column text="))
    assert "who, said" in cli.fails(*convert, "--column", "text=said", "--column", "handle=whom")
    assert "did you mean 'text'" in cli.fails(*convert, "--column", "txet=said")
    cli(*convert, "--column", "text=said", "--column", "handle=who")
    assert [(row["author_id"], row["text"]) for row in rows_of(tmp_path / "posts.jsonl")] == [("ann", "hi")]


def test_nested_json_is_mapped_by_path(write):
    path = write(
        "a.jsonl", '{"msg": {"says": "hi"}, "user": {"id": 7}}\n{"msg": {"says": "yo"}, "user": {"id": 8}, "late": 1}'
    )
    corpus = profiler.read(Input(path, columns={"text": "msg.says"}))
    assert corpus.posts[["author_id", "text"]].to_numpy().tolist() == [["7", "hi"], ["8", "yo"]]
    assert corpus.labels["late"].tolist()[1] == "1"


@pytest.mark.parametrize(
    "spelling",
    [
        "2023-02-14T21:15:00Z",
        "2023-02-15 06:15+09:00",
        "2023-02-14 21:15:00 UTC",
        "Tue Feb 14 22:15:00 +0100 2023",
        "14/02/2023 21:15",
        "2/14/23 9:15 PM",
        "14.02.2023, 21:15",
        "2023/02/14 21:15",
        "14 Feb 2023 21:15",
        "February 14, 2023 9:15pm",
        "Tue, 14 Feb 2023 21:15:00 GMT",
        "2023-02-14 23:15 GMT+2",
        "1676409300",
        "1676409300000",
        "44971.8854166667",
        "20230214211500",
    ],
)
def test_times_are_utc(spelling):
    posts = profiler.read(pd.DataFrame({"date": [spelling, ""], "text": "hi", "lang": "en"})).posts
    assert posts["created_at"].tolist() == [pd.Timestamp("2023-02-14 21:15", tz="UTC"), pd.NaT]


@pytest.mark.parametrize(
    "spelling",
    [
        "%B %d, %Y %I:%M:%S %p",
        "%d %b %Y, %H:%M:%S +0000",
        "%d.%m.%Y %H:%M:%S",
        "%I:%M:%S%p · %b %d, %Y",
        "%b %d, %Y %I:%M:%S\u202f%p",
    ],
)
def test_times_that_share_a_day_each_keep_their_clock(spelling):
    times = pd.Series(pd.date_range("2023-02-12 23:00:01", periods=90, freq="3001s", tz="UTC", unit="us"))
    table = pd.DataFrame({"text": "hi", "lang": "en", "id": times.index, "date": times.dt.strftime(spelling)})
    assert profiler.read(table).posts["created_at"].tolist() == times.tolist()


def test_date_and_time_in_two_columns(write):
    assert (
        str(profiler.read(write("a.csv", "date,time,text\n2023-02-14,21:15,hi\n")).posts["created_at"][0])
        == "2023-02-14 21:15:00+00:00"
    )


def test_ambiguous_dates_are_asked_about(cli, write, tmp_path):
    convert = "convert", "-o", tmp_path / "posts.jsonl", "-i"
    path = write("a.csv", "date,text\n01/02/2023,hi\n")
    assert "--date-order" in cli.fails(*convert, path)
    assert "2023-02-01 to" in cli(*convert, path, "--date-order", "dmy").out
    assert "2023-01-02 to" in cli(*convert, path, "--date-order", "mdy").out
    assert "mix day first" in cli.fails(*convert, write("b.csv", "date,text\n13/02/2023,a\n02/13/2023,b\n"))
    assert "zone 'IST'" in cli.fails(*convert, write("c.csv", "date,text\n2023-02-14 10:00:00 IST,a\n"))
    assert "such as 'soon'" in cli(*convert, write("d.csv", "date,text\nsoon,a\n")).err


@pytest.mark.parametrize(
    "ruined", ["1.19033E+18", "1,19033E+18", "1.1903344556677888e+18", "1190334455667780000", "1190334455667788800.0"]
)
def test_ruined_ids_are_reported_and_never_merged(cli, write, tmp_path, ruined):
    rows = "".join(f'"{ruined}";"{ruined}";"{ruined}";{text}\n' for text in ("one", "two"))
    said = cli("convert", "-i", write("a.csv", "id;user_id;retweet_id;text\n" + rows), "-o", tmp_path / "b.jsonl")
    first, second = rows_of(tmp_path / "b.jsonl")
    assert "rounded 2 ids in post_id" in said.err
    assert first["post_id"] != second["post_id"] and first["author_id"] != second["author_id"]
    assert first["is_repost"] and first["repost_of_id"] is None


def test_float_ids_are_recovered_from_links_and_handles():
    frame = pd.DataFrame(
        {
            "id": [1.6254233798418514e18],
            "url": "https://x.com/a/status/1625423379841851395",
            "text": "hi",
            "user_id": 12.0,
        }
    )
    assert profiler.read(frame).posts[["post_id", "author_id"]].to_numpy().tolist() == [["1625423379841851395", "12"]]


def test_different_posts_with_one_id_both_stay(write, tmp_path):
    write("waves/a.csv", "id,user,text\n1,ann,first\n")
    write("waves/b.csv", "id,user,text\n1,ANN,second\n1,ann,first\n")
    found = profiler.convert(tmp_path / "waves")
    assert found.posts[["post_id", "text"]].to_numpy().tolist() == [["1", "first"], ["1~2", "second"]]
    assert (found.duplicates, found.posts["author_id"].nunique()) == (1, 1)


def test_counts():
    frame = pd.DataFrame(
        {"followers": ["1,234", "1 234", "1.234", "12.0", "1.2K", "", "n/a"], "text": "hi", "lang": "en"}
    )
    assert profiler.read(frame).posts["followers"].dropna().tolist() == [1234, 1234, 1234, 12, 1200]


def test_languages_are_identified_where_the_code_says_nothing():
    texts = [
        "We walked along the canal this morning and counted the herons",
        "ok",
        "Esta mañana hemos paseado por el canal y había muchas garzas",
        "apa",
        "🐢",
    ]
    corpus = profiler.read(
        pd.DataFrame({"user": list("aabcd"), "text": texts, "lang": ["und", None, "qme", "in", "zxx"]})
    )
    assert corpus.posts["lang"].fillna("").tolist() == ["en", "en", "es", "id", ""]


def test_csv_is_safe_in_a_spreadsheet(tmp_path):
    texts = ["=1+1", " +cmd", "-2+3", "@you hi", "'=quoted", "plain"]
    frame = pd.DataFrame({"id": [str(1625423379841851395 + i) for i in range(6)], "text": texts, "=label": "007"})
    profiler.convert(frame, tmp_path / "a.csv")
    header, *rows = csv.reader(io.StringIO((tmp_path / "a.csv").read_text(encoding="utf-8-sig")))
    assert [row[header.index("text")] for row in rows] == ["'" + text for text in texts[:5]] + ["plain"]
    assert (header[-1], rows[0][0], rows[0][-1]) == ("'=label", "1625423379841851395", "007")
    back = profiler.read(tmp_path / "a.csv")
    assert (back.posts["text"].tolist(), back.labels["=label"][0]) == (texts, "007")


TEXTS = st.lists(
    st.text(
        st.characters(exclude_categories=["Cs"], exclude_characters="\0&" + "".join(map(chr, range(0x80, 0xA0)))),
        min_size=1,
    ).filter(lambda text: text.strip() and not text.startswith("RT @")),
    min_size=1,
    max_size=5,
)


@given(TEXTS, st.sampled_from([",", ";", "\t", "jsonl", "json"]))
def test_any_text_and_id_survive(tmp_path_factory, texts, form):
    rows = [{"id": str(1625423379841851395 + i), "text": text, "lang": "en"} for i, text in enumerate(texts)]
    path = tmp_path_factory.getbasetemp() / ("any.csv" if len(form) == 1 else "any.json")
    if len(form) == 1:
        pd.DataFrame(rows).to_csv(path, sep=form, index=False, lineterminator="\r\n", encoding="utf-8-sig")
    else:
        path.write_text(json.dumps(rows, indent=1) if form == "json" else "\n".join(map(json.dumps, rows)))
    posts = profiler.read(path).posts
    assert posts[["post_id", "text"]].to_numpy().tolist() == [[row["id"], row["text"]] for row in rows]


@given(
    st.binary(max_size=60),
    st.sampled_from(["id,text\n1,hi\n", '{"text": "hi"}\n', '[{"text": "hi"},', ""]),
    st.sampled_from(["csv", "json"]),
)
def test_garbage_is_read_or_refused_in_words(tmp_path_factory, noise, start, suffix):
    path = tmp_path_factory.getbasetemp() / f"noise.{suffix}"
    path.write_bytes(start.encode() + noise)
    try:
        assert len(profiler.read(path).posts) >= 1
    except ProfilerError as error:
        assert path.name in str(error)


def test_a_longer_text_column_counts_where_it_is_filled(write):
    posts = profiler.read(write("a.csv", "text,full_text,title\nshort,,x\ncut…,cut no more,x\n")).posts
    assert posts["text"].tolist() == ["short", "cut no more"]


def test_json_lines_survive_any_name_and_text(tmp_path):
    frame = pd.DataFrame({"text": ['a\u2028"b"\n\\', "é\x85"], 'odd "name"': ["x", None], "lang": "en"})
    profiler.convert(frame, tmp_path / "a.jsonl")
    assert [(row["text"], row['odd "name"']) for row in rows_of(tmp_path / "a.jsonl")] == [
        ('a\u2028"b"\n\\', "x"),
        ("é\x85", None),
    ]


def test_a_frame_of_raw_tweets():
    tweets = [{"id_str": str(i), "text": "hi", "lang": "en", "user": {"id": 1190334455667788801}} for i in (1, 2)]
    posts = profiler.read(
        pd.DataFrame([tweets[0], tweets[1] | {"retweeted_status": {"id": 1625475070444351493}}])
    ).posts
    assert posts["author_id"].tolist() == ["1190334455667788801"] * 2
    assert posts["repost_of_id"].dropna().tolist() == ["1625475070444351493"]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.json", '{"text": {"0": "hi", "1": "yo"}}'), ("a.csv", "1,bob,hello\n2,ann,text\n3,cy,yo\n")],
)
def test_what_only_looks_like_a_text_column_is_refused(write, name, content):
    with pytest.raises(ProfilerError):
        profiler.read(write(name, content))


def test_a_repost_is_known_in_a_lower_cased_corpus():
    posts = profiler.read(pd.DataFrame({"text": ["rt @a: one", " RT @a two", "art @a: three"], "lang": "en"})).posts
    assert posts[["text", "is_repost"]].to_numpy().tolist() == [["one", True], ["two", True], ["art @a: three", False]]


def test_a_foreign_post_by_an_english_author_keeps_its_language():
    english = "We walked along the canal this morning and counted the herons with the children"
    texts = [
        english,
        english + "!",
        english + "?",
        "Esta mañana hemos paseado por el canal y había muchas garzas en la orilla",
    ]
    assert profiler.read(pd.DataFrame({"user": "a", "text": texts})).posts["lang"].tolist() == ["en", "en", "en", "es"]


@pytest.mark.parametrize("start", ["hi,en\n" * 200_000, "más,es\n" * 9], ids=["plain", "accented"])
@pytest.mark.parametrize("end", [b"", b"cut \xf0\x9f,en\n"])
def test_utf8_survives_a_long_plain_start_and_a_cut_character(write, start, end):
    path = write("a.csv", f"text,lang\n{start}año 😀,es\n".encode() + end)
    assert "año 😀" in profiler.read(path).posts["text"].tolist()


@pytest.mark.parametrize(("text", "encoding"), [("привет, как дела", "cp1251"), ("今天天气很好我们去公园", "gbk")])
def test_another_scripts_old_encoding_is_refused(write, text, encoding):
    with pytest.raises(ProfilerError, match="Save it as UTF-8"):
        profiler.read(write("a.csv", f"text\n{text}\n".encode(encoding)))


def test_one_column_of_dates_settles_the_order_of_another(write):
    posts = profiler.read(write("a.csv", "user,date,user_created,text\na,14/02/2023,01/11/2019,hi\nTotal,,,\n")).posts
    assert posts["author_created_at"].tolist() == [pd.Timestamp("2019-11-01", tz="UTC")]


@pytest.mark.parametrize("space", [" ", "\v", "\xa0", "\u2003", "\u3000"])
def test_a_formula_after_any_space_stays_text(tmp_path, space):
    profiler.convert(pd.DataFrame({"text": [f"{space}=1+1"], "lang": "en"}), tmp_path / "posts.csv")
    assert f",'{space}=1+1," in (tmp_path / "posts.csv").read_text(encoding="utf-8")
    assert profiler.read(tmp_path / "posts.csv").posts["text"].tolist() == [f"{space}=1+1"]
