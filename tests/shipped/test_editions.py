"""Each PAN edition on invented files in its real layout, and its scores worked out from the formulas."""

import random

import pytest
from lxml import etree

import invented
import profiler
from conftest import files_of

# For each: the place of a file, its root's extra attributes, a woman's and a man's truth, and a woman's output.
EDITIONS = {
    "pan14": (
        "{id}.xml",
        'type="review" age_group="65-XX"',
        ("FEMALE:::65-xx", "MALE:::18-24"),
        {"type": "reviews", "gender": "female", "age_group": "65-xx"},
    ),
    "pan15": (
        "{lang}/{id}.xml",
        "",
        ("F:::50-XX:::0.1:::0.2:::0.3:::0.4:::-0.1", "M:::18-24:::0.1:::0:::0:::0:::0.3"),
        {"type": "twitter", "gender": "female", "age_group": "50-xx", "extroverted": "0.1000"},
    ),
    "pan16": (
        "{id}.xml",
        'type="twitter"',
        ("FEMALE:::25-34", "MALE:::35-49"),
        {"type": "twitter", "gender": "female", "age_group": "25-34"},
    ),
    "pan17": (
        "{lang}/{id}.xml",
        "",
        ("female:::new zealand", "male:::canada"),
        {"gender": "female", "variety": "new zealand"},
    ),
    "pan18": ("{lang}/text/{id}.xml", "", ("female", "male"), {"gender_txt": "female", "gender_comb": "female"}),
    "pan20": ("{lang}/{id}.xml", "", ("1", "0"), {"type": "1"}),
    "pan21": ("{lang}/{id}.xml", 'class="1"', ("1", "0"), {"type": "1"}),
    "pan22": ("{id}.xml", "", ("I", "NI"), {"type": "I"}),
}
FLAT = ("pan14", "pan15", "pan16")


def edition(folder, name, seed, count):
    place, attributes, truths, _ = EDITIONS[name]
    for number in range(count):
        texts = invented.timeline("en", ["female", "male"][number % 2], random.Random(seed + number))
        path = folder / place.format(lang="en", id=f"a{number}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            invented.author_xml("EN", texts).replace("<author ", f"<author {attributes} "), encoding="utf-8"
        )
        with (folder / "en/en.txt" if name == "pan18" else path.with_name("truth.txt")).open("a") as truth:
            truth.write(f"a{number}:::{truths[number % 2]}\n")
    return folder


@pytest.mark.parametrize("name", EDITIONS)
def test_train_run_validate_and_evaluate(cli, name, tmp_path, out):
    train, test = edition(tmp_path / "train", name, 0, 12), edition(tmp_path / "test", name, 100, 4)
    cli("train", "-i", train, "--task", name, "-o", tmp_path / "m")
    cli("run", "-i", test, "--model", tmp_path / "m", "-o", out)
    files = files_of(out)
    assert sorted(files) == [f"{'' if name in FLAT else 'en/'}a{number}.xml" for number in range(4)]
    first = dict(etree.fromstring(files[min(files)]).attrib)
    assert first == first | {"id": "a0", "lang": "en"} | EDITIONS[name][3] and len(first) == (
        10 if name == "pan15" else 2 + len(EDITIONS[name][3])
    )
    (out / ".tracking-results.yml").write_text("TIRA's own")
    assert f"valid run of {name}" in cli("validate", "-i", out, "--input", test).out
    cli("evaluate", "-i", out, "--truth", test, "-o", tmp_path / "scores")
    assert float((tmp_path / "scores/evaluation.prototext").read_text().split('"')[3]) > 0.95


def test_2013_has_conversations_labels_in_names_and_a_spare_column(cli, write, tmp_path, out):
    for split, count in (("train", 12), ("test", 4)):
        for number in range(count):
            age, gender = [("10s", "female"), ("30s", "male")][number % 2]
            xml = invented.author_xml("en", invented.timeline("en", gender, random.Random(count + number)))
            labels = f"{age}_{gender}" if split == "train" else "xxx_xxx"
            write(f"{split}/en/a{number}_en_{labels}.xml", xml.replace("document", "conversation"))
    cli("train", "-i", tmp_path / "train", "--task", "pan13", "-o", tmp_path / "m")
    cli("run", "-i", tmp_path / "test", "--model", tmp_path / "m", "-o", out)
    assert files_of(out)["a1.xml"].startswith(b'<author id="a1" lang="en" gender="male" age_group="30s"/>')
    cli("validate", "-i", out, "--input", tmp_path / "test")
    truth = write("truth.txt", "a0:::female:::10s\na1:::male:::20s:::predator\na2:::female:::10s\na9:::male:::30s\n")
    assert profiler.evaluate(out, truth).metrics["value"][:3].tolist() == [0.5, 0.75, 0.5]
    assert "no truth.txt" in cli.fails("train", "-i", tmp_path / "test", "--task", "pan13", "-o", tmp_path / "m")


def scored(write, name, truths, said):
    for lang, rows in truths.items():
        write(f"truth/{lang}/truth.txt", "\n".join(f"{lang}{i}:::{row}" for i, row in enumerate(rows)))
        for i, attributes in enumerate(said[lang]):
            place = write(
                f"run/{'' if name in FLAT else lang}/{lang}{i}.xml",
                f'<author id="{lang}{i}" lang="{lang}" {attributes}/>',
            )
    run = place.parent if name in FLAT else place.parent.parent
    return profiler.evaluate(run, run.with_name("truth"), task=name)


