"""Turn bytes into text."""

import io
from contextlib import suppress

_WESTERN = ["utf-8", "cp1252", "latin-1"]
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "gb18030", "big5hkscs", "shift_jis_2004", "cp949"]
_SURE = 0.1  # chardet's confidence. On Western posts, its wrong guesses have a fifth of this.


def decode(data: bytes) -> str:
    """Each line as UTF-8 or Windows-1252, whichever it is. Files that were joined have both."""
    with suppress(UnicodeDecodeError):
        return data.decode()  # The same answer, without the import.
    import ftfy

    # The space keeps a line that starts with the bytes of a UTF-16 mark from being taken for UTF-16.
    return "".join(ftfy.guess_bytes(b" " + line)[0][1:] for line in io.BytesIO(data))


def is_another_script(data: bytes) -> bool:
    """Whether bytes that are not UTF-8 are in an old encoding of a script other than Latin."""
    import chardet

    guess = chardet.detect(data, include_encodings=_WESTERN + _OTHER_SCRIPTS, compat_names=False)
    return guess["confidence"] >= _SURE and guess["encoding"] in _OTHER_SCRIPTS
