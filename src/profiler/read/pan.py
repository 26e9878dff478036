"""Read PAN XML: one file for each author. Models get the documents' text, and nothing else that a file says."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import groupby, islice

import numpy as np
import pyarrow as pa
from lxml import etree

from profiler.corpus.corpus import Corpus
from profiler.corpus.languages import ISO_CODES
from profiler.corpus.posts import TEXT, posts_table
from profiler.errors import ProfilerError
from profiler.read import cdata
from profiler.read.sources import Source
from profiler.read.values import concatenated
from profiler.support.arrays import Array, offsets_of, take_spans

MOST_XML_BYTES = 16 * 2**20
UNKNOWN_LANGUAGE = "und"

# From 2020 on, these stand for mentions, links and hashtags. They become what the tokeniser takes for such.
_MASKS = {b"#USER#": b"@user", b"#URL#": b"https://url.invalid", b"#HASHTAG#": b"#hashtag"}
_MASK = re.compile(b"|".join(_MASKS))
_FORBIDDEN_REFERENCE = re.compile(
    rb"&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]|5[5-7]\d{3}|6553[45])|x0*(?:1?[\da-f]|d[89a-f][\da-f]{2}|fff[ef]));", re.I
)
_LABELLED_NAME = re.compile(r"(.+)_[a-z]{2}_(?:[\dx-]+s?)_(?:male|female|x+)", re.I)


class BadXml(Exception):
    """Why one XML file cannot be used."""


@dataclass(frozen=True)
class AuthorFile:
    """An author's file, with the id and the language that it is filed under."""

    source: Source
    author_id: str
    lang: str


def id_of(name: str) -> str:
    """The author's id in a file's stem or a truth row. In 2013 and 2014 the labels may follow it."""
    return found[1] if "_" in name and (found := _LABELLED_NAME.fullmatch(name)) else name


def _parsed(data: bytes, parser: etree.XMLParser) -> etree._Element:
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        if error.code != etree.ErrorTypes.ERR_INVALID_CHAR:
            raise
        return etree.fromstring(_FORBIDDEN_REFERENCE.sub(b" ", data), parser)  # PAN 2016 has some.


def _searchable(data: bytes) -> bytes:
    """XML in an encoding in which the masks can be found: UTF-16 becomes UTF-8, without its declaration."""
    encoding = json.detect_encoding(data)
    if encoding.startswith("utf-8"):
        return data
    return re.sub(r"^<\?xml[^>]*>", "", data.decode(encoding, "replace")).encode()


def _xml(source: Source) -> bytes:
    """A file's bytes, without masks. Raises `BadXml`."""
    try:
        data = source.read(MOST_XML_BYTES)
    except OSError as error:
        raise BadXml(error.strerror or str(error)) from None
    return _MASK.sub(lambda mask: _MASKS[mask[0]], _searchable(data))


def _author(data: bytes, parser: etree.XMLParser) -> etree._Element:
    if not data.strip():
        raise BadXml("the file is empty")
    try:
        root = _parsed(data, parser)
    except etree.XMLSyntaxError as error:
        raise BadXml(f"malformed XML ({error.msg})") from None
    dtd = root.getroottree().docinfo.internalDTD
    if dtd is not None and dtd.entities():
        raise BadXml("it declares XML entities, which are not expanded")
    if root.tag != "author":
        raise BadXml(f"its root element is <{root.tag}>, not <author>")
    return root


def parse_author(source: Source, parser: etree.XMLParser) -> etree._Element:
    """The `author` element of a file. Raises `BadXml`."""
    return _author(_xml(source), parser)


def xml_parser() -> etree.XMLParser:
    """A parser that loads and expands nothing. Each thread needs its own."""
    return etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, collect_ids=False)


def language_code(name: str) -> str | None:
    """The name in lower case, if it is an ISO 639-1 code."""
    return name.lower() if name.lower() in ISO_CODES else None


def language_folder(source: Source) -> str | None:
    """The language of the nearest folder, within the input, that is named after one."""
    return next(filter(None, map(language_code, reversed(source.parts[:-1]))), None)


def confirmed_language(lang: str | None, sources: Iterable[Source]) -> str | None:
    """The language in a folder's name, or None if its first XML files declare only others.

    A folder may be called `UK` or `gt` for other reasons. If one file agrees, the rest need not be opened twice.
    """
    if lang is None:
        return None
    parser = xml_parser()
    first = islice((source for source in sources if source.suffix == ".xml"), 5)
    declared = set()
    for source in first:
        declared.add(_declared_language(source, parser))
        if lang in declared:
            return lang
    return None if any(declared) else lang