def test_2015_is_joint_accuracy_and_the_mean_of_five_rmses_and_has_no_italian_age(write):
    traits = 'extroverted="{}" stable="{}" agreeable="0" conscientious="0" open="0"'
    truths = {"en": ["F:::18-24:::0:::0:::0:::0:::0"] * 2, "it": ["M:::XX-XX:::0:::0:::0:::0:::0"] * 2}
    said = {
        "en": [
            'gender="female" age_group="18-24" ' + traits.format(0.3, 0.1),
            'gender="female" age_group="25-34" ' + traits.format(-0.4, 0.1),
        ],
        "it": ['gender="MALE" age_group="25-34" ' + traits.format(0, 0)] * 2,
    }
    scores, rmse = scored(write, "pan15", truths, said), ((0.25 / 2) ** 0.5 + 0.1) / 5
    assert (scores["en_ranking"], scores["it_ranking"]) == pytest.approx(((1 - rmse + 0.5) / 2, 1))
    assert (scores["ranking"], scores["age_group_accuracy"]) == pytest.approx(((scores["en_ranking"] + 1) / 2, 0.5))
    assert "nan" not in scores.to_prototext()


@pytest.mark.parametrize("name", ["pan14", "pan16"])
def test_2014_and_2016_rank_by_both_being_right(write, name):
    said = [f'gender="{gender}" age_group="{age}"' for gender in ("male", "female") for age in ("65-xx", "18-24")]
    scores = scored(write, name, {"en": ["MALE:::65-XX"] * 4}, {"en": said})
    assert scores.metrics["value"][:3].to_dict() == {
        "joint_accuracy": 0.25,
        "gender_accuracy": 0.5,
        "age_group_accuracy": 0.5,
    }


def test_2017_averages_languages_and_gives_the_published_average(write):
    truths = {"en": ["male:::canada"] * 2, "pt": ["female:::brazil"]}
    said = {
        "en": ['gender="male" variety="ireland"', 'gender="male" variety="canada"'],
        "pt": ['gender="male" variety="brazil"'],
    }
    scores, (gender, variety, joint) = scored(write, "pan17", truths, said), (0.5, 0.75, 0.25)
    assert scores["joint_accuracy"] == joint
    assert scores["published_average"] == pytest.approx((gender + variety + (gender + variety + joint) / 3) / 3)


def test_2018_scores_the_combined_gender(write):
    said = ['gender_txt="male"', 'gender_txt="female" gender_comb="male"']
    assert scored(write, "pan18", {"ar": ["male"] * 2}, {"ar": said})["accuracy"] == 0.5


@pytest.mark.parametrize(("name", "yes", "no"), [("pan20", "1", "0"), ("pan21", "1", "0"), ("pan22", "I", "NI")])
def test_later_editions_are_the_mean_of_the_languages_accuracies(write, name, yes, no):
    said = {"en": [f'type="{yes.lower()}"'] * 4, "es": [f'type="{no}"']}
    assert scored(write, name, {"en": [yes, no, no, no], "es": [no]}, said)["accuracy"] == (0.25 + 1) / 2


def test_markup_masks_and_labels_in_names_do_not_reach_a_model(write, tmp_path):
    html = '<![CDATA[Hi <a href="/x"><s>#</s><b>tag</b></a><br/>fish &amp; chips]]>'
    write(
        "in/7_en_18-24_female.xml",
        f'<author type="blog"><document>{html}</document><document/><document>a&#11;b&#10;c</document></author>',
    )
    write("in/8.xml", '<author lang="en" class="1"><document>RT #USER#: 1 &lt; 2 #HASHTAG# #URL#</document></author>')
    posts = profiler.read(tmp_path / "in").posts
    assert posts[["author_id", "text", "is_repost"]].to_numpy().tolist() == [
        ["7", "Hi #tag\nfish & chips", False],
        ["7", "a b\nc", False],
        ["8", "1 < 2 #hashtag https://url.invalid", True],
    ]


def test_a_flat_run_keeps_one_id_in_two_languages_and_drops_what_is_stale(cli, tmp_path, out):
    data = edition(tmp_path / "in", "pan15", 0, 6)
    cli("train", "-i", data, "--task", "pan15", "--system", "baseline", "-o", tmp_path / "m")
    cli("run", "-i", data, "--model", tmp_path / "m", "-o", out)
    (data / "en/a5.xml").unlink()
    (data / "it").mkdir()
    (data / "it/a0.xml").write_text(invented.author_xml("it", ["ciao"]))
    cli("run", "-i", data, "--model", tmp_path / "m", "-o", out)
    assert sorted(files_of(out)) == ["a0.it.xml", "a0.xml", "a1.xml", "a2.xml", "a3.xml", "a4.xml"]
    cli("validate", "-i", out, "--input", data)
    (out / "en").mkdir()
    (out / "a1.xml").rename(out / "en/a1.xml")
    (out / ".notes").touch()
    said = cli.fails("validate", "-i", out, "--input", data)
    assert "in a subfolder" in said and "Stray files" in said


def test_repeated_cross_validation_tests_each_author_each_time(tmp_path):
    data = edition(tmp_path, "pan20", 0, 10)
    (result,) = profiler.compare(data, task="pan20", system="ngram-svm", settings={"folds": 2, "repeats": 3})
    assert set(result.predictions["author_id"].value_counts()) == {3} and result.details["folds"] == 6
