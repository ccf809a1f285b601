// The map: a box for each source file, on a canvas so that tens of thousands stay quick. This part handles its input.

// A click on a file smaller than this is more likely meant for its folder.
const SMALLEST_TARGET = 12;
const DIRECTIONS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowUp: [0, -1] };

function startTreemap() {
  const [canvas, cursor] = [byId("treemap"), byId("treemap-cursor")];
  const { root, folders } = folderTree(sources);
  const usualMeasure = isMostlyUnscored && leading.length ? "forecast" : "score";
  let [top, measure, boxes, selected] = [null, null, [], 0];

  function follow(view) {
    const [folder, colour] = [folders.get(view.folder) ?? root, Object.hasOwn(MEASURES, view.colour) ? view.colour : usualMeasure];
    if (folder === top && colour === measure) return;
    if (folder !== top) selected = Math.max(0, folder.children.indexOf(top));
    if (colour !== measure) drawLegend(colour);
    [top, measure] = [folder, colour];
    drawCrumbs(top, zoom);
    draw();
  }

  function draw() {
    const surface = freshCanvas(canvas);
    boxes = layOut(top, surface.width, surface.height);
    fill(byId("pins"), paintTreemap(surface, boxes, measure).map(pin));
    point(null);
  }

  function zoom(folder) {
    go({ folder: folder === root ? "" : folder.path });
    canvas.focus({ preventScroll: true });
  }

  function point(box, x, y) {
    cursor.hidden = !box;
    if (!box) return hideTip();
    styled(cursor, { left: `${box.x}px`, top: `${box.y}px`, width: `${box.width}px`, height: `${box.height}px` });
    const { file, path, files: held, lines } = box.node;
    const folderTip = () => [element("code", path), element("p", `${count(held, "file")}, ${count(lines, "line")}`)];
    showTip(file ? fileTip(file) : folderTip(), x, y);
  }

  function pointAtSelected() {
    const [box, frame] = [boxes[selected], canvas.getBoundingClientRect()];
    if (box) point(box, frame.x + box.x + box.width / 2, frame.y + box.y + box.height / 2);
  }

  // The innermost box, however small a folder it is.
  function under({ offsetX: x, offsetY: y }) {
    const hits = boxes.filter((box) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height);
    return hits.findLast((box) => !box.node.file || Math.min(box.width, box.height) >= SMALLEST_TARGET) ?? hits[0];
  }

  function choose(box) {
    if (box?.node.file) go({ file: box.node.file.path });
    else if (box) zoom(box.node);
  }

  canvas.onpointermove = (event) => point(under(event), event.clientX, event.clientY);
  canvas.onpointerleave = canvas.onblur = () => point(null);
  canvas.onclick = (event) => choose(under(event));
  canvas.onfocus = () => canvas.matches(":focus-visible") && pointAtSelected();
  canvas.onkeydown = (event) => {
    if (event.altKey || event.metaKey || event.ctrlKey) return;
    if (DIRECTIONS[event.key]) selected = nextBox(boxes.slice(0, top.children.length), selected, DIRECTIONS[event.key]);
    else if (event.key === "Enter") choose(boxes[selected]);
    else if (["Escape", "Backspace"].includes(event.key) && top.parent) zoom(top.parent);
    else return;
    event.preventDefault();
    pointAtSelected();
  };
  const switchTo = (value) => ({ type: "button", value, onclick: () => go({ colour: value === usualMeasure ? "" : value }) });
  fill(byId("measures"), Object.entries(MEASURES).map(([value, { title }]) => element("button", switchTo(value), title)));
  addressWatchers.push(follow);
  return draw;
}

// The way to a folder, and a menu of those in it, which names the ones that are too small for a label.
function drawCrumbs(top, zoom) {
  const trail = [];
  for (let each = top; each; each = each.parent) trail.unshift(each);
  const crumb = (each) => element("button", { type: "button", ariaCurrent: String(each === top), onclick: () => zoom(each) }, each.name);
  const inside = top.children.filter((node) => !node.file).sort((one, other) => (one.name < other.name ? -1 : 1));
  const options = inside.map((folder) => element("option", `${folder.name} (${number(folder.files)})`));
  const onchange = (event) => zoom(inside[event.target.selectedIndex - 1]);
  const menu = element("select", { ariaLabel: "Open a folder", onchange }, element("option", "Open a folder"), options);
  fill(byId("crumbs"), trail.map(crumb), inside.length > 0 && menu);
}

function drawLegend(measure) {
  for (const button of byId("measures").children) button.ariaPressed = String(button.value === measure);
  fill(byId("legend"), tally(sources, measure).map(([shade]) => element("li", swatch(shade), shade.label)));
}

// Stands over a box that is too small for its own mark.
function pin({ node: { file }, x, y, width, height }) {
  const { colour, mark } = shadeOf(file);
  const link = Object.assign(fileLink(file, mark), { className: `pin ${colour}`, tabIndex: -1 });
  return styled(link, { left: `${x + width / 2}px`, top: `${y + height / 2}px` });
}
