"""Retypes a clean example the way people type in a chat."""

from functools import cache
from random import Random

from training.corpora import written

_ENDINGS = ("", "", "", ".", "!", "!!", ")", "))", "...", " :)", " 🙂", " 👍")
_NO_COMMAS, _TYPO = 0.5, 0.15
_TYPO_WORD_CHARS = 5


def retyped(text: str, random: Random) -> str:
    """Perhaps without its commas, perhaps with a typo, and with some closing mark or none."""
    if random.random() < _NO_COMMAS:
        text = text.replace(",", "")
    words = text.split()
    place = random.randrange(len(words))
    if random.random() < _TYPO and len(words[place]) >= _TYPO_WORD_CHARS:
        words[place] = _misspelt(words[place], random)
    return " ".join(words) + random.choice(_ENDINGS)


def led_in(text: str, language: str, random: Random) -> str:
    """The text after a word that changes nothing, such as "well"."""
    return random.choice(_lead_ins(language)) + random.choice((", ", " ")) + text


@cache
def _lead_ins(language: str) -> list[str]:
    return [example.text for example in written("lead_ins") if example.language == language and not example.labels]


def _misspelt(word: str, random: Random) -> str:
    i = random.randrange(1, len(word) - 1)
    dropped, doubled, swapped = word[i + 1 :], word[i] + word[i:], word[i + 1] + word[i] + word[i + 2 :]
    return word[:i] + random.choice((dropped, doubled, swapped))
