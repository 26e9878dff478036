"""Other tools' layouts, and the damage that tools do."""

import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import profiler
from conftest import TESTS, rows_of
from profiler.read.inputs import Opened
from profiler.read.partitions import partitions
from profiler.read.spill import Spill

SAMPLES, LAYOUTS = TESTS / "data" / "formats", TESTS / "data" / "layouts"
HOSE, FIRST, SECOND = "The hose is green and it leaks", "1643887090594812663", "1643926886151164637"
# What each layout says beyond its texts, authors, times and repost flag.
FURTHER = {
    "information_operations.csv": {"quote_of_id": [FIRST], "repost_of_id": [SECOND]},
    "rtweet.RData": {"repost_of_id": [SECOND], "repost_count": [0, 2]},
    "rtweet.rds": {"repost_of_id": [SECOND]},
    "rtweet1.rds": {"followers": [12] * 3},
    "scraping_service.json": {"repost_of_id": [SECOND], "followers": [12] * 3},
    "scweet.csv": {"repost_count": [3] * 3},
    "telegram.json": {"post_id": ["41/2", "41/3", "41/4"]},
    "troll_tweets.csv": {},
    "twarc1.csv": {"quote_of_id": [FIRST], "repost_of_id": [SECOND]},
    "twitteR.csv": {"reply_to_id": [FIRST]},
    "web_exporter.csv": {"quote_of_id": [FIRST], "repost_of_id": [SECOND]},
    "web_exporter.json": {"quote_of_id": [FIRST], "repost_of_id": [SECOND]},
}


def texts_of(source):
    return profiler.read(source).posts["text"].tolist()


