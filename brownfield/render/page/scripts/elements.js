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

function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return fill(made, ...children);
}

// Removes a section that has nothing to show, with its link.
function dropSection(id) {
  byId(id).remove();
  document.querySelector(`nav a[href="#${id}"]`).remove();
}

// A path that wraps after its slashes, or after the dots in a folder's name.
function breakable(path) {
  return path.split(/(?<=\/)|(?<=\w\.)(?=[A-Z])/).map((part, at) => [at > 0 && element("wbr"), part]);
}

// One run of text, so that the browser's find matches a whole path.
function pathLabel(file) {
  const folder = element("span.folder", breakable(file.path.slice(0, -file.name.length)));
  return element("span.path", folder, element("wbr"), element("span.name", file.name));
}

function fileLink(file, ...content) {
  return element("a.file", { href: fragmentOf({ file: file.path }), title: printable(file.path) }, ...content);
}

function fileRow(file, ...extras) {
  return fileLink(file, scoreChip(file), pathLabel(file), extras);
}

function scoreChip(file) {
  const text = `${file.score ?? "?"}${needsCare(file) ? ` ${CARE_MARK}` : ""}`;
  return element(`span.chip.${shadeOf(file).colour}`, { title: bandInWords(file) }, text);
}

function swatch(shade) {
  return element(`span.swatch.${shade.colour}`, shade.mark);
}

// A bar that shows how some files divide among the bands.
function shares(some) {
  const parts = tally(some).map(([shade, held]) => held > 0 && styled(element(`span.${shade.colour}`), { flexGrow: held }));
  return element("span.shares", { ariaHidden: "true" }, parts);
}

function bar(share, colour) {
  const filled = styled(element(`span.${colour}`), { width: `${100 * Math.min(1, share)}%` });
  return element("span.bar", { ariaHidden: "true" }, share > 0 && filled);
}

// Fills a list with its first few items, and a button that shows all the rest.
function gradually(list, items, first, draw) {
  const add = (some) => some.map((item) => list.appendChild(element("li", draw(item))));
  const shown = add(items.length > first + 1 ? items.slice(0, first) : items).length;
  if (shown === items.length) return list;
  const onclick = () => {
    more.remove();
    Object.assign(add(items.slice(shown))[0], { tabIndex: -1 }).focus({ preventScroll: true });
  };
  const more = element("li.more", element("button", { type: "button", onclick }, `${number(items.length - shown)} more`));
  list.append(more);
  return list;
}

// Paths that are listed once a reader asks, with `folder` left out of each.
function foldedPaths(summary, paths, folder = "") {
  const list = element("ol.steps");
  const ontoggle = () => fill(list, paths.map((path) => element("li", code(path.slice(folder.length), folder))));
  return element("details", { ontoggle }, element("summary", summary), list);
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
  const facts = Object.keys(MEASURES).map((measure) => [
    element("dt", MEASURES[measure].title),
    element("dd", measure === "score" ? `${file.score ?? ""} ${bandInWords(file)}` : shown(file, measure)),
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

// Draws again when an element's size changes.
function redrawOnResize(target, draw) {
  const size = () => `${target.clientWidth} ${target.clientHeight}`;
  let drawnAt = size();
  new ResizeObserver(() => drawnAt !== size() && ((drawnAt = size()), draw())).observe(target);
}
