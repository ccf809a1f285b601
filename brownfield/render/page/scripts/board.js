// The leaderboard. Only the rows in view exist, so its length costs nothing.

const SPARE_ROWS = 8;

const unknownCell = (words) => element("span.faint", words);
const measureCell = (measure, whole) => (file) => {
  if (file[measure] === null) return unknownCell(shown(file, measure));
  return [element("span.figure", shown(file, measure)), bar(file[measure] / whole, shadeOf(file, measure).colour)];
};
const numberColumn = (title, key, show = number) => ({
  title,
  key,
  numeric: true,
  cell: (file) => (file[key] === null ? unknownCell("?") : show(file[key])),
});

const COLUMNS = [
  { title: "#", label: "Rank", key: "rank", ascending: true, numeric: true, cell: (file) => file.rank && element("span.faint", number(file.rank)) },
  { title: "File", key: "path", ascending: true, cell: (file) => Object.assign(fileLink(file, element("bdi", pathLabel(file))), { tabIndex: -1 }) },
  { title: "Score", key: "score", cell: (file) => [scoreChip(file), element("span.band", file.band ?? unknownCell("not scored"))] },
  { title: "Forecast", key: "forecast", cell: measureCell("forecast", 1) },
  numberColumn("Priority", "priority", (value) => value.toFixed(1)),
  { title: "Coverage", key: "coverage", cell: measureCell("coverage", 100) },
  numberColumn("Fan-in", "fan_in"),
  numberColumn("Fixes", "bug_fixes"),
  numberColumn("Lines", "lines"),
  { title: "Flags", cell: flagsOf },
];

// A narrow row holds the rank, the file, the score and one more figure: the one that it is sorted by, or the forecast.
const ALWAYS_SHOWN = COLUMNS.slice(0, 3);
const CARE_FLAGS = { hotspot: "hotspot", sensitive: "sensitive", entry_point: "entry point", unseen_users: "unseen users" };

function flagsOf(file) {
  const care = file.care.map((kind) => element("span.flag.care", CARE_FLAGS[kind] ?? kind));
  const facts = [file.public_contract && "contract", file.in_cycle && "cycle", file.score !== null && !file.has_tests && "no tests"];
  return [care, (file.role === "source" ? facts : [file.role]).map((fact) => fact && element("span.flag", fact))];
}

function startBoard() {
  const [board, rows, search, onlyCare, menu] = ["board", "board-rows", "search", "only-care", "sort"].map(byId);
  const inRankOrder = ranked.concat(files.filter((file) => !file.rank).sort((one, other) => other.forecast - one.forecast));
  const sortable = COLUMNS.filter((each) => each.key);
  const rowHeight = () => parseFloat(getComputedStyle(board).getPropertyValue("--row-height"));
  let [column, ascending, sorted, listed, active] = [COLUMNS[0], true, inRankOrder, [], 0];

  function sortBy(chosen) {
    [ascending, column] = [chosen === column ? !ascending : Boolean(chosen.ascending), chosen];
    const [key, sign] = [column.key, ascending ? 1 : -1];
    // What is unknown comes last in either direction; ties stay in rank order.
    sorted = inRankOrder.toSorted(
      (one, other) => (one[key] === null) - (other[key] === null) || sign * ((one[key] > other[key]) - (one[key] < other[key])),
    );
    filter();
  }

  // A search also finds tests and the other files that are not ranked.
  function filter() {
    listed = search.value.trim() ? matching(sorted, search.value) : sorted.filter((file) => file.role === "source");
    if (onlyCare.checked) listed = listed.filter(needsCare);
    menu.value = column.key;
    fill(byId("matches"), listed.length ? count(listed.length, "file") : "No file matches");
    COLUMNS.forEach((each, at) => {
      const ariaSort = each === column ? (ascending ? "ascending" : "descending") : null;
      Object.assign(byId("board-head").children[at], { ariaSort, className: cellClasses(each, column) });
    });
    board.ariaRowCount = listed.length + 1;
    board.scrollTop = active = 0;
    draw();
  }

  function draw() {
    const height = rowHeight();
    styled(rows, { height: `${listed.length * height}px` });
    const first = Math.max(0, Math.floor(board.scrollTop / height) - SPARE_ROWS);
    const inView = listed.slice(first, first + Math.ceil(board.clientHeight / height) + 2 * SPARE_ROWS);
    const row = (file, at) => styled(boardRow(file, at, column, at === active), { top: `${at * height}px` });
    fill(rows, inView.map((file, at) => row(file, first + at)));
    board.ariaActiveDescendantElement = rows.children[active - first] ?? null;
  }

  function onKey(event) {
    const page = Math.floor(board.clientHeight / rowHeight()) - 1;
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[event.key];
    if (event.target !== board || !listed.length || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (!step) return go({ file: listed[active].path });
    active = Math.max(0, Math.min(listed.length - 1, active + step));
    const lowest = (active + 1) * rowHeight() + byId("board-head").offsetHeight - board.clientHeight;
    board.scrollTop = Math.max(lowest, Math.min(board.scrollTop, active * rowHeight()));
    draw();
  }

  const title = (each) => (each.key ? element("button", { type: "button", onclick: () => sortBy(each) }, each.title) : each.title);
  fill(byId("board-head"), COLUMNS.map((each) => element("div", { role: "columnheader" }, title(each))));
  fill(menu, sortable.map((each) => element("option", { value: each.key }, `By ${(each.label ?? each.title).toLowerCase()}`)));
  menu.onchange = () => sortBy(sortable[menu.selectedIndex]);
  // Rows come and go, so the focus rests on the board, and returns there from a scorecard.
  rows.onclick = (event) => {
    active = (event.target.closest(".row")?.ariaRowIndex ?? active + 2) - 2;
    board.focus({ preventScroll: true });
  };
  redrawOnResize(board, draw);
  Object.assign(board, { onscroll: draw, onkeydown: onKey });
  search.oninput = onlyCare.onchange = filter;
  search.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    board.focus();
    if (event.key === "Enter" && listed.length) go({ file: listed[0].path });
  };
  filter();
}

function boardRow(file, position, sortedBy, isActive) {
  const cell = (column) => element("div", { role: "gridcell", className: cellClasses(column, sortedBy) }, column.cell(file));
  return element("div.row", { role: "row", ariaRowIndex: position + 2, ariaSelected: String(isActive) }, COLUMNS.map(cell));
}

function cellClasses(column, sortedBy) {
  const extra = ALWAYS_SHOWN.includes(sortedBy) ? COLUMNS[ALWAYS_SHOWN.length] : sortedBy;
  return [column.numeric && "right", !ALWAYS_SHOWN.includes(column) && column !== extra && "spare"].filter(Boolean).join(" ");
}
