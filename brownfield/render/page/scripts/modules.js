// The graph of modules. One opens into its files, and a link between two into the edges that make it.

const FILES_AT_FIRST = 12;

const modules = report.modules.boxes.map((box, at) => ({ ...box, at, files: box.files.map((place) => files[place]) }));
const moduleLinks = report.modules.links.map(([source, target, edges, inCycle]) => ({ source, target, count: edges, inCycle }));

function startModules() {
  if (!modules.length) {
    dropSection("modules");
    return () => {};
  }
  const [graph, lines] = [byId("module-graph"), svg("svg", { "aria-hidden": "true" })];
  const { rows, outline, apart } = layered(modules.length, moduleLinks);
  let open = null;
  const nodes = modules.map((module) =>
    Object.assign(moduleNode(module), {
      onclick: () => go({ module: module === open ? "" : module.label }),
      onpointerenter: (event) => event.pointerType === "mouse" && draw(module),
      onpointerleave: () => draw(),
    }),
  );
  const layer = (row) => element("div.layer", row.map((at) => nodes[at]));
  const unlinked = apart.length > 0 && [rows.length > 0 && element("p.faint", "With no dependency that the map can see"), layer(apart)];
  fill(graph, lines, rows.map(layer), unlinked);
  if (report.modules.elided_folder) byId("modules-key").append(" … stands for ", code(report.modules.elided_folder), ".");

  function draw(module = open) {
    const links = module ? moduleLinks.filter((link) => link.source === module.at || link.target === module.at) : outline;
    const joined = new Set(links.flatMap((link) => [link.source, link.target]));
    nodes.forEach((node, at) => node.classList.toggle("aside", Boolean(module) && at !== module.at && !joined.has(at)));
    graph.classList.toggle("focused", Boolean(module));
    const [frame, places] = [graph.getBoundingClientRect(), nodes.map((node) => node.getBoundingClientRect())];
    fill(lines, links.map((link) => arrow(places[link.source], places[link.target], frame, Boolean(module) && link.inCycle)));
  }

  function follow(view) {
    const module = modules.find((each) => each.label === view.module) ?? null;
    if (module === open && byId("module-detail").firstChild) return;
    open = module;
    nodes.forEach((node, at) => (node.ariaPressed = String(at === open?.at)));
    fill(byId("module-detail"), open ? moduleDetail(open) : moduleIndex());
    // On a narrow screen the files are below the graph.
    if (open && graph.contains(document.activeElement)) byId("module-detail").firstChild.scrollIntoView({ block: "nearest" });
    draw();
  }

  addressWatchers.push(follow);
  return draw;
}

function moduleNode(module) {
  const isInCycle = report.modules.cycles.some((group) => group.includes(module.at));
  const numbered = leading.flatMap((file, at) => (module.files.includes(file) ? [element("span.badge", String(at + 1))] : []));
  return element(
    "button.module",
    { type: "button", title: printable(module.label) },
    element("b", breakable(module.name)),
    element("span.facts", count(module.files.length, "file"), isInCycle && element("span.looped", { title: "In a cycle of modules" }, "↻"), numbered),
    shares(module.files),
  );
}

// From the middle of one box's nearer side to the other's.
function arrow(from, to, frame, isInCycle) {
  const down = to.top > from.top ? 1 : -1;
  const middle = (box) => box.left + box.width / 2 - frame.left;
  const lean = (box, other) => Math.max(-1, Math.min(1, (middle(other) - middle(box)) / 400)) * (box.width / 2 - 14) + 5 * down;
  const [fromX, toX] = [middle(from) + lean(from, to), middle(to) + (middle(from) === middle(to) ? 5 * down : lean(to, from))];
  const [fromY, toY] = (down > 0 ? [from.bottom, to.top] : [from.top, to.bottom]).map((y) => y - frame.top);
  const [bend, neck] = [(fromY + toY) / 2, toY - 6 * down];
  return svg(
    "g",
    { class: isInCycle ? "edge looped" : "edge" },
    svg("path", { d: `M${fromX} ${fromY}C${fromX} ${bend} ${toX} ${bend} ${toX} ${neck}` }),
    svg("path", { class: "head", d: `M${toX} ${toY}L${toX - 3.5} ${neck}h7z` }),
  );
}

// What stands beside the graph while no module is open.
function moduleIndex() {
  const caring = (module) => module.files.filter(needsCare).length;
  const entry = (module) => {
    const onclick = () => (go({ module: module.label }), byId("module-detail").focus({ preventScroll: true }));
    const figures = element("span.faint.note", `${number(caring(module))} of ${number(module.files.length)}`);
    return element("button.file", { type: "button", onclick }, element("span.path", breakable(module.name)), figures);
  };
  const most = modules.filter(caring).sort((one, other) => caring(other) - caring(one));
  return [
    element("p.faint", "Choose a module to see its files, and all that it uses and is used by."),
    most.length > 0 && [element("h3", "Most files that need care"), gradually(element("ol.files"), most, 8, entry)],
  ];
}

function moduleDetail(module) {
  let [chosen, items] = [null, []];
  const [status, list] = [element("p.faint", { role: "status" }), element("div")];
  const filter = searchBox("Filter by path", () => draw());
  const choices = new Map();

  async function choose(link) {
    chosen = link;
    const found = link ? await edgesOf(link) : module.files.toSorted(byPriority).map((file) => [file]);
    if (chosen !== link) return;
    items = found;
    choices.forEach((button, each) => (button.ariaPressed = String(each === link)));
    draw();
  }

  function draw() {
    const matched = matching(items, filter.value, (ends) => ends.map((file) => file.path).join(" "));
    const row = ([file, used]) => [fileRow(file), used && element("div.used", fileRow(used))];
    fill(status, matchesInWords(matched.length, items.length, chosen ? "edge" : "file"), !chosen && ", by priority");
    fill(list, gradually(element("ol.files"), matched, FILES_AT_FIRST, row));
  }

  function neighbours(title, near, far) {
    const links = moduleLinks.filter((link) => link[near] === module.at).sort((one, other) => other.count - one.count);
    const choice = (link) => {
      const properties = { type: "button", onclick: () => choose(link === chosen ? null : link) };
      const label = [breakable(modules[link[far]].name), " ", element("b", number(link.count))];
      choices.set(link, element(link.inCycle ? "button.looped" : "button", properties, link.inCycle && "↻ ", label));
      return choices.get(link);
    };
    return [element("h4", title), links.length ? gradually(element("ul.choices"), links, 6, choice) : element("p.faint", "No other module.")];
  }

  choose(null);
  return [
    element("h3", breakable(module.label), element("span.faint", ` ${count(module.lines, "line")}`)),
    neighbours("Used by", "target", "source"),
    neighbours("Uses", "source", "target"),
    element("div.tools", filter, status),
    list,
  ];
}

const byPriority = (one, other) =>
  (other.priority ?? -1) - (one.priority ?? -1) || (one.rank ?? Infinity) - (other.rank ?? Infinity) || other.forecast - one.forecast;

let crossingEdges = null;

// The pairs of files that make a link between modules.
async function edgesOf(link) {
  const crossing = await (crossingEdges ??= inflated(report.modules.crossing));
  const targets = new Set(report.modules.boxes[link.target].files);
  const pairsFrom = (source) => (crossing[source] ?? []).filter((target) => targets.has(target)).map((target) => [files[source], files[target]]);
  return report.modules.boxes[link.source].files.flatMap(pairsFrom);
}
