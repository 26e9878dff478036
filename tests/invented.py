"""Invented corpora, made from a seed."""

import random
from xml.sax.saxutils import escape

import pandas as pd

WORDS = {
    "en": {
        "any": "the and was with today really think going just about after before little train coffee rain work again",
        "female": "lovely cake sister garden adorable yoga",
        "male": "mate match league pint engine guitar",
    },
    "es": {
        "any": "que para con hoy pero cuando mucho tengo vamos después antes poco tren café lluvia trabajo otra",
        "female": "amiga hermosa mamá flores cansada besos",
        "male": "hermano partido gol cerveza cansado moto",
    },
}
KINDS = [("bot", "bot"), ("human", "female"), ("bot", "bot"), ("human", "male")]


def timeline(lang, gender, rng, size=30):
    usual = WORDS[lang]["any"].split()
    if gender == "bot":
        lead = " ".join(rng.sample(usual, 4)).title()
        return [f"{lead}: {rng.randrange(999)} https://example.org/{rng.randrange(999)} #deal" for _ in range(size)]
    words = usual + WORDS[lang][gender].split()
    starts = ["", "", f"@friend{rng.randrange(9999)} ", f"RT @news{rng.randrange(9999)}: "]
    ends = ["", "!", "?", " 😂", " & so on"]
    return [
        rng.choice(starts) + " ".join(rng.choices(words, k=rng.randrange(3, 15))) + rng.choice(ends)
        for _ in range(size)
    ]


def authors(count=24, seed=0, size=30):
    rng = random.Random(seed)
    for lang in WORDS:
        for number in range(count):
            kind, gender = KINDS[number % 4]
            yield lang, f"{lang}{seed}x{number}", kind, gender, timeline(lang, gender, rng, size)


def author_xml(lang, texts):
    documents = "".join(f"<document>{escape(text)}</document>" for text in texts)
    return f'<author lang="{lang}"><documents>{documents}</documents></author>'


def write_pan(folder, count=24, seed=0):
    for lang, author, kind, gender, texts in authors(count, seed):
        (folder / lang).mkdir(parents=True, exist_ok=True)
        (folder / lang / f"{author}.xml").write_text(author_xml(lang, texts), encoding="utf-8")
        with (folder / lang / "truth.txt").open("a") as truth:
            truth.write(f"{author}:::{kind}:::{gender}\n")
    return folder


def stream(days=20):
    """Three writers with a steady reach each, and two fans who repost one writer apiece."""
    rows = []
    for day in range(days):
        for hour, (writer, reach, fan) in enumerate([("ann", 2, "fay"), ("bob", 20, "gus"), ("cy", 200, None)]):
            at, post = pd.Timestamp("2024-01-01", tz="UTC") + pd.Timedelta(days=day, hours=hour), f"{writer}{day}"
            text = "THE NEWS OF THE DAY" if writer == "cy" else "the news of the day"
            rows.append((post, writer, at, text, None, None, reach))
            if fan:
                rows.append((f"r{post}", fan, at + pd.Timedelta(minutes=5), text, post, writer, reach))
    columns = ["post_id", "author_id", "created_at", "text", "repost_of_id", "repost_of_author", "repost_count"]
    return pd.DataFrame(rows, columns=columns).assign(lang="en")


def labelled_posts(count=240, seed=0):
    """Posts with a label of their author's, and a label, a number and two flags of their own."""
    rng, rows = random.Random(seed), []
    for number in range(count):
        team, good, pets, food = ["Red", "Blue"][number % 2], rng.random() < 0.5, rng.random() < 0.4, rng.random() < 0.4
        words = [*rng.choices(WORDS["en"]["any"].split(), k=4), {"Red": "crimson", "Blue": "azure"}[team]]
        words += ["wonderful" if good else "dreadful"] + ["puppy"] * pets + ["pizza"] * food
        rng.shuffle(words)
        stars = round(2 + 2 * good + rng.random(), 2)
        rows.append(
            (
                f"p{number}",
                f"u{number % 40}",
                " ".join(words),
                "en",
                team,
                "up" if good else "down",
                stars,
                int(pets),
                int(food),
            )
        )
    columns = ["post_id", "author_id", "text", "lang", "team", "mood", "stars", "is_pets", "is_food"]
    return pd.DataFrame(rows, columns=columns)


