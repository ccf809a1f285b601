// Small parts of the page. Every string becomes a text node: nothing is ever parsed as markup.

const byId = (id) => document.getElementById(id);

// Control characters and bidirectional overrides could disguise a name.
const UNPRINTABLE = /[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;
const printable = (text) =>
  text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

// `element("a.file", {href}, "text")`: the properties may be left out, and so may any child, as a false value.
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  if (children[0]?.constructor === Object) Object.assign(made, children.shift());
  return fill(made, ...children);
}

function fill(parent, ...children) {
  parent.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child) parent.append(typeof child === "string" ? printable(child) : child);
  }
  return parent;
}

function styled(target, style) {
  Object.assign(target.style, style);
  return target;
}

function pathLabel(file) {
  const folder = file.path.slice(0, -file.name.length);
  return element("span.path", element("span.folder", folder), element("span.name", file.name));
}

function fileLink(file, ...content) {
  return element("a.file", { href: addressOf(file), title: printable(file.path) }, ...content);
}

function scoreChip(file) {
  if (file.score === null) return element("span.chip.unknown", { title: MEASURES.score.unknown }, "?");
  const level = bandLevel(file.score);
  return element(`span.chip.level-${level}`, { title: report.bands[level].name }, String(file.score));
}

function bar(share, colour) {
  const filled = styled(element(`span.${colour}`), { width: `${100 * Math.min(1, share)}%` });
  return element("span.bar", { ariaHidden: "true" }, share > 0 && filled);
}

// Fills a list with its first few items, and a button for more, so that no list is too long to draw.
function gradually(list, items, first, draw, grown = () => {}) {
  const add = (from, to) => {
    const drawn = items.slice(from, to).map((item) => element("li", draw(item)));
    list.append(...drawn);
    if (to >= items.length) return drawn;
    const onclick = () => {
      more.remove();
      Object.assign(add(to, to + 200)[0], { tabIndex: -1 }).focus({ preventScroll: true });
      grown();
    };
    const more = element("li.more", element("button", { type: "button", onclick }, `${number(items.length - to)} more`));
    list.append(more);
    return drawn;
  };
  add(0, items.length === first + 1 ? first + 1 : first);
  return list;
}

function showTip(content, x, y) {
  const tip = fill(byId("tip"), content);
  tip.hidden = false;
  const left = Math.max(8, Math.min(x + 14, innerWidth - tip.offsetWidth - 8));
  const top = y + 18 + tip.offsetHeight > innerHeight ? y - tip.offsetHeight - 10 : y + 18;
  styled(tip, { transform: `translate(${left}px, ${top}px)` });
}

function hideTip() {
  byId("tip").hidden = true;
}

function fileTip(file) {
  const band = file.score === null ? "" : ` ${report.bands[bandLevel(file.score)].name}`;
  const facts = Object.keys(MEASURES).map((measure) => [
    element("dt", MEASURES[measure].title),
    element("dd", shown(file, measure) + (measure === "score" ? band : "")),
  ]);
  return [element("code", file.path), element("dl", facts, element("dt", "Lines"), element("dd", number(file.lines)))];
}

// A canvas at the screen's resolution, cleared, with the theme's colours by name.
function freshCanvas(canvas) {
  const { width, height } = canvas.getBoundingClientRect();
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.textBaseline = "middle";
  const style = getComputedStyle(canvas);
  const known = {};
  const colour = (name) => (known[name] ??= (styled(canvas, { color: `var(--${name})` }), style.color));
  const font = (size, weight = 400) => (pen.font = `${weight} ${size}px ${style.fontFamily}`);
  return { pen, width, height, colour, font };
}

// As much of the text as fits, or nothing where too little would.
function fitted(pen, text, room) {
  let kept = printable(text);
  const width = pen.measureText(kept).width;
  if (width <= room) return kept;
  kept = kept.slice(0, Math.max(0, Math.floor((kept.length * room) / width)));
  while (kept && pen.measureText(`${kept}…`).width > room) kept = kept.slice(0, -1);
  return kept.length < 3 ? "" : `${kept.replace(/\.$/, "")}…`;
}
