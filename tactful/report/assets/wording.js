// Times, counts and names in words. A post's `local` is its time in the persona's zone, counted as if that were UTC.

const MINUTE = 60;
const HOUR = 3600;
const DAY = 86400;
const DAY_FORMAT = new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeZone: "UTC" });

const stamp = (post) => new Date(post.local * 1000).toISOString();
const clock = (post) => stamp(post).slice(11, 16);
const dayName = (post) => DAY_FORMAT.format(post.local * 1000);
const dayOf = (post) => Math.floor(post.local / DAY);
const hourOf = (post) => Math.floor((post.local % DAY) / HOUR);

const grouped = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const spaced = (name) => name.replaceAll("_", " ");
const clipped = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);
const exitName = (exit) => `${exit.type[0].toUpperCase()}${exit.type.slice(1)} exit: ${spaced(exit.reason)}`;

/** How long after a message its answer went out. */
function wait(message) {
  const seconds = message.answer.at - message.at;
  if (seconds < 1) return "at once";
  if (seconds < 2 * MINUTE) return `after ${seconds} s`;
  return seconds < 2 * HOUR ? `after ${Math.round(seconds / MINUTE)} min` : `after ${Math.round(seconds / HOUR)} h`;
}
