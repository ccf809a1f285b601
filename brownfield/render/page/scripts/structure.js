// Cycles and where to cut them, the violations of boundaries, and the trend.

const TREND_LINE = { width: 200, height: 28 };
// A line spans at least this share of its highest value, or a slight drift would look like a cliff.
const TREND_LEAST_SPAN = 0.1;

function drawStructure() {
  const cycles = gradually(element("ol.entries"), report.cycles, 4, cycleEntry);
  const loops = report.cycles.flatMap((cycle) => cycle.loop);
  fill(byId("cycle-list"), report.cycles.length ? [chainKey(loops), cycles] : element("p", `No ${unscored.length ? "analysed " : ""}files import each other.`));
  if (report.boundaries.rules.length) fill(byId("boundary-list"), boundaryEntries(report.boundaries));
  else dropSection("boundaries");
  if (report.trend) fill(byId("trend-table"), trendBlocks(report.trend));
  else dropSection("trend");
}

function chainKey(edges) {
  const example = element("code", "a:12 → b");
  return element("p.key.faint", example, " means that line 12 of a uses b. ", kindsKey(new Set(edges.map((edge) => edge.kind))));
}

// Edges that follow each other, with `folder` left out of each path.
function chain(edges, folder = "") {
  const steps = [
    ...edges.map(({ source, line, kind }) => [code(`${source.slice(folder.length)}:${line}`, folder), kind !== "import" && element("span.flag", kind)]),
    code(edges.at(-1).target.slice(folder.length), folder),
  ];
  return gradually(element("ol.steps.chain"), steps, 8, (step) => step);
}

function cycleEntry({ folder, files: members, loop, cuts, is_aside: isAside }) {
  const inLoop = new Set(loop.map((edge) => edge.source));
  const others = members.map((place) => files[place].path).filter((path) => !inLoop.has(path));
  const where = (folder ? ` in ${folder}` : "") + (isAside ? " (tests, examples or vendored code)" : "");
  return [
    element("h3", count(members.length, "file"), element("span.faint", breakable(where))),
    element("div.cuts", drawBlocks(cuts, folder)),
    element("h4", "A shortest loop"),
    chain(loop, folder),
    others.length > 0 && foldedPaths(`${count(others.length, "more file")} in the group`, others, folder),
  ];
}

function boundaryEntries({ rules, violations, warnings }) {
  const entry = (rule) => {
    const own = violations.filter((violation) => violation.rule === rule.rule);
    const verdict = own.length ? count(own.length, "violation") : rule.fault ? "not checked" : "kept";
    return element(
      "li",
      element("h3", spans(rule.summary), " ", element(own.length || rule.fault ? "span.tone-warning" : "span.faint", `· ${verdict}`)),
      rule.reason && element("p", rule.reason),
      rule.fault && warningList([`It cannot be checked in full: ${rule.fault}.`]),
      gradually(element("ul.violations"), own, 6, (violation) => chain(violation.chain)),
    );
  };
  return [
    violations.length > 0 && chainKey(violations.flatMap((violation) => violation.chain)),
    element("ol.entries", rules.map(entry)),
    warnings.length > 0 && warningList(warnings),
  ];
}

// The table that `trend` prints, with a drawn line in place of each row of characters.
function trendBlocks({ blocks, series, dates }) {
  const drawn = drawBlocks(blocks);
  const rows = drawn[0].querySelectorAll("tbody tr");
  series.forEach((values, at) => fill(rows[at].cells[2], trendLine(values, dates)));
  return drawn;
}

function trendLine(values, dates) {
  const { width, height } = TREND_LINE;
  const known = values.filter((value) => value !== null);
  const [lowest, highest] = [Math.min(...known), Math.max(...known)];
  const span = Math.max(highest - lowest, TREND_LEAST_SPAN * highest, 1);
  const point = (value, at) => `${(width * at) / (values.length - 1)} ${height - 3 - ((height - 6) * (value - lowest)) / span}`;
  // The line breaks where a commit could not be measured.
  const steps = values.map((value, at) => value !== null && `${at && values[at - 1] !== null ? "L" : "M"}${point(value, at)}h0`);
  const words = values.map((value, at) => `${dates[at]}: ${value === null ? "unknown" : number(value)}`).join("; ");
  const properties = { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", role: "img" };
  return svg("svg", properties, svg("title", {}, words), svg("path", { d: steps.filter(Boolean).join("") }));
}
