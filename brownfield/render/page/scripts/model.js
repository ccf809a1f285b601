// The data that Python wrote into the page. Scores, bands and advice are made there; scripts only present them.

const report = JSON.parse(document.getElementById("report").textContent);

// In path order. Python names a file by its place in this list.
const files = report.packs.flatMap((pack) =>
  pack.rows.map((row, inPack) => {
    const file = { pack, inPack, rank: null, name: row[0].slice(row[0].lastIndexOf("/") + 1) };
    report.fields.forEach((field, column) => (file[field] = row[column]));
    return file;
  }),
);
const filesByPath = new Map(files.map((file) => [file.path, file]));
const sources = files.filter((file) => file.role === "source");
const ranked = report.ranking.map((place, at) => Object.assign(files[place], { rank: at + 1 }));
const leading = report.lead.map(({ path }) => filesByPath.get(path));
const unscored = sources.filter((file) => file.score === null);
const isMostlyUnscored = unscored.length > ranked.length;

const numbers = new Intl.NumberFormat("en");
const number = (value) => numbers.format(value);
const count = (value, noun, plural = `${noun}s`) => `${number(value)} ${value === 1 ? noun : plural}`;
const needsCare = (file) => file.care.length > 0;
const bandLevel = (name) => report.bands.findIndex((band) => band.name === name);

// A shade is a colour of theme.css. The two highest carry a mark, so that colour is never the only sign.
const MARKS = ["", "", "△", "▲"];
const CARE_MARK = "!";
const fourShades = (palette, labels) => labels.map((label, at) => ({ colour: `${palette}-${at}`, mark: MARKS[at], label }));
const BAND_SHADES = fourShades("level", report.bands.map((band) => `${band.name} ${band.from}–${band.to}`));
const CARE_SHADE = { colour: "care", mark: CARE_MARK, label: "Safe, but needs care" };
const unknownShade = (label) => ({ colour: "unknown", mark: "", label });
const UNSCORED_CARE_SHADE = { colour: "unknown-care", mark: CARE_MARK, label: "not scored, and needs care" };
const FORECAST_SHADES = fourShades("forecast", ["Under 5%", "5–19%", "20–49%", "50% or more"]);
const COVERAGE_SHADES = fourShades("level", ["90% or more", "75–89%", "50–74%", "Under 50%"]);

// What the map can be coloured by. A shade follows the figure as it is shown, so equal labels have equal colours.
const MEASURES = {
  score: {
    title: "Score",
    shades: BAND_SHADES.toSpliced(1, 0, CARE_SHADE),
    unknown: unknownShade("not scored"),
    shade: (file) => (file.tone === file.band ? BAND_SHADES[bandLevel(file.band)] : CARE_SHADE),
    show: (file) => String(file.score),
  },
  forecast: {
    title: "Forecast",
    shades: FORECAST_SHADES,
    unknown: unknownShade("no forecast"),
    shade: (file) => FORECAST_SHADES[[5, 20, 50].filter((edge) => file.forecast_text.match(/\d+/)[0] >= edge).length],
    show: (file) => file.forecast_text,
  },
  coverage: {
    title: "Coverage",
    shades: COVERAGE_SHADES,
    unknown: unknownShade("unmeasured"),
    shade: (file) => COVERAGE_SHADES[[90, 75, 50].filter((edge) => file.coverage < edge).length],
    show: (file) => `${Math.floor(file.coverage)}%`,
  },
};

function shadeOf(file, measure = "score") {
  if (file[measure] !== null) return MEASURES[measure].shade(file);
  return measure === "score" && needsCare(file) ? UNSCORED_CARE_SHADE : MEASURES[measure].unknown;
}

// The shades of a measure, the calmest first, each with how many of `some` files have it.
function tally(some, measure = "score") {
  const counts = new Map([...MEASURES[measure].shades, MEASURES[measure].unknown, UNSCORED_CARE_SHADE].map((shade) => [shade, 0]));
  for (const shade of some.map((file) => shadeOf(file, measure))) counts.set(shade, counts.get(shade) + 1);
  return [...counts].filter(([shade, held]) => held || MEASURES[measure].shades.includes(shade));
}

function shown(file, measure) {
  return file[measure] === null ? MEASURES[measure].unknown.label : MEASURES[measure].show(file);
}

function bandInWords(file) {
  return (file.band ?? "not scored") + (needsCare(file) ? ", needs care" : "");
}

// Undoes `deflated` in packs.py.
function inflated(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json();
}

async function cardOf(file) {
  return (await inflated(file.pack.cards))[file.inPack];
}
