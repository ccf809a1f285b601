// Draws the blocks of render/document.py, as the terminal and Markdown renderers do.

const BLOCKS = {
  Heading: (block, folder) => element("h3", spans(block.text, folder)),
  Paragraph: (block, folder) => element("p", spans(block.text, folder)),
  Bullets: (block, folder) =>
    block.are_warnings ? warningList(block.items) : gradually(element("ul.bullets"), block.items, 8, (item) => spans(item, folder)),
  Table: ({ columns, rows }) => {
    const row = (tag, cells) => element("tr", cells.map((cell, at) => element(`${tag}.${columns[at].align}`, spans(cell))));
    const titles = columns.map((column) => column.title);
    return element("table", element("thead", row("th", titles)), element("tbody", rows.map((cells) => row("td", cells))));
  },
  Histogram: ({ marked }) => {
    // Heights follow the square root, or the crowd of unused files would flatten the rest.
    const [counts, tallest] = [report.score_counts, Math.max(1, ...report.score_counts)];
    const bars = counts.map((files, score) => {
      const level = report.bands.findIndex((band) => score <= band.to);
      return styled(element(`span.level-${level}`), { height: `${100 * Math.sqrt(files / tallest)}%` });
    });
    const pointer = styled(element("b", "▲"), { left: `${(100 * (marked + 0.5)) / counts.length}%` });
    const ariaLabel = `The scores of all source files; this one is at ${marked}`;
    return element("div.histogram", { role: "img", ariaLabel }, element("div", bars), pointer);
  },
};

// `folder` is what the blocks have left out of each path.
function drawBlocks(blocks, folder = "") {
  return blocks.map(([kind, block]) => BLOCKS[kind](block, folder));
}

function warningList(warnings) {
  return element("ul.warnings", warnings.map((warning) => element("li", spans(warning))));
}

function spans(text, folder = "") {
  if (Array.isArray(text)) return text.map((each) => spans(each, folder));
  if (typeof text === "string") return text.split("`").map((part, at) => (at % 2 ? code(part, folder) : part));
  if ("prose" in text) return element(`span.tone-${text.tone}`, spans(text.prose, folder));
  if ("text" in text) return code(text.text, folder);
  const level = bandLevel(text.tone);
  return styled(bar(text.value / text.maximum, level < 0 ? "forecast-2" : `level-${level}`), { width: `${text.width * 6}px` });
}

// A path, with or without line numbers, leads to its scorecard.
function code(text, folder = "") {
  const file = filesByPath.get(folder + text) ?? filesByPath.get(folder + text.replace(/:[\d,]+$/, ""));
  return file ? fileLink(file, element("code", breakable(text))) : element("code", text);
}
