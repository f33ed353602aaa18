// Building elements. Strings only ever become text nodes, so nothing that a member wrote is parsed as markup.

const byId = (id) => document.getElementById(id);

/** `element("p.note", { title: "…" }, "text", child)`. A "--name" sets a CSS variable. Empty children are skipped. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

/** `classes({ a: true, b: false })` is ".a". */
const classes = (flags) => Object.keys(flags).filter((name) => flags[name]).map((name) => `.${name}`).join("");
