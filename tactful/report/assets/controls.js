// Filters, search, selection and keys.

const VIEWS = {
  All: () => true,
  Spoke: spokeAt,
  Unprompted: (message) => spokeAt(message) && !message.decision.signals.addressed,
  Addressed: ({ decision }) => decision.signals.addressed,
  Reacted: ({ decision }) => decision.verdict === "reaction",
  Exits: ({ decision }) => decision.exit,
  Dropped: ({ decision }) => decision.verdict === "dropped",
};
const UNFILTERED = { view: "All", hour: null, silence: null, query: "" };

const filter = { ...UNFILTERED, chat: null };
const scroller = new Scroller(byId("chat"), drawShown);
let shown = [];
let pattern = null;
let selected = null;
let hasChosen = false; // Until the reader does, the selection is only an example.

function drawShown(post, index) {
  const node = drawPost(post, pattern);
  node.ariaSelected = post === selected;
  node.ariaPosInSet = index + 1;
  node.ariaSetSize = shown.length;
  return [...drawDivider(post, shown[index - 1]), node];
}

// Filtering

function isFound(post) {
  return (
    (filter.chat === null || post.chat === filter.chat) &&
    (filter.hour === null || hourOf(post) === Number(filter.hour)) &&
    (filter.silence === null || post.decision?.silence === filter.silence) &&
    (!pattern || pattern.test(post.text ?? "") || pattern.test(post.author))
  );
}