def author_files(sources: Sequence[Source], folder_language: str | None) -> list[AuthorFile]:
    """The XML files among `sources`. One outside a language folder is taken at its word, or else follows the others."""
    sources = [source for source in sources if source.suffix == ".xml"]
    parser, langs = xml_parser(), list[str | None]()
    for _, group in groupby(sources, lambda source: source.parts[:-1]):
        folder = list(group)
        named = confirmed_language(language_folder(folder[0]), folder)
        named = named or (folder_language if _declared_language(folder[0], parser) == folder_language else None)
        langs += [named or _declared_language(source, parser) for source in folder]
    usual = Counter(filter(None, langs)).most_common(1)[0][0] if any(langs) else folder_language or UNKNOWN_LANGUAGE
    files: dict[tuple[str, str], AuthorFile] = {}
    for source, lang in zip(sources, langs, strict=True):
        file = AuthorFile(source, id_of(source.stem), lang or usual)
        first = files.setdefault((file.lang, file.author_id), file)
        if first is not file:
            raise ProfilerError(
                f"{first.source.name} and {source.name} are the same author. Give one data set at a time."
            )
    return [files[key] for key in sorted(files)]


def _declared_language(source: Source, parser: etree.XMLParser) -> str | None:
    try:
        return language_code(parse_author(source, parser).get("lang", "").strip())
    except BadXml:
        return None  # Reported when the file is read for its posts.


def _without_markup(text: str) -> str:
    if "<" not in text and "&" not in text:
        return text.strip()
    page = etree.HTML(f"<div>{text}</div>")
    etree.strip_elements(page, "script", "style", with_tail=False)
    for element in page.iter("br", "p", "div", "li"):
        element.tail = f"\n{element.tail or ''}"
    return "".join(page.itertext()).strip()


def _texts(root: etree._Element) -> list[str]:
    posts = list(root.iter("document"))
    conversations = [] if posts else list(root.iter("conversation"))  # What 2013 calls them.
    texts = ["".join(post.itertext()) if len(post) else post.text for post in posts or conversations]
    if conversations or "type" in root.attrib:  # Only the files up to 2016 have a type, and their posts are HTML.
        texts = [text and _without_markup(text) for text in texts]
    if not any(texts):
        raise BadXml("it has no documents with text")
    return list(filter(None, texts))


def _posts(files: Sequence[bytes]) -> tuple[pa.Array, Array, list[str | None], dict[int, BadXml]]:
    """The texts in XML files, each file's number of them and its genre, and the faults of bad files by their number."""
    parser, sections = xml_parser(), cdata.lifted(files)

    @cache
    def plain_posts(frame: bytes) -> int | None:
        """How many posts a frame has, if each is one section as it stands."""
        with suppress(BadXml):
            texts = _texts(_author(cdata.restored(frame), parser))
            return len(texts) if set(texts) == {cdata.PLACEHOLDER} else None
        return None

    starts, sizes = sections.offsets[:-1].copy(), np.diff(sections.offsets)
    whole = [row for row, frame in enumerate(sections.frames) if plain_posts(frame) != sizes[row]]
    genres: list[str | None] = [None] * len(files)
    parsed, faults = list[str](), {}
    for row in whole:
        try:
            root = _author(files[row], parser)
            genres[row], found = root.get("type"), _texts(root)
        except BadXml as error:
            faults[row], found = error, []
        starts[row], sizes[row] = len(sections.texts) + len(parsed), len(found)
        parsed += found
    texts = sections.texts
    if whole:
        texts = pa.concat_arrays([texts, pa.array(parsed, TEXT)]).take(take_spans(starts, starts + sizes)[0])
    return texts, sizes, genres, faults


def read_authors(files: Sequence[AuthorFile]) -> Corpus:
    """A corpus with every one of these authors. One whose file is bad has no posts, and a `reason`."""
    contents, unopened = [b""] * len(files), {}
    for row, file in enumerate(files):
        try:
            contents[row] = _xml(file.source)
        except BadXml as error:
            unopened[row] = error
    texts, sizes, genres, faults = _posts(contents)
    reasons: list[str | None] = [None] * len(files)
    for row, fault in (faults | unopened).items():
        files[row].source.skip(0, str(fault))
        reasons[row] = f"unreadable: {fault}"
    ids, langs = pa.array([file.author_id for file in files], TEXT), pa.array([file.lang for file in files], TEXT)
    owners = np.repeat(np.arange(len(files)), sizes)
    numbers = pa.array(np.arange(1, sizes.max(initial=0) + 1)).cast(TEXT)
    places = numbers.take(np.arange(len(texts)) - offsets_of(sizes)[owners])
    columns = {"author_id": ids.take(owners), "lang": langs.take(owners), "text": texts}
    columns["post_id"] = concatenated(concatenated(langs, "/", ids, "/").take(owners), places)
    authors = pa.table(
        {"author_id": ids, "lang": langs, "reason": pa.array(reasons, TEXT), "genre": pa.array(genres, TEXT)}
    ).to_pandas(use_threads=False)
    return Corpus(posts_table(columns), authors, owners)
