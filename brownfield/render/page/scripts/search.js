// Finds files by what a person types or pastes: some words, or a path as a shell, an editor or a stack trace prints it.

// The items whose path holds every word. One whose whole path was given comes first.
function matching(items, typed, pathOf = (item) => item.path) {
  const words = typed.toLowerCase().split(/\s+/).map(plainPath).filter(Boolean);
  if (!words.length) return items;
  const [exact, others] = [[], []];
  for (const item of items) {
    const path = pathOf(item).toLowerCase();
    const isWhole = (word) => word === path || (word.length > path.length && isAbsolute(word) && word.endsWith(`/${path}`));
    if (words.every((word) => path.includes(word) || isWhole(word))) (words.some(isWhole) ? exact : others).push(item);
  }
  return exact.sort((one, other) => pathOf(other).length - pathOf(one).length).concat(others);
}

const isAbsolute = (path) => /^(\/|\w+:\/)/.test(path);

// Without quotes, a leading `./`, or a place such as `:120:5`, `(120,5)` or `#L120`.
function plainPath(word) {
  const unquoted = word.replaceAll("\\", "/").replace(/^["'`]+|["'`,]+$/g, "");
  return unquoted.replace(/^(\.\.?\/)+/, "").replace(/(:[\d:,-]*|\(\d+(,\d+)?\):?|#l\d+(-l\d+)?)$/, "");
}

function searchBox(label, oninput, value = "") {
  return element("input", { type: "search", placeholder: label, ariaLabel: label, spellcheck: false, value, oninput });
}

// "3 of 188 files match", or "188 files" where nothing is left out.
function matchesInWords(matched, total, noun = "file", plural = `${noun}s`) {
  if (matched === total) return count(total, noun, plural);
  return `${number(matched)} of ${count(total, noun, plural)} ${matched === 1 ? "matches" : "match"}`;
}
