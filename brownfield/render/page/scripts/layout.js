// The treemap's geometry: the tree of folders, and a rectangle for each node.

const FOLDER_TITLE_HEIGHT = 19;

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
  return root;
}

// Boxes for everything under `top`, each folder before what it holds.
function layOut(top, width, height) {
  const boxes = squarify(top, { x: 0, y: 0, width, height }, 0);
  for (const box of boxes) {
    if (box.node.file) continue;
    box.titled = box.width > 44 && box.height > 3 * FOLDER_TITLE_HEIGHT;
    const edge = box.titled ? 3 : Math.min(box.width, box.height) > 14 ? 1 : 0;
    const title = box.titled ? FOLDER_TITLE_HEIGHT + 1 : edge;
    const inside = { x: box.x + edge, y: box.y + title, width: box.width - 2 * edge, height: box.height - title - edge };
    for (const child of squarify(box.node, inside, box.depth + 1)) boxes.push(child);
  }
  return boxes;
}

// Bruls, Huizing and van Wijk's method: fill the shorter side with a strip, for as long as its boxes get squarer.
function squarify({ children, lines }, { x, y, width, height }, depth) {
  const boxes = [];
  for (let start = 0, end = 0; start < children.length; start = end) {
    const [side, scale] = [Math.min(width, height), (width * height) / lines];
    let [held, best] = [0, Infinity];
    for (; end < children.length; end++) {
      const square = (((held + children[end].lines) * scale) / side) ** 2;
      const worst = Math.max((children[start].lines * scale) / square, square / (children[end].lines * scale));
      if (worst > best) break;
      [held, best] = [held + children[end].lines, worst];
    }
    const upright = width >= height;
    const thickness = ((upright ? width : height) * held) / lines;
    let along = upright ? y : x;
    for (const node of children.slice(start, end)) {
      const length = (side * node.lines) / held;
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
