// Score against forecast. The files that are high on both lie in the shaded corner, and are listed below it.

const PLOT_MARGIN = { left: 52, right: 12, top: 10, bottom: 40 };
const NUMBERED_HOTSPOTS = 6;

function startScatter() {
  const canvas = byId("scatter");
  const plotted = sources.filter((file) => file.score !== null && file.forecast !== null);
  listHotspots();
  if (!plotted.length) {
    canvas.parentElement.remove();
    return () => {};
  }
  const highest = plotted.reduce((most, file) => Math.max(most, file.forecast), 0);
  const ceiling = [0.04, 0.08, 0.2, 0.4, 0.6, 0.8].find((round) => highest <= round) ?? 1;
  let [across, up] = [];

  function draw() {
    const surface = freshCanvas(canvas);
    const { left, right, top, bottom } = PLOT_MARGIN;
    across = (score) => left + ((surface.width - left - right) * score) / 100;
    up = (forecast) => surface.height - bottom - ((surface.height - top - bottom) * forecast) / ceiling;
    paintAxes(surface, across, up, ceiling);
    paintDots(surface, plotted, across, up);
    paintNumbers(surface, across, up);
  }

  function under({ offsetX: x, offsetY: y }) {
    let [nearest, least] = [null, 12];
    for (const file of plotted) {
      const distance = Math.hypot(across(file.score) - x, up(file.forecast) - y);
      if (distance < least) [nearest, least] = [file, distance];
    }
    return nearest;
  }

  canvas.onpointermove = (event) => {
    const file = under(event);
    canvas.style.cursor = file ? "pointer" : "";
    if (file) showTip(fileTip(file), event.clientX, event.clientY);
    else hideTip();
  };
  canvas.onpointerleave = hideTip;
  canvas.onclick = (event) => {
    const file = under(event);
    if (file) location.hash = addressOf(file);
  };
  return draw;
}

function listHotspots() {
  const entry = (file, at) => {
    const figures = [element("span.faint", shown(file, "forecast")), scoreChip(file)];
    return element("li", fileLink(file, element("span.badge", String(at + 1)), pathLabel(file), figures));
  };
  fill(
    byId("hotspots"),
    element("ol.hotspots", hotspots.slice(0, NUMBERED_HOTSPOTS).map(entry)),
    element("p.faint", spans(report.hotspots.rule)),
  );
}

function paintAxes({ pen, colour, font, height }, across, up, ceiling) {
  const [cornerX, cornerY] = [across(report.hotspots.score - 0.5), up(report.hotspots.forecast)];
  pen.fillStyle = colour("hot");
  pen.fillRect(cornerX, up(ceiling), across(100) - cornerX, cornerY - up(ceiling));
  font(11);
  for (let quarter = 0; quarter <= 4; quarter++) {
    const [x, y] = [across(25 * quarter), up((ceiling * quarter) / 4)];
    pen.fillStyle = colour("line");
    pen.fillRect(across(0), Math.round(y), across(100) - across(0), 1);
    pen.fillStyle = colour("faint");
    pen.textAlign = "right";
    pen.fillText(`${Math.round(25 * ceiling * quarter)}%`, across(0) - 6, y);
    pen.textAlign = "center";
    pen.fillText(String(25 * quarter), x, up(0) + 13);
  }
  pen.fillText("Score: how much breaks", across(50), height - 8);
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText("Chance of a bug fix", -up(ceiling / 2), 7);
  pen.restore();
}

function paintDots(surface, plotted, across, up) {
  const dot = (file, radius, name) => disc(surface, across(file.score), up(file.forecast), radius, name);
  // Many files share a pixel, and one dot is enough there.
  const drawn = new Set();
  for (const file of plotted.toReversed()) {
    const pixel = file.score * 10_000 + Math.round(up(file.forecast));
    if (drawn.has(pixel)) continue;
    drawn.add(pixel);
    if (file.high_on_both) dot(file, 5, "surface");
    dot(file, file.high_on_both ? 4 : plotted.length < 200 ? 3.5 : 2.5, file.high_on_both ? `level-${bandLevel(file.score)}` : "dot");
  }
}

// Each number stands to the left of its dot, and further left where another is in the way.
function paintNumbers(surface, across, up) {
  const { pen, colour, font } = surface;
  const placed = [];
  for (const file of hotspots.slice(0, NUMBERED_HOTSPOTS)) {
    const spot = { x: across(file.score) - 16, y: up(file.forecast) };
    while (placed.some(({ x, y }) => Math.hypot(x - spot.x, y - spot.y) < 17)) spot.x -= 3;
    placed.push(spot);
    pen.fillStyle = colour("text");
    pen.fillRect(spot.x, spot.y - 0.5, across(file.score) - 4 - spot.x, 1);
  }
  font(10, 700);
  placed.forEach(({ x, y }, at) => {
    disc(surface, x, y, 8, "text");
    pen.fillStyle = colour("surface");
    pen.fillText(String(at + 1), x, y + 0.5);
  });
}

function disc({ pen, colour }, x, y, radius, name) {
  pen.fillStyle = colour(name);
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}
