// The map: a box for each source file, on a canvas so that tens of thousands stay quick.

// A click on a file smaller than this is more likely meant for its folder.
const SMALLEST_TARGET = 12;

function startTreemap() {
  const [canvas, cursor] = [byId("treemap"), byId("treemap-cursor")];
  let [top, measure, boxes, selected] = [folderTree(sources), "score", [], 0];

  function draw() {
    const surface = freshCanvas(canvas);
    boxes = layOut(top, surface.width, surface.height);
    paintTreemap(surface, boxes, measure);
    point(null);
  }

  function zoom(folder) {
    enter(folder);
    draw();
  }

  function enter(folder) {
    [top, selected] = [folder, Math.max(0, folder.children.indexOf(top))];
    const trail = [];
    for (let each = folder; each; each = each.parent) trail.unshift(each);
    const crumb = (each) => {
      const onclick = () => (zoom(each), canvas.focus({ preventScroll: true }));
      return element("button", { type: "button", ariaCurrent: String(each === folder), onclick }, each.name);
    };
    fill(byId("crumbs"), trail.map(crumb));
  }

  function colourBy(chosen) {
    measure = chosen;
    for (const button of byId("measures").children) button.ariaPressed = String(button.value === chosen);
    const { levels, palette, unknown } = MEASURES[chosen];
    const entry = (colour, mark, label) => element("li", element(`span.swatch.${colour}`, mark), label);
    fill(
      byId("legend"),
      levels.map((label, level) => entry(`${palette}-${level}`, MARKS[level], label)),
      sources.some((file) => file[chosen] === null) && entry("unknown", "", unknown),
    );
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

  function under({ offsetX: x, offsetY: y }) {
    const hits = boxes.filter((box) => x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height);
    return hits.findLast((box) => Math.min(box.width, box.height) >= SMALLEST_TARGET) ?? hits[0];
  }

  function choose(box) {
    if (box?.node.file) location.hash = addressOf(box.node.file);
    else if (box) zoom(box.node);
  }

  canvas.onpointermove = (event) => point(under(event), event.clientX, event.clientY);
  canvas.onpointerleave = canvas.onblur = () => point(null);
  canvas.onclick = (event) => choose(under(event));
  canvas.onfocus = () => canvas.matches(":focus-visible") && pointAtSelected();
  canvas.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (event.altKey || event.metaKey || event.ctrlKey) return;
    if (step) selected = (selected + step + top.children.length) % top.children.length;
    else if (event.key === "Enter") choose(boxes[selected]);
    else if (["Escape", "Backspace"].includes(event.key) && top.parent) zoom(top.parent);
    else return;
    event.preventDefault();
    pointAtSelected();
  };
  const switchTo = (value) => ({ type: "button", value, onclick: () => (colourBy(value), draw()) });
  fill(byId("measures"), Object.entries(MEASURES).map(([value, { title }]) => element("button", switchTo(value), title)));
  colourBy(measure);
  enter(top);
  return draw;
}

function paintTreemap(surface, boxes, measure) {
  const { pen, colour, font } = surface;
  const { palette, level: levelOf } = MEASURES[measure];
  const hatching = hatchPattern(surface);
  pen.strokeStyle = colour("hatching");
  for (const { node, x, y, width, height, titled, depth } of boxes) {
    if (node.file) {
      const level = node.file[measure] === null ? null : levelOf(node.file[measure]);
      const gap = Math.min(width, height) > 4 ? 1 : 0;
      pen.fillStyle = level === null ? hatching : colour(`${palette}-${level}`);
      pen.fillRect(x + gap / 2, y + gap / 2, width - gap, height - gap);
      if (level === null && gap) pen.strokeRect(x + 1, y + 1, width - 2, height - 2);
      pen.fillStyle = colour(level === null ? "text" : `on-${palette}-${level}`);
      labelFile(surface, node.file, measure, MARKS[level] ?? "", { x, y, width, height });
    } else if (titled) {
      pen.fillStyle = colour(depth % 2 ? "surface" : "sunken");
      pen.fillRect(x + 1, y + 1, width - 2, height - 2);
      pen.fillStyle = colour("faint");
      font(11, 600);
      pen.fillText(fitted(pen, node.name, width - 12), x + 6, y + 2 + FOLDER_TITLE_HEIGHT / 2);
    }
  }
}

function labelFile({ pen, font }, file, measure, mark, { x, y, width, height }) {
  if (width > 44 && height > 34) {
    font(11, 500);
    pen.fillText(fitted(pen, file.name, width - 10), x + 5, y + 12);
    font(11, 700);
    if (file[measure] !== null) pen.fillText(`${mark} ${shown(file, measure)}`.trim(), x + 5, y + 26);
  } else if (width > 44 && height > 16) {
    font(10, 500);
    pen.fillText(fitted(pen, `${mark} ${file.name}`.trim(), width - 9), x + 5, y + Math.min(12, height / 2));
  } else if (Math.min(width, height) > 8) {
    const brief = width > 25 && height > 14 && file[measure] !== null ? shown(file, measure) : mark;
    font(brief === mark ? 8 : 10, 600);
    pen.fillText(brief, x + (width - pen.measureText(brief).width) / 2, y + height / 2);
  }
}

// What is unknown is hatched, so that it never looks calm.
function hatchPattern({ pen, colour }) {
  const tile = element("canvas", { width: 7, height: 7 }).getContext("2d");
  tile.fillStyle = colour("unknown");
  tile.fillRect(0, 0, 7, 7);
  tile.fillStyle = colour("hatching");
  for (let step = 0; step < 7; step++) tile.fillRect(step, 6 - step, 1, 1);
  return pen.createPattern(tile.canvas, "repeat");
}
