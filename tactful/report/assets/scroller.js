// A list of any length. It is cut into chunks, and only those near the screen hold elements.

const CHUNK_ITEMS = 60;
const GUESSED_ITEM_PIXELS = 64;
const MOST_PIXELS = 12e6; // Browsers cannot lay out an element much taller.
const NEAR_SCREEN = "1200px";

class Scroller {
  #root;
  #draw;
  #items = [];
  #numbers = new Map();
  #observer = new IntersectionObserver((changes) => this.#update(changes), { rootMargin: NEAR_SCREEN });

  /** `draw(item, index, items)` gives an item's elements. */
  constructor(root, draw) {
    this.#root = root;
    this.#draw = draw;
  }

  show(items) {
    this.#observer.disconnect();
    this.#items = items;
    this.#numbers.clear();
    const pixels = Math.min(GUESSED_ITEM_PIXELS, MOST_PIXELS / items.length);
    const chunks = document.createDocumentFragment();
    for (let start = 0; start < items.length; start += CHUNK_ITEMS) {
      const chunk = chunks.appendChild(element("div.chunk", { role: "presentation" }));
      chunk.style.height = `${Math.min(CHUNK_ITEMS, items.length - start) * pixels}px`;
      this.#numbers.set(chunk, start / CHUNK_ITEMS);
      this.#observer.observe(chunk);
    }
    this.#root.replaceChildren(chunks);
    this.drawAround(0);
  }

  /** Draws an item and its surroundings now, so that nothing shifts once it is scrolled to. */
  drawAround(index) {
    const number = Math.floor(index / CHUNK_ITEMS);
    for (const chunk of [number - 1, number, number + 1].map((near) => this.#root.children[near])) {
      if (!chunk) continue;
      this.#fill(chunk);
      // Observed afresh, so that it is emptied again even if it never comes near the screen.
      this.#observer.unobserve(chunk);
      this.#observer.observe(chunk);
    }
  }

  #update(changes) {
    const near = new Map(changes.map((change) => [change.target, change.isIntersecting]));
    for (const [chunk, isNear] of near) {
      if (!this.#numbers.has(chunk)) continue;
      if (isNear) this.#fill(chunk);
      else this.#empty(chunk);
    }
  }

  #fill(chunk) {
    if (chunk.firstChild) return;
    const start = this.#numbers.get(chunk) * CHUNK_ITEMS;
    const items = this.#items.slice(start, start + CHUNK_ITEMS);
    chunk.append(...items.flatMap((item, offset) => this.#draw(item, start + offset, this.#items)));
    chunk.style.height = "";
  }

  #empty(chunk) {
    if (!chunk.firstChild) return;
    chunk.style.height = `${chunk.getBoundingClientRect().height}px`;
    chunk.replaceChildren();
  }
}
