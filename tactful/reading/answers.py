"""Whether a line with no name and no reply link answers the question before it."""

import re
from functools import cache

from tactful.reading.addressing.gist import gist
from tactful.reading.lexicon import merged
from tactful.reading.text import fold

_OPENING_CHARS = 80


def seems_to_answer(question: str, text: str) -> bool:
    """It takes up the question's words, gives a link, or opens as answers do."""
    said = gist(text)
    return bool(said.stems & gist(question).stems or said.quotes or _opening().match(fold(text[:_OPENING_CHARS])))


@cache
def _opening() -> re.Pattern[str]:
    return re.compile(rf"\W*(?:\d|(?:{'|'.join(map(re.escape, merged('answers', 'openings')))})\b)")
