import numpy as np
import pytest
from hypothesis import given, strategies

from tactful.reading.text import FEATURE_SPACE, LINK, Text, hashed


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("ЕЩЁ раз", "еще раз"),
        ("cпacибo", "спасибо"),
        ("hеllо", "hello"),
        ("приииивееет", "привет"),
        ("goooood byeee", "good bye"),
        ("don’t", "don't"),
        ("спа\u200bсибо", "спасибо"),
        ("ＯＫ 1000", "ok 1000"),
    ],
)
def test_spellings_of_one_word_read_alike(typed, plain):
    assert Text(typed).plain == plain


def test_marks_emoji_and_links_are_tokens_but_not_words():
    text = Text("see https://example.org/?a=1 ))) 👍👍 wait.... 好？？")
    assert text.tokens == ["see", LINK, "))", "👍", "wait", "...", "好", "?"]
    assert text.words == ["see", "wait", "好"]


def test_forms_of_a_word_share_a_stem():
    assert Text("технологии running").stems == Text("технологиях runs").stems


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("where is the café", "en"),
        ("как поставить docker compose plugin", "ru"),
        ("what does привет mean", "en"),
        ("hola, como estas", "other"),
        ("ich habe eine Frage", "other"),
        ("дякую, як справи", "other"),
        ("明天见", "other"),
    ],
)
def test_language(text, language):
    assert Text(text).language == language


def test_sentences_end_at_marks_and_line_breaks():
    assert [part.raw for part in Text("It is 3.5 km. Far?\nno").sentences] == ["It is 3.5 km.", "Far?", "no"]


def test_hashes_are_the_same_in_every_process():
    assert hashed(["123456789"]).tolist() == [0xCBF43926 % FEATURE_SPACE]
    assert hashed([]).size == 0


@given(strategies.text(strategies.characters()))
def test_any_text_has_distinct_features_in_range(raw):
    features = Text(raw).features
    assert np.all(np.diff(features) > 0)
    assert 0 <= features[0] <= features[-1] < FEATURE_SPACE
