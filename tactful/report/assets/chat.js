// Draws one post of the chat.

const BUBBLE_CHARS = 700;
const QUOTE_CHARS = 100;
const GOLDEN_ANGLE = 137.5; // Steps of it keep any number of hues apart.

const hues = new Map();
const postId = (post) => `post-${post.order}`;

function hueOf(person) {
  if (!hues.has(person)) hues.set(person, (30 + hues.size * GOLDEN_ANGLE) % 360);
  return hues.get(person);
}

/** A heading wherever the chat or the day changes. */
function drawDivider(post, previous) {
  if (previous?.chat === post.chat && dayOf(previous) === dayOf(post)) return [];
  const chat = chats.size > 1 && [element("b", element("bdi", post.chat)), " · "];
  return [element("div.divider", { role: "presentation" }, element("span", chat, dayName(post)))];
}

/** `pattern` is what is being searched for, if anything. */
function drawPost(post, pattern) {
  const { verdict } = post.message.decision;
  const mine = isAnswer(post) || verdict === "own";
  return element(
    `div.post${classes({ mine })}`,
    { id: postId(post), role: "option", "data-order": post.order, "data-verdict": verdict, "--hue": hueOf(post.message.person) },
    element("span.avatar", { "aria-hidden": true }, post.author.match(/[\p{L}\p{N}]/u)?.[0].toUpperCase() ?? "·"),
    isAnswer(post) ? drawAnswer(post, pattern) : drawMessage(post, pattern),
    !mine && element("span.remark", remarkOn(post)),
  );
}

function drawMessage(message, pattern) {
  const { verdict, edited, emoji } = message.decision;
  const absent = emoji ? `Reacts ${emoji} to a message that is not in the log` : "No text: a photo, a sticker or the like";
  return element(
    "div.bubble",
    drawByline(message, verdict === "own" ? "from the log" : edited && "edited", pattern),
    message.parent && drawQuote(message.parent),
    message.text ? drawWords(message.text, pattern) : element("p.absent", absent),
    drawEmojis(message),
  );
}

function drawAnswer(answer, pattern) {
  const { message, text } = answer;
  const { exit, signals } = message.decision;
  return element(
    `div.bubble${classes({ unwritten: !text })}`,
    drawByline(answer, `${wait(message)}${signals.addressed ? "" : ", unprompted"}`, pattern),
    message.order !== answer.order - 1 && drawQuote(message),
    text ? drawWords(text, pattern) : drawIntention(message),
    exit && element("p.exit", exitName(exit)),
  );
}

/** With no model a reply has no words, but its voice is decided. */
function drawIntention({ author, particulars: { voice } }) {
  return element("p", "Would answer ", element("bdi", author), voice && [" as the ", element("b", voice), `: ${facts.voices[voice]}`], ".");
}

function drawByline(post, note, pattern) {
  const time = element("time", { title: stamp(post).slice(0, 19).replace("T", " ") }, clock(post));
  return element("div.byline", element("bdi", marked(post.author, pattern)), time, note && element("span", note));
}

function drawQuote({ author, text }) {
  return element("p.quote", element("b", element("bdi", author)), " ", element("bdi", clipped(text, QUOTE_CHARS)));
}

/** A long text is cut, around the match if it lies further in. */
function drawWords(text, pattern) {
  const match = pattern ? text.search(pattern) : 0;
  const part = match > BUBBLE_CHARS - QUOTE_CHARS ? `…${text.slice(match - QUOTE_CHARS)}` : text;
  return element("p.words", marked(clipped(part, BUBBLE_CHARS), pattern));
}

function marked(text, pattern) {
  return pattern ? text.split(pattern).map((part, index) => (index % 2 ? element("mark", part) : part)) : text;
}

function drawEmojis({ reactions = [], answer, decision }) {
  const pills = [...Map.groupBy(reactions, (reaction) => reaction.decision.emoji)].map(([emoji, given]) =>
    element("span", { title: given.map(({ author }) => author).join(", ") }, emoji, given.length > 1 && ` ${given.length}`),
  );
  if (decision.verdict === "reaction") pills.unshift(element("span.its", `${answer.text} `, element("bdi", facts.name)));
  return pills.length > 0 && element("div.emojis", pills);
}

/** Silence is remarked on only where a member might have expected an answer. */
function remarkOn({ decision: { verdict, silence, outcome, signals, exit } }) {
  if (verdict === "covered") return outcome;
  if (verdict === "dropped") return `Reply dropped. ${silence}`;
  if (verdict === "silent" && exit) return exitName(exit);
  return verdict === "silent" && (signals.addressed || signals.crisis) && silence;
}
