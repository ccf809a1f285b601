// Paints the map's boxes and their labels.

// More pins than one to this many pixels would hide the map, so then only Critical files get one.
const PIXELS_FOR_A_PIN = 8000;

// Gives the boxes of the Risky and Critical files that had no room for their mark, the riskiest last.
function paintTreemap(surface, boxes, measure) {
  const { pen, colour, font } = surface;
  const hatched = Object.fromEntries(["unknown", "unknown-care"].map((name) => [name, hatchPattern(surface, name)]));
  const unmarked = [];
  pen.strokeStyle = colour("hatching");
  for (const box of boxes) {
    const { node, x, y, width, height, titled, depth } = box;
    if (node.file) {
      const shade = shadeOf(node.file, measure);
      const gap = Math.min(width, height) > 4 ? 1 : 0;
      pen.fillStyle = hatched[shade.colour] ?? colour(shade.colour);
      pen.fillRect(x + gap / 2, y + gap / 2, width - gap, height - gap);
      if (hatched[shade.colour] && gap) pen.strokeRect(x + 1, y + 1, width - 2, height - 2);
      if (Math.min(width, height) > 9) {
        pen.fillStyle = colour(hatched[shade.colour] ? "text" : `on-${shade.colour}`);
        labelFile(surface, node.file, measure, shade, box);
      } else if (measure === "score" && shade.mark && shade.mark !== CARE_MARK) unmarked.push(box);
    } else if (titled) {
      pen.fillStyle = colour(depth % 2 ? "surface" : "sunken");
      pen.fillRect(x + 1, y + 1, width - 2, height - 2);
      pen.fillStyle = colour("faint");
      font(titled < FOLDER_TITLE_HEIGHT ? 9 : 11, 600);
      pen.fillText(fitted(pen, node.name, width - 7), x + 4, y + 1.5 + titled / 2);
    }
  }
  const isCrowded = unmarked.length * PIXELS_FOR_A_PIN > surface.width * surface.height;
  const pinned = unmarked.filter((box) => !isCrowded || shadeOf(box.node.file) === BAND_SHADES.at(-1));
  return pinned.sort((one, other) => one.node.file.score - other.node.file.score);
}

function labelFile({ pen, font }, file, measure, shade, { x, y, width, height }) {
  const care = needsCare(file) ? CARE_MARK : "";
  const mark = shade.mark === CARE_MARK ? "" : shade.mark;
  const figure = [mark, file[measure] !== null && shown(file, measure), care].filter(Boolean).join(" ");
  if (width > 44 && height > 34) {
    font(11, 500);
    pen.fillText(fitted(pen, file.name, width - 10), x + 5, y + 12);
    font(11, 700);
    pen.fillText(figure, x + 5, y + 26, width - 8);
  } else if (width > 44 && height > 16) {
    font(10, 500);
    pen.fillText(fitted(pen, `${mark}${care} ${file.name}`.trim(), width - 9), x + 5, y + Math.min(12, height / 2));
  } else if (mark || (care && Math.min(width, height) > 14)) {
    font(9, shade === CARE_SHADE ? 400 : 700);
    const brief = width > 18 ? mark + care : mark || care;
    pen.fillText(brief, x + (width - pen.measureText(brief).width) / 2, y + height / 2);
  }
}

// What is unknown is hatched, so that it never looks calm.
function hatchPattern({ pen, colour }, name) {
  const tile = element("canvas", { width: 7, height: 7 }).getContext("2d");
  tile.fillStyle = colour(name === "unknown" ? "unknown" : "care");
  tile.fillRect(0, 0, 7, 7);
  tile.fillStyle = colour(name === "unknown" ? "hatching" : "level-1");
  for (let step = 0; step < 7; step++) tile.fillRect(step, 6 - step, 1, 1);
  return pen.createPattern(tile.canvas, "repeat");
}