def tagged_posts():
    """Ninety posts whose topic gives their trailing mood hashtag, and some that must not be taken for such."""
    rng, topics = random.Random(0), [("party", "Happy"), ("night shift", "tired"), ("spider", "scared")]
    texts = [f"{' '.join(rng.choices(WORDS['en']['any'].split(), k=3))} {topic} #{mood}" for topic, mood in topics * 30]
    return pd.DataFrame({"text": [*texts, "RT @a: party #sad", "#sad party", "party"], "lang": "en"})


def rated_posts():
    """Posts with the columns of EmoBank and of GoEmotions."""
    from profiler_affect import EMOTIONS

    table = labelled_posts(120)
    table = table.assign(
        valence=table["stars"].round(1) / 4 + 2 * (table["mood"] == "up"), activation=2 + table["is_pets"]
    )
    flags = dict.fromkeys(EMOTIONS, 0) | {"joy": table["mood"] == "up", "sadness": table["mood"] == "down"}
    return table[["text", "lang", "valence", "activation"]].assign(**flags)


def timelines(authors=24, seed=0, shifted=False):
    """A hundred posts in 2024's first hundred days, and a baby on day 50. After it, `shifted` authors are sadder."""
    rng, rows = random.Random(seed), []
    for author in range(authors):
        gender, spouse = [("female", "my husband"), ("male", "my wife")][author % 2]
        rows.append((f"u{author}", 50.0, "Our baby girl was born today"))
        for text in timeline("en", gender, rng, 99):
            day = rng.uniform(0, 100)
            mood = "sad" if rng.random() < (0.6 if shifted and day > 50 else 0.2) else "happy"
            rows.append((f"u{author}", day, text.replace(" the ", f" {spouse} ").replace(" and ", f" I feel {mood} ")))
            if rng.random() < 0.5:
                rows[-1] = (
                    f"u{author}",
                    day,
                    f"@pal{rng.randrange(999)} {rng.choice(['lol', 'oh', 'haha'])} {mood} {text}",
                )
    table = pd.DataFrame(rows, columns=["user", "created_at", "text"])
    return table.assign(
        created_at=(pd.Timestamp("2024-01-01") + pd.to_timedelta(table["created_at"], "D")).dt.floor("s"), lang="en"
    )


def network(days=12, seed=0):
    """Six writers, of whom the later are more popular, and 30 readers with habits: each has a favourite and a topic."""
    rng, rows = random.Random(seed), []
    topics = {"cats": "my kitten loves fun", "law": "security and order matter", "art": "create new ideas freely"}
    for number in range(days * 18):
        at = pd.Timestamp("2024-01-01", tz="UTC") + pd.Timedelta(minutes=80 * number)
        writer, topic = rng.randrange(6), rng.choice(list(topics))
        text = f"{topics[topic]} {' '.join(rng.choices(WORDS['en']['any'].split(), k=5))} {number} #{topic}"
        rows.append((f"p{number}", f"w{writer}", at, text, None, 10**writer))
        for reader in range(30):
            chance = (0.01 + 0.02 * writer + 0.3 * (reader % 6 == writer)) * (2.2 if topic == "cats" else 0.5)
            if rng.random() < chance:
                later = at + pd.Timedelta(minutes=rng.randrange(1, 300))
                rows.append((f"p{number}r{reader}", f"r{reader}", later, f"RT @w{writer}: {text}", f"p{number}", 5))
    columns = ["post_id", "handle", "created_at", "text", "repost_of_id", "followers"]
    return pd.DataFrame(rows, columns=columns).assign(lang="en")


def rewritten_after(posts, moment):
    """The same posts up to a moment. After it they have other words, authors and numbers, and some are gone."""
    later = posts["created_at"] > moment
    changed = posts[later].iloc[::2]
    changed = changed.assign(text="RT @w0: #law @r1 fun", handle=changed["handle"].to_numpy()[::-1], followers=7)
    return pd.concat([changed, posts[~later]], ignore_index=True)


def arguments():
    """Posts with the columns of ValueEval."""
    from profiler_values import CATEGORIES

    table = labelled_posts(120)
    flags = dict.fromkeys(CATEGORIES, 0) | {"Hedonism": table["is_food"], "Universalism: nature": table["is_pets"]}
    return table[["text", "lang"]].assign(**flags)


def tiny_encoder(folder, texts):
    """A BERT of one layer with random weights, and a tokeniser that knows the words of these texts."""
    import torch
    import transformers

    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        *sorted({word for text in texts for word in text.lower().split()}),
    ]
    transformers.BertTokenizer(vocab={word: i for i, word in enumerate(words)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.BertConfig(vocab_size=len(words), max_position_embeddings=64, initializer_range=0.2, **sizes)
    transformers.BertModel(config).save_pretrained(folder)
    return folder
