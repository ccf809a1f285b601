// The leaderboard. Only the rows in view exist, so its length costs nothing.

const ROW_HEIGHT = 36;
const SPARE_ROWS = 8;

const unknownCell = (words) => element("span.faint", words);
const measureCell = (measure, whole) => (file) => {
  if (file[measure] === null) return unknownCell(MEASURES[measure].unknown);
  const colour = `${MEASURES[measure].palette}-${MEASURES[measure].level(file[measure])}`;
  return [element("span.figure", shown(file, measure)), bar(file[measure] / whole, colour)];
};
const numberColumn = (title, key) => ({
  title,
  key,
  numeric: true,
  cell: (file) => (file[key] === null ? unknownCell("?") : number(file[key])),
});
const isRanked = (file) => file.place < report.ranked;

const COLUMNS = [
  {
    title: "#",
    key: "place",
    ascending: true,
    numeric: true,
    cell: (file) => isRanked(file) && element("span.faint", number(file.place + 1)),
  },
  { title: "File", key: "path", ascending: true, cell: (file) => Object.assign(fileLink(file, pathLabel(file)), { tabIndex: -1 }) },
  {
    title: "Score",
    key: "score",
    cell: (file) => [scoreChip(file), report.bands[bandLevel(file.score ?? Infinity)]?.name ?? unknownCell("not scored")],
  },
  { title: "Forecast", key: "forecast", cell: measureCell("forecast", 1) },
  { title: "Coverage", key: "coverage", cell: measureCell("coverage", 100) },
  numberColumn("Fan-in", "fan_in"),
  numberColumn("Fixes", "bug_fixes"),
  numberColumn("Lines", "lines"),
  { title: "Flags", cell: (file) => flagsOf(file).map((flag) => element("span.flag", flag)) },
];

function flagsOf(file) {
  if (file.role !== "source") return [file.role];
  return [file.public_contract && "contract", file.in_cycle && "cycle", !file.has_tests && "no tests"].filter(Boolean);
}

function startBoard() {
  const [board, rows, search, onlyHot] = ["board", "board-rows", "search", "only-hot"].map(byId);
  let [column, ascending, sorted, listed, active] = [COLUMNS[0], true, files, [], 0];

  function sortBy(chosen) {
    [ascending, column] = [chosen === column ? !ascending : Boolean(chosen.ascending), chosen];
    const [key, sign] = [column.key, ascending ? 1 : -1];
    // What is unknown comes last in either direction; ties stay in rank order.
    sorted = files.toSorted(
      (one, other) => (one[key] === null) - (other[key] === null) || sign * ((one[key] > other[key]) - (one[key] < other[key])),
    );
    filter();
  }

  // A search also finds tests and the other files that are not ranked.
  function filter() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (path) => words.every((word) => path.includes(word));
    listed = sorted.filter((file) => (words.length ? matches(file.path.toLowerCase()) : file.role === "source"));
    if (onlyHot.checked) listed = listed.filter((file) => file.high_on_both);
    fill(byId("matches"), listed.length ? count(listed.length, "file") : "No file matches");
    COLUMNS.forEach((each, at) => {
      byId("board-head").children[at].ariaSort = each === column ? (ascending ? "ascending" : "descending") : null;
    });
    board.ariaRowCount = listed.length + 1;
    styled(rows, { height: `${listed.length * ROW_HEIGHT}px` });
    board.scrollTop = active = 0;
    draw();
  }

  function draw() {
    const first = Math.max(0, Math.floor(board.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const inView = listed.slice(first, first + Math.ceil(board.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS);
    fill(rows, inView.map((file, at) => boardRow(file, first + at, first + at === active)));
    board.ariaActiveDescendantElement = rows.children[active - first] ?? null;
  }

  function onKey(event) {
    const page = Math.floor(board.clientHeight / ROW_HEIGHT) - 1;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[event.key];
    if (event.target !== board || !listed.length || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (!step) return void (location.hash = addressOf(listed[active]));
    active = Math.max(0, Math.min(listed.length - 1, active + step));
    const lowest = (active + 2) * ROW_HEIGHT - board.clientHeight;
    board.scrollTop = Math.max(lowest, Math.min(board.scrollTop, active * ROW_HEIGHT));
    draw();
  }

  const title = (each) => (each.key ? element("button", { type: "button", onclick: () => sortBy(each) }, each.title) : each.title);
  fill(byId("board-head"), COLUMNS.map((each) => boardCell(each, "columnheader", title(each))));
  Object.assign(board, { onscroll: draw, onkeydown: onKey });
  search.oninput = onlyHot.onchange = filter;
  search.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    board.focus();
    if (event.key === "Enter" && listed.length) location.hash = addressOf(listed[0]);
  };
  filter();
}

function boardRow(file, position, isActive) {
  const cells = COLUMNS.map((column) => boardCell(column, "gridcell", column.cell(file)));
  const row = element("div.row", { role: "row", ariaRowIndex: position + 2, ariaSelected: String(isActive) }, cells);
  return styled(row, { top: `${position * ROW_HEIGHT}px` });
}

function boardCell(column, role, content) {
  return element(column.numeric ? "div.right" : "div", { role }, content);
}
