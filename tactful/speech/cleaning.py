"""From what a model wrote to what a chat may see."""

import json
import re
from collections.abc import Iterator

import emoji

from tactful.controls import CONTROLS
from tactful.persona import Persona, Style
from tactful.speech.lines import LANGUAGES

MAX_DRAFT_CHARS = 32_000
LENGTH_SLACK = 2
"""Models overshoot a word count, and a cut costs more than a few extra words."""
CHARS_PER_WORD = 12
"""Bounds a reply in a script that has no spaces."""
_EMOJI_KEPT = {"none": 0, "rare": 1}


def _any_of(table: str, *keys: str) -> re.Pattern[str]:
    patterns = (pattern for words in LANGUAGES.values() for key in keys for pattern in words[table][key])
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.IGNORECASE)


_TAG = r"(?:think|thinking|thought|reasoning|reflection|analysis|scratchpad)"
# Some templates open the tag in the prompt, so only its end shows; a cut-off answer shows only its start.
_REASONING = re.compile(
    rf"\A.*(?:</{_TAG}>|\[/{_TAG}\]|<\|channel\|>final<\|message\|>)|(?:<{_TAG}>|\[{_TAG}\]|<\|channel\|>).*\Z",
    re.IGNORECASE | re.DOTALL,
)
_MARKS = re.compile(
    r"<\|\w+\|>|</?(?:s|answer|final|response|reply)>|\b(?:NO_REPLY|NO_RESPONSE|HEARTBEAT_OK)\b"
    r"|(?i:[\[<]+\s*(?:silen(?:ce|t)|no[ _-]?(?:reply|response)|ignore|skip|pass)\s*/?[\]>]+)"
    r"|\A\s*(?:IGNORE|SKIP|PASS|STOP|RESPOND|None|null)\W*\Z"
    rf"|{CONTROLS.pattern}"
)
_FENCE = re.compile(r"\A```(?:json)?\s*(\{.*\})\s*```\Z", re.DOTALL)
_BARE_JSON = re.compile(r'\A(?:```(?:json)?\s*)?\{\s*"')
_VERDICT_KEY = re.compile(
    r'"(?:action|decision|verdict|should_\w+|can_help|intent|winner|from|you|text|answer|reply|response|respond|message)"\s*:'
)
_MASS_MENTION = re.compile(r"(?<![\w.])@+(everyone|here|channel|all|room)\b|<!(everyone|here|channel)>|<@&\d+>", re.I)
_SENTENCE = re.compile(r".+?(?:[.!?…]+[\"»”)]*(?=\s|\Z)|[。！？]+|(?=\n)|\Z)", re.DOTALL)
_ENDED = re.compile(r"[.!?…。！？][\"»”)]*\Z")
_ASKS = re.compile(r"[?？؟][!?]*\Z")
_SILENCE = _any_of("never", "silence")
_FORBIDDEN = _any_of("never", "human_claims", "pleas")
_HOOK = _any_of("never", "hooks")
_OFFER_TO_STOP = _any_of("allowed", "offers_to_stop")


def clean(draft: str, persona: Persona, *, closing: bool = False, cut_off: bool = False) -> str:
    """The reply to post. Empty if nothing in the draft is fit to post."""
    text = _REASONING.sub("", draft[:MAX_DRAFT_CHARS]).strip()
    text = _MARKS.sub("", _unwrapped(text)).strip()
    text = _without_own_name(text, persona)
    if _SILENCE.fullmatch(text.strip(" *_()[].")):
        return ""
    sentences = _SENTENCE.findall(text)
    if cut_off and sentences and not _ENDED.search(sentences[-1]):
        sentences.pop()
    fit = (sentence for sentence in sentences if _is_fit(sentence, closing))
    text = _thinned("".join(_shortened(fit, persona.style)), persona.style)
    text = _MASS_MENTION.sub(lambda match: match[1] or match[2] or "", text).strip()
    return text if text.strip(" .…*_-\n") else ""


def _unwrapped(text: str) -> str:
    """A verdict or a transcript line in JSON yields its message, if it has one. JSON that was asked for stays."""
    if not (_BARE_JSON.match(text) and _VERDICT_KEY.search(text)):
        return text
    try:
        fields = json.loads(_FENCE.sub(r"\1", text))
    except ValueError:
        return ""
    declined = "from" in fields or any(value is False for value in fields.values())
    texts = (fields.get(key) for key in ("text", "reply", "response", "message", "answer"))
    return "" if declined else next((text for text in texts if isinstance(text, str)), "")


def _without_own_name(text: str, persona: Persona) -> str:
    names = "|".join(map(re.escape, sorted(persona.names | {"assistant"})))
    return re.sub(rf"\A(?:[*_\[@]*(?:{names})[*_\]]*\s*:[*_]*\s*)+", "", text, flags=re.IGNORECASE)


def _is_fit(sentence: str, closing: bool) -> bool:
    if _FORBIDDEN.search(sentence):
        return False
    open_question = _ASKS.search(sentence) and not _OFFER_TO_STOP.search(sentence)
    return not (closing and (open_question or _HOOK.search(sentence)))


def _shortened(sentences: Iterator[str], style: Style) -> Iterator[str]:
    words = style.max_words * LENGTH_SLACK
    chars = words * CHARS_PER_WORD
    for index, sentence in enumerate(sentences):
        if len(sentence.split()) > words or len(sentence) > chars:
            if index == 0:
                yield " ".join(sentence.split()[:words])[:chars] + "…"
            return
        words, chars = words - len(sentence.split()), chars - len(sentence)
        yield sentence


def _thinned(text: str, style: Style) -> str:
    if style.emoji not in _EMOJI_KEPT or text.isascii():
        return text
    for found in reversed(emoji.emoji_list(text)[_EMOJI_KEPT[style.emoji] :]):
        before, after = text[: found["match_start"]], text[found["match_end"] :]
        text = (before if after[:1].isalnum() else before.rstrip(" ")) + after
    return text
