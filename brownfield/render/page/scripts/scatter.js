// Score against forecast. The files to look at first carry their numbers, which are links.

const PLOT_MARGIN = { left: 50, right: 12, top: 12, bottom: 40 };
const BADGE_SPACING = 24;

function startScatter() {
  const canvas = byId("scatter");
  const isPlotted = (file) => file.score !== null && file.forecast !== null;
  const plotted = ranked.filter(isPlotted);
  if (!plotted.length || !leading.every(isPlotted)) {
    byId("plot").remove();
    byId("lead").classList.remove("wide");
    return () => {};
  }
  const highest = plotted.reduce((most, file) => Math.max(most, file.forecast), 0);
  const ceiling = [0.04, 0.08, 0.2, 0.4, 0.6, 0.8].find((round) => highest <= round) ?? 1;
  const badges = leading.map((file, at) => Object.assign(fileLink(file, String(at + 1)), { className: "badge" }));
  fill(byId("badges"), badges);
  let [across, up] = [];

  function draw() {
    const surface = freshCanvas(canvas);
    const { left, right, top, bottom } = PLOT_MARGIN;
    across = (score) => left + ((surface.width - left - right) * score) / 100;
    up = (forecast) => surface.height - bottom - ((surface.height - top - bottom) * forecast) / ceiling;
    const pointOf = (file) => ({ x: across(file.score), y: up(file.forecast) });
    paintAxes(surface, across, up, ceiling);
    paintDots(surface, plotted, pointOf);
    placeBadges(surface, badges, leading.map(pointOf));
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
    if (file) go({ file: file.path });
  };
  return draw;
}

function paintAxes({ pen, colour, font, height }, across, up, ceiling) {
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

function paintDots({ pen, colour }, plotted, pointOf) {
  const isCalm = (file) => shadeOf(file) === BAND_SHADES[0];
  // Many files share a spot, and one dot of each kind is enough there. The calm ones lie beneath.
  for (const layer of [plotted.filter(isCalm), plotted.filter((file) => !isCalm(file)).reverse()]) {
    const drawn = new Set();
    for (const file of layer) {
      const { x, y } = pointOf(file);
      const spot = file.score * 10_000 + Math.round(y / 3);
      if (drawn.has(spot)) continue;
      drawn.add(spot);
      pen.fillStyle = colour(isCalm(file) ? "dot" : shadeOf(file).colour);
      pen.strokeStyle = colour("dot");
      pen.beginPath();
      pen.arc(x, y, isCalm(file) ? 2.2 : 3.2, 0, 2 * Math.PI);
      pen.fill();
      if (!isCalm(file)) pen.stroke();
    }
  }
}

// Each number takes the nearest place that covers no other number, nor their dots, and a line joins it to its own.
function placeBadges({ pen, colour, width, height }, badges, dots) {
  const taken = [];
  const isFree = ({ x, y }) =>
    x > PLOT_MARGIN.left + 10 && x < width - 10 && y > 10 && y < height - PLOT_MARGIN.bottom &&
    taken.every((other) => Math.hypot(other.x - x, other.y - y) >= BADGE_SPACING) &&
    dots.every((dot) => Math.hypot(dot.x - x, dot.y - y) >= BADGE_SPACING * 0.7);
  pen.strokeStyle = colour("text");
  dots.forEach((dot, at) => {
    const around = (steps) =>
      [4, 3, 5, 2, 6, 1, 7, 0].map((eighth) => ({
        x: dot.x + steps * BADGE_SPACING * Math.cos((eighth * Math.PI) / 4),
        y: dot.y + steps * BADGE_SPACING * Math.sin((eighth * Math.PI) / 4),
      }));
    const spot = [1, 2, 3, 4].flatMap(around).find(isFree) ?? dot;
    taken.push(spot);
    pen.beginPath();
    pen.moveTo(dot.x, dot.y);
    pen.lineTo(spot.x, spot.y);
    pen.stroke();
    styled(badges[at], { left: `${spot.x}px`, top: `${spot.y}px` });
  });
}
