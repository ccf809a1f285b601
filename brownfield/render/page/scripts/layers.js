// The module graph's geometry: rows in which each module stands above those that it uses.

// `links` are {source, target, count}, between numbers below `size`. Gives the rows, and the links that keep the
// picture's shape: those that no longer way downwards implies.
function layered(size, links) {
  const order = topDownOrder(size, links);
  const downward = links.filter((link) => order.indexOf(link.source) < order.indexOf(link.target));
  const leaving = order.map((_, node) => downward.filter((link) => link.source === node));
  const [height, below] = [[], []];
  for (const node of order.toReversed()) {
    const targets = leaving[node].map((link) => link.target);
    height[node] = Math.max(-1, ...targets.map((target) => height[target])) + 1;
    below[node] = new Set(targets.flatMap((target) => [target, ...below[target]]));
  }
  const outline = downward.filter(({ source, target }) => !leaving[source].some((other) => below[other.target].has(target)));
  const linked = order.filter((node) => links.some((link) => link.source === node || link.target === node));
  const rows = [];
  for (const node of linked) (rows[height[node]] ??= []).push(node);
  rows.reverse();
  untangle(rows, outline);
  return { rows, outline, apart: order.filter((node) => !linked.includes(node)).sort((one, other) => one - other) };
}

// After Eades, Lin and Smyth: what nothing uses goes first, and in a cycle, what most outweighs its users.
function topDownOrder(size, links) {
  const [first, last, left] = [[], [], new Set(Array(size).keys())];
  while (left.size) {
    const live = links.filter((link) => left.has(link.source) && left.has(link.target));
    const weight = (node, end) => live.reduce((sum, link) => sum + (link[end] === node ? link.count : 0), 0);
    const outward = (node) => weight(node, "source") / (weight(node, "source") + weight(node, "target"));
    const sink = [...left].find((node) => !weight(node, "source"));
    const next = sink ?? [...left].reduce((best, node) => (outward(node) > outward(best) ? node : best));
    (sink === undefined ? first : last).push(next);
    left.delete(next);
  }
  return first.concat(last.reverse());
}

// Moves each module towards the middle of those that it is joined to, so that fewer lines cross.
function untangle(rows, links) {
  const across = new Map();
  const measure = (row) => row.forEach((node, at) => across.set(node, at - (row.length - 1) / 2));
  rows.forEach(measure);
  for (const row of [...rows, ...rows.toReversed(), ...rows]) {
    const pull = (node) => {
      const others = links.flatMap(({ source, target }) => (source === node ? [target] : target === node ? [source] : []));
      return others.reduce((sum, other) => sum + across.get(other), 0) / (others.length || 1);
    };
    measure(row.sort((one, other) => pull(one) - pull(other)));
  }
}
