// Draws the reasons behind one message's decision.

const TOP_BID = 10;
const HEADLINES = {
  reply: (message) => `Replied ${wait(message)}`,
  farewell: (message) => `Said goodbye ${wait(message)}`,
  notice: (message) => `Sent a notice ${wait(message)}`,
  reaction: (message) => `Reacted with ${message.answer.text}`,
  covered: () => "Answered by another line",
  dropped: () => "Waited, then let it go",
  silent: () => "Stayed quiet",
  own: () => "Its own line in the log",
  noted: () => "Took note",
};

function drawWhy(message) {
  const { decision } = message;
  const { bids, voice, debate, brief, scan, tec, llm_calls: calls, tokens } = message.particulars ?? {};
  return element(
    "div",
    { "data-verdict": decision.verdict },
    element("h2", HEADLINES[decision.verdict](message)),
    element("blockquote.words", element("b", element("bdi", message.author)), " ", element("bdi", message.text)),
    element("p", [decision.action === "defer" && "Deferred at first.", decision.reason, decision.outcome].filter(Boolean).join(" ")),
    decision.exit && element("p.exit", exitName(decision.exit)),
    decision.error && element("p.error", decision.error),
    drawSignals(decision.signals),
    section("Path through the graph", drawRoute(decision.path)),
    decision.factors && section("Score", drawScore(decision), tec && aside(`Their remaining interest: ${tec.toFixed(2)} of 1.`)),
    scan && section("The model's scan", element("p.brief.words", JSON.stringify(scan, null, 2))),
    bids !== undefined && section("Council", drawBids(pool[bids], voice), debate && aside(`The debate: ${debate}`)),
    brief && section("Brief", element("p.brief.words", brief.map((line) => pool[line]).join("\n"))),
    calls && aside(`${counted(calls, "model call")}, ${counted(tokens, "token")}.`),
  );
}

const section = (title, ...content) => element("section", element("h3", title), content);
const aside = (text) => element("p.aside", text);

function drawSignals(signals) {
  const tag = ([name, value]) => element("span", spaced(value === true ? name : `${name}: ${value}`));
  const seen = Object.entries(signals).filter(([, value]) => value !== "neutral");
  return seen.length > 0 && element("div.tags", seen.map(tag));
}

/** A path begins again at its first node on each wake-up. */
function passesOf(path) {
  const passes = [];
  for (const node of path) {
    if (node === path[0]) passes.push([]);
    passes.at(-1).push(node);
  }
  return passes;
}

function drawRoute(path) {
  const passes = passesOf(path);
  return element(
    "div.route",
    { role: "img", "aria-label": passes.map((pass) => pass.join(" → ")).join("; then "), "--nodes": facts.nodes.length },
    element("span"),
    facts.nodes.map((node) => element(`span.node${classes({ visited: path.includes(node) })}`, element("span", node))),
    passes.map((pass, number) => [element("span.pass", number ? "wake-up" : "arrival"), drawStops(pass)]),
  );
}

function drawStops(pass) {
  const [first, last] = [pass[0], pass.at(-1)].map((node) => facts.nodes.indexOf(node));
  return facts.nodes.map((node, place) => {
    const state = { visited: pass.includes(node), "on-line": first <= place && place <= last };
    return element(`span.stop${classes({ ...state, first: place === first, last: place === last })}`);
  });
}

/** Each factor starts where the last one ended, and the score is their sum, held between 0 and 1. */
function drawScore({ factors, score }) {
  let sum = 0;
  const steps = Object.entries(factors).map(([name, value]) => ({ name, value, from: sum, to: (sum += value) }));
  const ends = steps.map((step) => step.to);
  const [least, most] = [Math.min(0, ...ends), Math.max(1, ...ends)];
  const place = (value) => (value - least) / (most - least);
  const bar = (kind, ...ends) => element(`i.bar.${kind}`, { "--from": place(Math.min(...ends)), "--to": place(Math.max(...ends)) });
  const thresholds = (labelled) =>
    Object.entries(facts.thresholds).map(([name, at]) =>
      element(`span.threshold.${name}`, { "--at": place(at) }, labelled && element("span", `${name} ${at}`)),
    );
  return element(
    "div.bars.score",
    steps.map(({ name, value, from, to }) => [
      element("span", spaced(name)),
      element("span.track", bar(value < 0 ? "down" : "up", from, to), thresholds()),
      element("span.number", `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(2)}`),
    ]),
    [element("b", "score"), element("span.track", bar("total", 0, score), thresholds()), element("b.number", score.toFixed(2))],
    [element("span"), element("span.track", thresholds(true))],
  );
}

function drawBids(bids, winner) {
  const top = Math.max(TOP_BID, ...Object.values(bids).map(({ bid }) => bid));
  return element(
    "div.bars.bids",
    Object.entries(bids).map(([voice, { bid, reason }]) => [
      element(voice === winner ? "b" : "span", { title: facts.voices[voice] }, voice),
      element("span.track", element(`i.bar${classes({ total: voice === winner })}`, { "--from": 0, "--to": bid / top })),
      element("span.number", bid.toFixed(1)),
      aside(reason),
    ]),
  );
}