def json_lines(*records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize("name", FURTHER)
def test_layout(name):
    found = profiler.convert(LAYOUTS / name)
    posts = found.posts
    assert posts["text"].tolist() == ["Sanding, then more sanding", HOSE, HOSE] and not found.skipped
    assert posts["is_repost"].tolist() == [False, False, True]
    assert posts["created_at"].dt.strftime("%F %R").tolist() == [f"2023-04-20 {t}" for t in ("08:03", "10:41", "12:15")]
    assert pd.factorize(posts["author_id"])[0].tolist() == [0, 1, 0]
    if name != "telegram.json":
        assert posts["handle"].tolist() == ["zz_quillon", "zz_bramwen", "zz_quillon"]
        assert posts["post_id"][:2].tolist() == [FIRST, SECOND]
    assert {column: posts[column].dropna().tolist() for column in FURTHER[name]} == FURTHER[name]


def test_accounts_with_lists_of_posts(write):
    posts = profiler.convert(LAYOUTS / "twibot20.json").posts
    assert posts[["handle", "label"]].to_numpy().tolist() == [["zz_quillon", "0"]] * 2 + [["zz_bramwen", "1"]]
    users = [{"id": 7, "age": 30, "posts": [{"id": 1, "text": "a"}, {"id": 2, "text": "b"}]}]
    for content in (users, {"users": users}, users[0]):
        posts = profiler.convert(write("a.json", json.dumps(content))).posts
        assert posts[["post_id", "author_id", "age"]].to_numpy().tolist() == [["1", "7", "30"], ["2", "7", "30"]]


def test_a_raw_graphql_response(write):
    tweets = [row["data"] for row in rows_of(SAMPLES / "zeeschuimer.ndjson")]
    tweets[0]["quoted_status_result"] = {"result": tweets[3] | {"rest_id": "5"}}
    entries = [{"content": {"itemContent": {"tweet_results": {"result": {"tweet": tweet}}}}} for tweet in tweets]
    page = {"data": {"timeline": {"instructions": [{"entries": [*entries, {"content": {"cursorType": "Top"}}]}]}}}
    posts = profiler.read(write("a.json", json.dumps(page, indent=1))).posts
    pd.testing.assert_frame_equal(posts, profiler.read(SAMPLES / "zeeschuimer.ndjson").posts)
    assert posts["handle"].notna().all() and posts["followers"].notna().all()


@pytest.mark.parametrize("name", ["x_v2_edits.jsonl", "jetstream_update_delete.jsonl"])
def test_edits_and_deletes_hold_across_files_in_any_order_and_on_disk(write, tmp_path, name):
    def sorted_posts(table):
        return table.sort_values("post_id")[["post_id", "text"]].to_numpy().tolist()

    for number, row in enumerate(rows_of(SAMPLES / name)):
        write(f"in/{9 - number}.jsonl", json.dumps(row))
    (tmp_path / "disk").mkdir()
    on_disk = pd.concat(partitions(Opened(tmp_path / "in").tables_past(0), Spill(tmp_path / "disk")))
    expected = sorted_posts(profiler.read(SAMPLES / name).posts)
    assert sorted_posts(profiler.read(tmp_path / "in").posts) == sorted_posts(on_disk) == expected


def test_side_files_give_handles_and_no_rows(write, tmp_path):
    assert profiler.read(SAMPLES / "academictwitter.zip").posts["handle"].notna().all()
    write("export/outbox.json", (SAMPLES / "mastodon_outbox.json").read_bytes())
    write("export/likes.json", '{"orderedItems": ["https://a.example/1"]}')
    found = profiler.convert(tmp_path / "export")
    assert (len(found.posts), found.skipped) == (4, [])


def test_mastodon_warnings_counts_and_edits(cli, write, tmp_path):
    status = json.loads((SAMPLES / "mastodon_lists.json").read_bytes())[0] | {"spoiler_text": "Caves"}
    edited = status | {"content": "<p>Gone</p>", "edited_at": "2025-11-18T07:30:10.000Z"}
    said = cli("convert", "-i", write("a.jsonl", json_lines(edited, status)), "-o", tmp_path / "b.jsonl")
    [row] = rows_of(tmp_path / "b.jsonl")
    assert (row["text"], row["content_warning"], row["followers"], said.err) == ("Gone", "Caves", None, "")


def test_mongodb_wrappers_in_any_field(write):
    dates = ["2023-04-20T08:03:00Z", {"$numberLong": "1681977780000"}]
    fields = {"user_id": {"$numberLong": SECOND}, "followers": {"$numberInt": "12"}, "text": "hi"}
    rows = [{"_id": {"$oid": f"ab{i}"}, "date": {"$date": date}} | fields for i, date in enumerate(dates)]
    for source in (write("a.jsonl", json_lines(*rows)), pd.json_normalize(rows[:1])):
        posts = profiler.read(source).posts
        assert (posts["post_id"][0], set(posts["author_id"]), set(posts["followers"])) == ("ab0", {SECOND}, {12})
        assert set(posts["created_at"]) == {pd.Timestamp("2023-04-20 08:03Z")}


def test_sound_text_is_not_mended():
    texts = ["b'so'", "NÃO há", "JOSÉ…", "«Voilà»… ça va", "a <b> <ed> <U+> c", "x <c3><de>", "“Ñ”", "√2 ≈ 1,4", "é"]
    assert texts_of(pd.DataFrame({"text": texts, "lang": "en"})) == texts


@given(st.lists(st.text("aé ñ😀’\"'\\\n<", min_size=1), min_size=1, max_size=4))
def test_printed_bytes_are_mended(texts):
    assert texts_of(pd.DataFrame({"text": [repr(text.encode()) for text in texts], "lang": "en"})) == texts


@pytest.mark.parametrize(
    "damaged",
    [
        "don<e2><U+0080><U+0099>t <f0><U+009F><U+0098><U+0082>",
        "don<U+2019>t <U+D83D><U+DE02>",
        *("don’t 😂".encode().decode(encoding) for encoding in ("cp1252", "latin-1", "mac-roman")),
    ],
)
def test_other_damage_is_mended(damaged):
    assert texts_of(pd.DataFrame({"text": [damaged], "lang": "en"})) == ["don’t 😂"]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("id,text,lang\n1,one\rtwo,en\n2,last,en\n", ["one\rtwo", "last"]),
        ('id,text,lang\r\n1,one\rtwo,"en"\r\n2,"a\rb",en\r\n', ["one\rtwo", "a\rb"]),
        ('id,text,lang\n1,"Back soon,en\n2,plain,en\n3,short by 2",en\n', ['"Back soon', "plain", 'short by 2"']),
        ('id,text,lang\n1,"he said "no, thanks" twice",en\n', ['he said "no, thanks" twice']),
        ('"id";"lang";"text"\n"1";"en";"so "rustic"; or broken"\n', ['so "rustic"; or broken']),
        ('"id","text"\n"1","he said \\"no\\""\n', ['he said "no"']),
        ('id\ttext\n1\t"Whole"\n2\t"Half" of it\n3\tplain\n', ['"Whole"', '"Half" of it', "plain"]),
        ('id\ttext\n1\t"a ""quoted"" one"\n2\tplain\n', ['a "quoted" one', "plain"]),
        ('user,text\nann,"one, two\nthree, four"\n', ["one, two\nthree, four"]),
        (b"id,text\n1,caf\xe9 \x81\x93x\x94\n2,caf\xc3\xa9\n", ["café \x81“x”", "café"]),
    ],
)
def test_careless_tables(write, content, texts):
    assert texts_of(write("a.csv", content)) == texts


