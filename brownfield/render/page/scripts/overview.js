// The top of the page, which says where to look first and sums up the rest; and what the map could not see.

const FILES_BY_SCORE_ALONE = 5;
const PATHS_NAMED_IN_A_SENTENCE = 3;

function drawOverview() {
  fill(byId("revision"), report.revision);
  fill(byId("lead-list"), leadEntries());
  fill(byId("lead-note"), spans(report.lead_note), leading.some(needsCare) && ` A file marked ${CARE_MARK} needs more care than its band says.`);
  fill(byId("summary"), summaryTiles());
  fill(byId("warnings"), drawBlocks(report.warnings));
  fill(byId("unseen-list"), drawBlocks(report.unseen));
  listUnreadFiles();
}

function leadEntries() {
  const entry = (file, badge, reason) =>
    element("li", badge, fileLink(file, pathLabel(file)), standing(file), element("p", reason));
  if (!leading.length && ranked[0]?.forecast === null) {
    const notCalm = ranked.filter((file) => shadeOf(file) !== BAND_SHADES[0]).slice(0, FILES_BY_SCORE_ALONE);
    return notCalm.map((file) => entry(file, element("span.faint", `#${file.rank}`), count(file.fan_in, "dependent")));
  }
  return report.lead.map(({ reason }, at) =>
    entry(leading[at], element("span.badge", String(at + 1)), spans(`${reason[0].toUpperCase()}${reason.slice(1)}.`)),
  );
}

function standing(file) {
  return element("div.standing", scoreChip(file), element("span.faint.band", file.band ?? "no score"));
}

function summaryTiles() {
  const { summary, boundaries } = report;
  const tile = (section, title, figure, note) =>
    element("a.tile", { href: `#${section}` }, element("h2", title), element("b", figure), element("p.faint", note));
  const counted = sources.filter((file) => file.rank || file.score === null);
  const key = tally(counted).map(([shade, held]) => element("li", swatch(shade), element("b", number(held)), shade.label.replace(/ \d.*/, "")));
  const isUnchecked = boundaries.rules.some((rule) => rule.fault);
  return [
    element(
      "div.tile.bands",
      element("h2", count(counted.length, "source file"), element("span", report.averages)),
      shares(counted),
      element("ul.legend", key),
    ),
    tile("cycles", "Cycles", ...cycleTotals()),
    boundaries.rules.length > 0 &&
      tile(
        "boundaries",
        "Violations",
        isUnchecked && !boundaries.violations.length ? "Unknown" : number(boundaries.violations.length),
        `of ${count(boundaries.rules.length, "boundary", "boundaries")}${isUnchecked ? ", not all checked" : ""}`,
      ),
    tile(
      "unseen",
      "Local imports resolved",
      summary.resolved_share === null ? "None found" : `${Number((100 * summary.resolved_share).toFixed(1))}%`,
      `${count(summary.edges, "edge")} · ${number(summary.unresolved)} unresolved`,
    ),
  ];
}

function cycleTotals() {
  const held = report.cycles.flatMap((cycle) => cycle.files).length;
  if (held) return [number(report.cycles.length), `holding ${count(held, "file")}`];
  return isMostlyUnscored ? ["Unknown", "most code is not analysed"] : ["None", "among the analysed files"];
}

// `doctor` names only the first few of each kind, in an item that opens with the kind.
function listUnreadFiles() {
  const items = [...byId("unseen-list").querySelectorAll("li")];
  for (const { kind, paths } of report.unread.filter((each) => each.count > PATHS_NAMED_IN_A_SENTENCE)) {
    const item = items.find((each) => each.firstElementChild?.textContent === kind) ?? byId("unseen-list");
    item.append(foldedPaths(`All ${number(paths.length)} ${kind} files`, paths));
  }
}
