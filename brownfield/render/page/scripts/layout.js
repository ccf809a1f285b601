// The treemap's geometry: the tree of folders, and a rectangle for each node.

const FOLDER_TITLE_HEIGHT = 19;
const SMALL_TITLE_HEIGHT = 12;
// Each file and folder directly in view has at least this share of the area, so that it can be seen and chosen.
const LEAST_SHARE = 1 / 600;

// Gives the root, and every folder by its path.
function folderTree(leaves) {
  const root = { name: report.name, path: "", children: [], lines: 0, files: 0 };
  const folders = new Map([["", root]]);
  for (const file of leaves) {
    let folder = root;
    const lines = Math.max(1, file.lines);
    for (const name of file.path.split("/").slice(0, -1)) {
      const path = `${folder.path}${name}/`;
      if (!folders.has(path)) {
        folders.set(path, { name, path, parent: folder, children: [], lines: 0, files: 0 });
        folder.children.push(folders.get(path));
      }
      folder = folders.get(path);
    }
    folder.children.push({ name: file.name, parent: folder, file, lines });
    for (; folder; folder = folder.parent) {
      folder.lines += lines;
      folder.files += 1;
    }
  }
  // Parents come first, so each folder is joined with its only subfolders before they are visited.
  for (const folder of folders.values()) {
    while (folder.children.length === 1 && folder.children[0].children) {
      const [only] = folder.children;
      Object.assign(folder, { name: `${folder.name}/${only.name}`, path: only.path, children: only.children });
      only.children = [];
      for (const child of folder.children) child.parent = folder;
    }
    folder.children.sort((one, other) => other.lines - one.lines);
  }
  const shown = [...folders.values()].filter((folder) => folder.children.length);
  return { root, folders: new Map(shown.map((folder) => [folder.path, folder])) };
}

// Boxes for everything under `top`, each folder before what it holds.
function layOut(top, width, height) {
  const boxes = squarify(top, { x: 0, y: 0, width, height }, 0, top.lines * LEAST_SHARE);
  for (const box of boxes) {
    if (box.node.file) continue;
    const isLarge = box.width > 60 && box.height > 4 * FOLDER_TITLE_HEIGHT;
    box.titled = isLarge ? FOLDER_TITLE_HEIGHT : box.width > 32 && box.height > 2 * SMALL_TITLE_HEIGHT ? SMALL_TITLE_HEIGHT : 0;
    const edge = isLarge ? 3 : Math.min(box.width, box.height) > 14 ? 1 : 0;
    const title = box.titled ? box.titled + 1 : edge;
    const inside = { x: box.x + edge, y: box.y + title, width: box.width - 2 * edge, height: box.height - title - edge };
    for (const child of squarify(box.node, inside, box.depth + 1)) boxes.push(child);
  }
  return boxes;
}

// Bruls, Huizing and van Wijk's method: fill the shorter side with a strip, for as long as its boxes get squarer.
function squarify({ children }, { x, y, width, height }, depth, fewestLines = 0) {
  const size = (node) => Math.max(node.lines, fewestLines);
  let lines = children.reduce((sum, node) => sum + size(node), 0);
  const boxes = [];
  for (let start = 0, end = 0; start < children.length; start = end) {
    const [side, scale] = [Math.min(width, height), (width * height) / lines];
    let [held, best] = [0, Infinity];
    for (; end < children.length; end++) {
      const square = (((held + size(children[end])) * scale) / side) ** 2;
      const worst = Math.max((size(children[start]) * scale) / square, square / (size(children[end]) * scale));
      if (worst > best) break;
      [held, best] = [held + size(children[end]), worst];
    }
    const upright = width >= height;
    const thickness = ((upright ? width : height) * held) / lines;
    let along = upright ? y : x;
    for (const node of children.slice(start, end)) {
      const length = (side * size(node)) / held;
      if (upright) boxes.push({ node, depth, x, y: along, width: thickness, height: length });
      else boxes.push({ node, depth, x: along, y, width: length, height: thickness });
      along += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
    lines -= held;
  }
  return boxes;
}

// The place among `boxes` of the one that lies next in a direction and shares most of the side; or `from`, at the edge.
function nextBox(boxes, from, [right, down]) {
  const [start, length, cross, breadth] = right ? ["x", "width", "y", "height"] : ["y", "height", "x", "width"];
  const own = boxes[from];
  let [best, widest] = [from, 0.001];
  boxes.forEach((box, at) => {
    const [before, after] = right + down > 0 ? [own, box] : [box, own];
    const shared = Math.min(own[cross] + own[breadth], box[cross] + box[breadth]) - Math.max(own[cross], box[cross]);
    if (Math.abs(before[start] + before[length] - after[start]) < 0.01 && shared > widest) [best, widest] = [at, shared];
  });
  return best;
}