function applyFilter() {
  const query = filter.query.trim();
  pattern = query ? new RegExp(`(${query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "iu") : null;
  const found = posts.filter(isFound);
  shown = found.filter((post) => VIEWS[filter.view](post.message));
  scroller.show(shown);
  showFilter(found);
}

/** Counts are of members' messages, as in the summary: not of the answers to them, nor of its own lines. */
function countMessages(some, holds) {
  return some.reduce((count, post) => count + Boolean(post.decision?.path.includes("constraints") && holds(post)), 0);
}

function showFilter(found) {
  for (const name of ["view", "hour", "silence"]) {
    for (const button of document.querySelectorAll(`button[data-${name}]`)) {
      button.ariaPressed = button.dataset[name] === filter[name];
    }
  }
  for (const button of byId("views").children) {
    button.lastChild.textContent = grouped(countMessages(found, VIEWS[button.dataset.view]));
  }
  const terms = [filter.hour && `${filter.hour}:00 to ${filter.hour}:59`, filter.silence, pattern && `“${filter.query}”`];
  byId("narrowing").hidden = !terms.some(Boolean);
  byId("found").textContent = [`${grouped(shown.length)} found`, ...terms].filter(Boolean).join(" · ");
  byId("nothing").hidden = shown.length > 0;
  byId("search").value = filter.query;
}

/** If the selected post was on screen and still shows, it stays there, now among its neighbours. */
function refilter(change) {
  const wasInChat = byId("explorer").getBoundingClientRect().top < 1;
  const wasSeen = selected && isOnScreen(byId(postId(selected)));
  Object.assign(filter, change);
  applyFilter();
  if (wasSeen && shown.includes(selected) && (wasInChat || hasChosen)) select(selected, "center");
  else if (wasInChat || change.hour || change.silence) scrollToChat();
}

function scrollToChat() {
  scrollTo(0, scrollY + byId("explorer").getBoundingClientRect().top);
}

function isOnScreen(node) {
  const box = node?.getBoundingClientRect();
  return Boolean(box) && box.bottom > byId("toolbar").getBoundingClientRect().bottom && box.top < innerHeight;
}

// Selecting

/** `block` says where on the screen to bring the post, if anywhere. */
function select(post, block) {
  if (!post) return;
  selected = post;
  byId("why").replaceChildren(drawWhy(post.message));
  byId("why").scrollTop = 0;
  if (block) scroller.drawAround(shown.indexOf(post));
  byId("chat").querySelector('[aria-selected="true"]')?.setAttribute("aria-selected", false);
  byId("chat").setAttribute("aria-activedescendant", postId(post));
  byId(postId(post))?.setAttribute("aria-selected", true);
  if (block) byId(postId(post)).scrollIntoView({ block });
}

/** A selection that the reader made, which also opens the sheet on a narrow screen. */
function choose(post, block) {
  if (!post) return;
  hasChosen = true;
  byId("inspector").classList.add("open");
  byId("chat").focus({ preventScroll: true });
  select(post, block);
}

/** Moves from the selected post, or from the top of the screen if the reader has scrolled away from it. */
function step(direction, wanted = () => true, block = "nearest") {
  const onScreen = [...byId("chat").querySelectorAll(".post")].filter(isOnScreen).map((node) => posts[node.dataset.order]);
  const isHere = hasChosen && onScreen.includes(selected);
  let index = isHere ? shown.indexOf(selected) + direction : Math.max(shown.indexOf(onScreen[0]), 0);
  while (shown[index] && !wanted(shown[index])) index += direction;
  choose(shown[index], block);
}

function goToDay(day) {
  if (!Number.isNaN(day)) select(shown.find((post) => dayOf(post) >= day) ?? shown.at(-1), "start");
}

// Wiring

const closeSheet = () => byId("inspector").classList.remove("open");

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
}

function backOut() {
  if (byId("close").checkVisibility()) closeSheet();
  else refilter(UNFILTERED);
  byId("chat").focus({ preventScroll: true });
}

const KEYS = {
  j: () => step(1),
  k: () => step(-1),
  n: () => step(1, isAnswer, "center"),
  p: () => step(-1, isAnswer, "center"),
  t: switchTheme,
  "/": () => byId("search").select(),
  Escape: backOut,
};
const CHAT_KEYS = {
  ArrowDown: KEYS.j,
  ArrowUp: KEYS.k,
  Home: () => choose(shown[0], "center"),
  End: () => choose(shown.at(-1), "center"),
};
const SEARCH_KEYS = { Enter: () => step(1), Escape: backOut };

function actionFor({ target, key, code }) {
  if (target === byId("search")) return SEARCH_KEYS[key];
  if (target.matches("input, select")) return undefined;
  // On a Russian layout, the key in the same place does the same.
  const letter = /^[а-яё]$/.test(key) ? code.replace("Key", "").toLowerCase() : key;
  return KEYS[letter] ?? (target === byId("chat") ? CHAT_KEYS[key] : undefined);
}

function onKey(event) {
  const action = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing) && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}

function onClick({ target }) {
  const { view, hour, silence, order } = target.closest("button, .post")?.dataset ?? {};
  if (view) refilter({ view });
  if (hour) refilter({ ...UNFILTERED, hour: hour === filter.hour ? null : hour });
  if (silence) refilter({ ...UNFILTERED, silence: silence === filter.silence ? null : silence });
  if (order) choose(posts[order], "nearest");
}

function addFinders() {
  const names = [...chats.keys()];
  byId("views").append(...Object.keys(VIEWS).map((view) => element("button.pill", { "data-view": view }, view, element("span"))));
  for (const name of ["All chats", ...names]) byId("chats").append(element("option", name));
  byId("chats").hidden = names.length < 2;
  byId("chats").onchange = ({ target }) => refilter({ chat: names[target.selectedIndex - 1] ?? null });
  byId("day").hidden = posts.every((post) => dayOf(post) === dayOf(posts[0]));
  if (posts.length) byId("day").value = stamp(posts[0]).slice(0, 10);
  byId("day").onchange = ({ target }) => goToDay(target.valueAsNumber / 1000 / DAY);
  byId("search").oninput = ({ target }) => refilter({ query: target.value });
}

function start() {
  addFinders();
  byId("clear").onclick = () => refilter(UNFILTERED);
  byId("close").onclick = closeSheet;
  byId("theme").onclick = switchTheme;
  addEventListener("click", onClick);
  addEventListener("keydown", onKey);
  new ResizeObserver(([{ target }]) => {
    document.documentElement.style.setProperty("--toolbar-height", `${target.offsetHeight}px`);
  }).observe(byId("toolbar"));
  applyFilter();
  select(shown.slice(0, CHUNK_ITEMS).find(isAnswer)?.message ?? shown[0]);
}

start();
