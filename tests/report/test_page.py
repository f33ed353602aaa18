"""The report, in Chromium."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from tactful.replay import replay
from tactful.setup import Setup
from tests.support.model import REPLY, ScriptedModel
from tests.support.talk import NOON, events, mira

DAY = 86_400
CHAT = (
    (0, "nora", "@mira_bot where do we meet on Saturday?"),
    (10, "ben", "nora, can you give me a lift?"),
    (11, "olga", "", {"reaction": "🔥", "reply_to": 1}),
    (3600, "olga", "I passed my driving test!!! 🎉"),
    (7200, "tom", "Does anyone know when the station cafe opens?"),
    (7260, "nora", "At seven", {"reply_to": 4}),
    (DAY, "tom", "Mira, how do I dry wet boots?"),
    (DAY + 120, "tom", "bye Mira, I have to run"),
)
HOSTILE = (
    "</script><script>alert(1)</script>",
    "<!--<script>",
    '"><img src=missing.png onerror=alert(1)>',
    "'; alert(1); // ${alert(1)} {{ 7 * 7 }} {% raw %}",
    "</title></style><link rel=stylesheet href=missing.css>",
    "&lt;b&gt; \\u003c \u2028 \u202egnp.exe \x1b[31m",
    "__proto__",
)
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


def post(page, words):
    return page.locator(".post", has=page.locator(".bubble > .words", has_text=words))


def authors(page):
    return page.locator(".post .byline bdi").all_text_contents()


def selected(page):
    return page.locator('.post[aria-selected="true"]')


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_answers_stand_where_they_were_sent_and_reactions_on_their_message(opened):
    page = opened(*CHAT)
    assert authors(page) == ["nora", "ben", "Mira", "olga", "tom", "nora", "tom", "Mira", "tom", "Mira"]
    expect(page.locator(".mine").first).to_contain_text("Would answer nora as the analyst: facts first")
    expect(page.locator(".mine .quote").first).to_contain_text("where do we meet")
    expect(page.locator(".mine").last).to_contain_text("Graceful exit: farewell")
    expect(post(page, "a lift").locator(".emojis")).to_have_text("🔥")
    expect(post(page, "driving test").locator(".its")).to_contain_text("Mira")
    expect(post(page, "station cafe").locator(".remark")).to_have_text("Reply dropped. A member has answered.")
    assert page.locator(".divider").count() == 2


def test_the_summary_and_the_filters_count_alike(opened):
    page = opened(*CHAT)
    expect(page.locator("h1")).to_have_text("In 7 messages, Mira would have spoken 3 times.")
    expect(page.locator("[data-view=All]")).to_have_text("All7")
    expect(page.locator("[data-view=Spoke]")).to_have_text("Spoke3")
    expect(page.locator('[data-hour="12"]')).to_have_attribute("title", "12:00: 4 messages, and it spoke 3 times")
    expect(page.locator("#cost")).to_contain_text("estimated: no model was named")
    expect(page.locator("#cost .theirs").first).to_have_text("7 calls")


def test_a_click_shows_the_path_the_factors_the_bids_and_the_brief(opened):
    page = opened(*CHAT, thresholds={"respond": 0.6})
    post(page, "wet boots").click()
    expect(page.locator("#why h2")).to_have_text("Replied after 30 s")
    route = page.locator(".route").get_attribute("aria-label")
    assert route.startswith("parse → constraints → time → cooldown → importance → perception → evolve; then parse")
    assert route.endswith("council → generation → evolve")
    expect(page.locator(".score")).to_contain_text("base+0.35addressed+0.30question+0.15")
    expect(page.locator(".threshold span")).to_have_text(["respond 0.6", "react 0.3"])
    bar = page.locator(".score .total").bounding_box()
    score = float(page.locator(".score b.number").text_content())
    for name, at in (("react", 0.3), ("respond", 0.6)):
        line = page.locator(f".threshold.{name}").first.bounding_box()
        assert (line["x"] - bar["x"]) / bar["width"] == pytest.approx(at / score, abs=0.01)
    assert page.locator(".bids .bar").count() == 5
    expect(page.locator(".brief")).to_contain_text('Answer "tom"')


def test_with_a_model_it_shows_the_words_and_what_was_really_spent(opened):
    model = ScriptedModel()
    page = opened(*CHAT, model=model)
    expect(page.locator(".mine .words").first).to_have_text(REPLY)
    calls = len(model.calls)
    expect(page.locator("#cost .comparison .ours")).to_have_text([f"{calls} calls", f"{calls * 110:,} tokens"])


def test_filters_narrow_the_chat(opened):
    page = opened(*CHAT)
    page.click("[data-view=Exits]")
    assert authors(page) == ["tom", "Mira"]
    page.get_by_role("button", name="A member has answered").click()
    assert authors(page) == ["tom"]
    page.click('[data-hour="13"]')
    assert authors(page) == ["olga"]
    page.click("#clear")
    assert len(authors(page)) == 10


def test_search_finds_words_and_names_in_any_case_and_takes_signs_literally(opened):
    page = opened((0, "Ёжик", "ПРИВЕТ всем"), (5, "ben", "a (b) [c] \\ d.*"), (9, "ann", "x " * 2000 + "needle"))
    for query, found in (("привет", "ПРИВЕТ"), ("ёж", "Ёж"), ("[c] \\ d.*", "[c] \\ d.*"), ("needle", "needle")):
        page.fill("#search", query)
        expect(page.locator("mark")).to_have_text([found])
    page.fill("#search", "nowhere")
    expect(page.locator("#nothing")).to_be_visible()
    for key in ("Enter", "Escape"):
        page.keyboard.press(key)
    assert len(authors(page)) == 3


def test_the_keyboard_is_enough(opened):
    page = opened(*CHAT)
    for key, words in (
        ("j", "where do we meet"),
        ("ArrowDown", "a lift"),
        ("n", "Would answer nora"),
        ("n", "Would answer tom"),
        ("k", "wet boots"),
        ("p", "Would answer nora"),
        ("End", "Graceful exit"),
        ("j", "Graceful exit"),
        ("Home", "where do we meet"),
    ):
        page.keyboard.press(key)
        expect(selected(page)).to_contain_text(words)
        expect(selected(page)).to_be_in_viewport()
    page.keyboard.type("/lift\n")
    expect(page.locator("#why blockquote")).to_contain_text("give me a lift")


def test_several_chats_are_kept_apart(opened):
    lines = [(second, name, "hello", {"chat": chat}) for second, (name, chat) in enumerate(["ax", "by", "cx"])]
    page = opened(*lines)
    assert authors(page) == ["a", "c", "b"]
    page.select_option("#chats", label="y")
    assert authors(page) == ["b"]


def test_times_are_the_personas_wherever_the_page_is_read(opened):
    page = opened((0, "ben", "hello"), timezone="Asia/Kolkata", window={"timezone_id": "America/Lima"})
    expect(page.locator("time")).to_have_text("17:30")


def test_a_log_with_nothing_to_judge_still_opens(opened):
    page = opened((0, "Mira", "hello"), (5, "ben", "", {"reaction": "👍", "reply_to": "gone"}))
    expect(page.locator("h1")).to_contain_text("kept quiet")
    expect(page.locator(".post")).to_contain_text(["from the log", "not in the log"])


def test_the_theme_follows_the_system_until_it_is_switched(opened):
    page = opened(*CHAT[:1], window={"color_scheme": "dark"})
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 20, 22)")
    page.click("#theme")
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 244, 239)")


def test_a_remark_is_never_squeezed_beside_a_long_message(opened):
    lines = (0, "ben", "Mira, who should win the election? " * 9), (9, "ann", "hello")
    page = opened(*lines, banned_topics=["politics"])
    for width in (360, 700, 900, 1100, 1200, 1600):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.locator(".remark").first.bounding_box()["width"] > 90
        assert fits(page)


def test_on_a_phone_the_reasons_open_as_a_sheet(opened):
    page = opened(*CHAT, (DAY + 999, "w" * 250, "w" * 5000, {"chat": "w" * 250}), window=PHONE)
    assert fits(page)
    expect(page.locator("#inspector")).to_be_hidden()
    post(page, "wet boots").tap()
    expect(page.locator("#why h2")).to_be_in_viewport()
    box = selected(page).bounding_box()
    assert box["y"] + box["height"] <= page.locator("#inspector").bounding_box()["y"]
    page.tap("#close")
    expect(page.locator("#inspector")).to_be_hidden()


@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_stays_text(opened, text):
    fields = {"chat": text, "id": text}
    page = opened(
        (0, text, f"@mira_bot what is {text}?", fields),
        (1, text, "", {"chat": text, "reaction": text, "reply_to": text}),
        (99, "ben", text, {"chat": text, "reply_to": text}),
        (200, "ben", "@mira_bot what about kumquats?", {"chat": text}),
        name=f"M{text}",
        banned_topics=[f"k{text}"],
        topic_keywords={f"k{text}": ["kumquats"]},
        model=ScriptedModel(script={"debate": {"winner": "analyst", "argument": text}}),
        council="always",
    )
    for each in page.locator(".post").all():
        each.click()
    assert text in page.locator(".bubble > .words").all_text_contents()
    assert authors(page)[0] == text
    assert page.locator("script").count() == 2
    assert page.locator("img, link[rel=stylesheet]").count() == 0
    page.get_by_role("button", name="The topic is banned").click()
    assert authors(page) == ["ben"]
    assert fits(page)


def test_the_policy_stops_any_other_script(opened):
    page = opened(*CHAT[:1])
    with page.expect_console_message():
        page.evaluate("document.body.appendChild(document.createElement('script')).text = 'window.ran = true'")
    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in page.faults.pop()
    assert "default-src 'none'" in page.locator("meta[http-equiv]").get_attribute("content")


def test_a_long_chat_draws_only_what_is_near_the_screen(opened):
    [(event, row)] = replay(events([(0, "ben", "hello")]), Setup.of(mira(), waits=True))
    copies = ({"id": str(n), "text": f"line {n}.", "at": NOON + timedelta(minutes=n)} for n in range(10_000))
    page = opened(rows=((event.model_copy(update=copy), row) for copy in copies))
    page.focus("#chat")
    page.keyboard.press("End")
    expect(post(page, "line 9999.")).to_be_in_viewport()
    page.evaluate("scrollTo(0, document.body.offsetHeight / 2)")
    expect(post(page, "line 9999.")).to_have_count(0)
    assert 0 < page.locator(".post").count() < 400

    page.fill("#day", "2026-03-04")
    expect(post(page, "line 2160.")).to_be_in_viewport()
    page.fill("#search", "line 7777.")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    for line in ("line 7776.", "line 7777.", "line 7778."):
        expect(post(page, line)).to_be_in_viewport()
