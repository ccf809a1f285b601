// The data that Python wrote into the page. Scores, bands and sentences are made there; scripts only present them.

const report = JSON.parse(document.getElementById("report").textContent);

const files = report.rows.map((row, place) => {
  const file = { place, name: row[0].slice(row[0].lastIndexOf("/") + 1) };
  report.fields.forEach((field, column) => (file[field] = row[column]));
  return file;
});
const filesByPath = new Map(files.map((file) => [file.path, file]));
const sources = files.filter((file) => file.role === "source");
const hotspots = sources.filter((file) => file.high_on_both);
hotspots.sort((one, other) => other.score * other.forecast - one.score * one.forecast);

const numbers = new Intl.NumberFormat("en");
const number = (value) => numbers.format(value);
const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const bandLevel = (score) => report.bands.findIndex((band) => score <= band.to);

// What the map can be coloured by. Each has four levels, the calmest first.
const MEASURES = {
  score: {
    title: "Score",
    palette: "level",
    levels: report.bands.map((band) => `${band.name} ${band.from}–${band.to}`),
    level: bandLevel,
    show: (file) => String(file.score),
    unknown: "not scored",
  },
  forecast: {
    title: "Forecast",
    palette: "forecast",
    levels: ["Under 5%", "5–20%", "20–50%", "50% or more"],
    level: (value) => [0.05, 0.2, 0.5].filter((edge) => value >= edge).length,
    show: (file) => file.forecast_text,
    unknown: "no forecast",
  },
  coverage: {
    title: "Coverage",
    palette: "level",
    levels: ["90% or more", "75–90%", "50–75%", "Under 50%"],
    level: (value) => [90, 75, 50].filter((edge) => value < edge).length,
    show: (file) => `${Math.floor(file.coverage)}%`,
    unknown: "unmeasured",
  },
};
// The two highest levels carry a mark, so that colour is never the only sign.
const MARKS = ["", "", "△", "▲"];

function shown(file, measure) {
  return file[measure] === null ? MEASURES[measure].unknown : MEASURES[measure].show(file);
}

async function cardOf(file) {
  const packed = atob(report.packs[Math.floor(file.place / report.cards_in_a_pack)]);
  const bytes = Uint8Array.from(packed, (character) => character.charCodeAt(0));
  const cards = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
  return cards[file.place % report.cards_in_a_pack];
}

function addressOf(file) {
  return `#file=${encodeURIComponent(file.path).replaceAll("%2F", "/")}`;
}

// The path that the page's address names, if any.
function addressedPath() {
  if (!location.hash.startsWith("#file=")) return null;
  const encoded = location.hash.slice("#file=".length);
  try {
    return decodeURIComponent(encoded);
  } catch {
    return encoded;
  }
}