def test_a_table_without_a_header_is_read_by_numbers(write):
    posts = profiler.read(
        profiler.Input(write("a.csv", "ann,hi\nbob,yo\n"), columns={"handle": "1", "text": "2"})
    ).posts
    assert posts[["handle", "text"]].to_numpy().tolist() == [["ann", "hi"], ["bob", "yo"]]


def test_the_better_of_two_columns_is_taken():
    table = pd.DataFrame({"tweet_id": "1.64389E+18", "id": [FIRST], "username": "Ann B", "user": "ann_b", "text": "hi"})
    assert profiler.read(table).posts[["post_id", "handle"]].to_numpy().tolist() == [[FIRST, "ann_b"]]


def test_a_printed_user_may_hold_a_datetime():
    user = "{'username': 'ann', 'id': 7, 'created': datetime.datetime(2019, 6, 3, tzinfo=datetime.timezone.utc)}"
    posts = profiler.read(pd.DataFrame({"user": [user], "text": "hi"})).posts
    assert posts[["author_id", "handle"]].to_numpy().tolist() == [["7", "ann"]]


def test_guessed_and_unused_columns_are_named(cli, write, tmp_path, out):
    path = write("a.csv", "name,when_posted,was_a_retweet,text,lang\nann,2023-04-20,no,hi,en\n")
    said = cli("convert", "-i", path, "-o", tmp_path / "b.csv")
    assert "handle=name, text=text" in said.out
    for warnings in (said.err, cli("run", "-i", path, "-o", out, "--task", "bot-gender").err):
        assert all(part in warnings for part in ("'name' holds handle", "created_at=when_posted", "is_repost=was_a"))


def test_liwc_categories_of_several_words_stay_apart(write):
    names = "1\tSocial Words (Social)\n2\tSocial Media\n3\tCare (virtue)\n4\tCare (vice)\n"
    table = profiler.read_lexicon(write("a.dic", f"%\n{names}%\npal\t1\npost\t2\nkind\t3\ncruel\t4\n"))
    assert table.idxmax(axis=1).tolist() == ["Social Words", "Social Media", "Care (virtue)", "Care (vice)"]


def test_pan_masks_in_utf16(write):
    xml = '<?xml version="1.0" encoding="UTF-16"?><author lang="en"><document>#USER# é #HASHTAG#</document></author>'
    assert texts_of(write("en/a.xml", xml.encode("utf-16")).parent) == ["@user é #hashtag"]
