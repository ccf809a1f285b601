// Draws the blocks of render/document.py, as the terminal and Markdown renderers do.

const BLOCKS = {
  Heading: (block) => element("h3", spans(block.text)),
  Paragraph: (block) => element("p", spans(block.text)),
  Bullets: (block) => gradually(element(block.are_warnings ? "ul.warnings" : "ul"), block.items, 8, spans),
  Table: ({ columns, rows }) => {
    const row = (tag, cells) => element("tr", cells.map((cell, at) => element(`${tag}.${columns[at].align}`, spans(cell))));
    const titles = columns.map((column) => column.title);
    return element("table", element("thead", row("th", titles)), element("tbody", rows.map((cells) => row("td", cells))));
  },
  Histogram: ({ counts, marked }) => {
    // Heights follow the square root, or the crowd of unused files would flatten the rest.
    const tallest = Math.max(1, ...counts);
    const bars = counts.map((files, score) =>
      styled(element(`span.level-${bandLevel(score)}`), { height: `${100 * Math.sqrt(files / tallest)}%` }),
    );
    const pointer = styled(element("b", "▲"), { left: `${(100 * (marked + 0.5)) / counts.length}%` });
    const ariaLabel = `The scores of all source files; this one is at ${marked}`;
    return element("div.histogram", { role: "img", ariaLabel }, element("div", bars), pointer);
  },
};

function drawBlocks(blocks) {
  return blocks.map(([kind, block]) => BLOCKS[kind](block));
}

function spans(text) {
  if (Array.isArray(text)) return text.map(spans);
  if (typeof text === "string") return text.split("`").map((part, at) => (at % 2 ? code(part) : part));
  if ("prose" in text) return element(`span.tone-${text.tone}`, spans(text.prose));
  if ("text" in text) return code(text.text);
  const level = report.bands.findIndex((band) => band.name === text.tone);
  return styled(bar(text.value / text.maximum, level < 0 ? "forecast-2" : `level-${level}`), { width: `${text.width * 6}px` });
}

// A path, with or without a line number, leads to its scorecard.
function code(text) {
  const file = filesByPath.get(text) ?? filesByPath.get(text.replace(/:\d+$/, ""));
  return file ? fileLink(file, element("code", text)) : element("code", text);
}
