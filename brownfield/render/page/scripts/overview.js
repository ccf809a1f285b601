// The parts that are only read: the summary, the cycles, and what the map could not see.

function drawOverview() {
  fill(byId("revision"), report.revision);
  fill(byId("summary"), summaryTiles());
  fill(byId("warnings"), drawBlocks(report.warnings));
  fill(byId("unseen-list"), drawBlocks(report.unseen));
  const none = element("p", "No files import each other.");
  fill(byId("cycle-list"), report.cycles.length ? gradually(element("ol.cycles"), report.cycles, 8, cycleEntry) : none);
}

function summaryTiles() {
  const { summary, bands, cycles } = report;
  const tile = (title, figure, note) => element("div.tile", element("h2", title), element("b", figure), element("p.faint", note));
  const total = (items, amount) => items.reduce((sum, item) => sum + amount(item), 0);
  const measured = `${number(sources.filter((file) => file.coverage !== null).length)} with measured coverage`;
  const shares = bands.map((band, level) => band.files > 0 && styled(element(`span.level-${level}`), { flexGrow: band.files }));
  const key = bands.map((band, level) =>
    element("li", element(`span.swatch.level-${level}`, MARKS[level]), element("b", number(band.files)), band.name),
  );
  return [
    tile("Source files", number(sources.length), `${count(total(sources, (file) => file.lines), "line")} · ${measured}`),
    element(
      "div.tile.bands",
      element("h2", "Scores", element("span", report.averages)),
      element("div.shares", { ariaHidden: "true" }, shares),
      element("ul.legend", key),
    ),
    report.hotspots.forecast === null
      ? tile("High on both", "Unknown", "there is no forecast")
      : tile("High on both", number(hotspots.length), "score and forecast"),
    tile("Import cycles", number(cycles.length), `holding ${count(total(cycles, (cycle) => cycle.files.length), "file")}`),
    tile(
      "Local imports resolved",
      summary.resolved_share === null ? "None found" : `${Number((100 * summary.resolved_share).toFixed(1))}%`,
      `${count(summary.edges, "edge")} · ${number(summary.unresolved)} unresolved`,
    ),
  ];
}

function cycleEntry({ files: members, loop }) {
  const folder = commonFolder(members);
  const link = (path, suffix = "") => fileLink(filesByPath.get(path), element("code", path.slice(folder.length) + suffix));
  const steps = [...loop.map((edge) => [edge.source, `:${edge.line}`]), [loop[0].source]];
  const inLoop = new Set(loop.map((edge) => edge.source));
  const others = members.filter((path) => !inLoop.has(path));
  const summary = element("summary", `${count(others.length, "more file")} in the group`);
  return [
    element("h3", count(members.length, "file"), folder && element("span.faint", ` in ${folder}`)),
    gradually(element("ol.steps.loop", { ariaLabel: "A shortest loop of imports" }), steps, 8, (step) => link(...step)),
    others.length > 0 && element("details", summary, gradually(element("ol.steps"), others, 60, link)),
  ];
}

function commonFolder(paths) {
  let folder = paths[0].slice(0, paths[0].lastIndexOf("/") + 1);
  for (const path of paths) {
    while (!path.startsWith(folder)) folder = folder.slice(0, folder.lastIndexOf("/", folder.length - 2) + 1);
  }
  return folder;
}
