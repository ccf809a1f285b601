// A file between its dependents and its dependencies, with a curve for each edge.

const NEIGHBOURS_AT_FIRST = 8;
const SVG = "http://www.w3.org/2000/svg";

function neighbourhood(file, card) {
  const curves = document.createElementNS(SVG, "svg");
  curves.ariaHidden = "true";
  const centre = element("div.centre", scoreChip(file), element("span", file.name));
  const side = (links, none) =>
    links.length ? gradually(element("ul"), links, NEIGHBOURS_AT_FIRST, neighbour, join) : element("p.faint", none);
  const dependents = side(card.dependents, "None in the graph, tests aside");
  const dependencies = side(card.dependencies, "None in the graph");
  const drawing = element("div.neighbours", curves, dependents, centre, dependencies);

  function join() {
    const [frame, middle] = [drawing.getBoundingClientRect(), centre.getBoundingClientRect()];
    const level = middle.y + middle.height / 2 - frame.y;
    const paths = [...drawing.querySelectorAll("a")].map((link) => {
      const box = link.getBoundingClientRect();
      const y = box.y + box.height / 2 - frame.y;
      return dependents.contains(link)
        ? arrow(box.right - frame.x, y, middle.x - frame.x, level, link.dataset.kind)
        : arrow(middle.right - frame.x, level, box.x - frame.x, y, link.dataset.kind);
    });
    fill(curves, paths);
  }

  const watcher = new ResizeObserver(() => (drawing.isConnected ? join() : watcher.disconnect()));
  watcher.observe(drawing);
  const titles = element(
    "div.sides",
    element("h3", `Dependents (${number(card.dependents.length)})`),
    element("h3", `Dependencies (${number(card.dependencies.length)})`),
  );
  return element("section.whole", titles, drawing);
}

function neighbour([place, kind, line]) {
  const other = files[place];
  const link = fileLink(other, scoreChip(other), pathLabel(other), kind !== "import" && element("span.flag", kind));
  link.title += ` (${kind}, line ${line})`;
  link.dataset.kind = kind;
  return link;
}

function arrow(fromX, fromY, toX, toY, kind) {
  const [bend, tip] = [(fromX + toX - 8) / 2, toX - 2];
  const shape = (name, outline) => {
    const path = document.createElementNS(SVG, "path");
    path.setAttribute("class", name);
    path.setAttribute("d", outline);
    return path;
  };
  return [
    shape(kind === "import" ? "edge" : "edge indirect", `M${fromX} ${fromY}C${bend} ${fromY} ${bend} ${toY} ${tip - 6} ${toY}`),
    shape("tip-of-edge", `M${tip} ${toY}l-6 -3.5v7z`),
  ];
}
