// The page's address holds the open scorecard, the map's folder and colour, and the open module. So each view has a
// link, and Back and reload work. What is too small for a link, such as a scroll position, goes in the history's entry.

const ADDRESS_KEYS = ["folder", "colour", "module", "file"];
// Browsers refuse a page that writes to its history too often.
const MILLISECONDS_BEFORE_SAVING = 250;

const addressWatchers = [];
let [unsaved, saveTimer, lastClickNavigated] = [{}, 0, false];

function address() {
  const parts = location.hash.slice(1).split("&").map((part) => part.match(/^(\w+)=(.*)$/s)?.slice(1) ?? []);
  return Object.fromEntries(parts.filter(([key]) => ADDRESS_KEYS.includes(key)).map(([key, value]) => [key, decoded(value)]));
}

function decoded(value) {
  try {
    return decodeURIComponent(value);
  } catch {
    return value;
  }
}

function fragmentOf(view) {
  const parts = ADDRESS_KEYS.filter((key) => view[key]).map((key) => `${key}=${encodeURIComponent(view[key])}`);
  return parts.length ? `#${parts.join("&").replaceAll("%2F", "/")}` : "";
}

// Changes some of the address, as a step that Back undoes. An empty value removes its part.
function go(changes) {
  const fragment = fragmentOf({ ...address(), ...changes });
  if (fragment === location.hash) return;
  saveMemory();
  history.pushState(null, "", location.href.split("#")[0] + fragment);
  lastClickNavigated = true;
  followAddress();
}

function followAddress() {
  return Promise.all(addressWatchers.map((follow) => follow(address())));
}

const memory = () => ({ ...history.state, ...unsaved });

function remember(changes) {
  Object.assign(unsaved, changes);
  clearTimeout(saveTimer);
  saveTimer = setTimeout(saveMemory, MILLISECONDS_BEFORE_SAVING);
}

function saveMemory() {
  if (Object.keys(unsaved).length) history.replaceState(memory(), "");
  unsaved = {};
}

function startAddress() {
  addEventListener("popstate", () => {
    unsaved = {};
    followAddress();
  });
  addEventListener("click", ignoreSecondClick, { capture: true });
  addEventListener("click", followLink);
  return followAddress();
}

// The first half of a double click has put something else under the pointer, which the second must not act on.
function ignoreSecondClick(event) {
  if (event.detail < 2) lastClickNavigated = false;
  if (!lastClickNavigated) return;
  event.preventDefault();
  event.stopPropagation();
}

// A link names only a file or a section, and the rest of the address stays.
function followLink(event) {
  const fragment = event.target.closest("a")?.getAttribute("href");
  if (!fragment || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (fragment.startsWith("#file=")) return go({ file: decoded(fragment.slice("#file=".length)) });
  const section = byId(fragment.slice(1));
  section.scrollIntoView();
  Object.assign(section, { tabIndex: -1 }).focus({ preventScroll: true });
}
