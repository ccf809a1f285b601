// The scorecard. The page's address decides which one is open, so each has a link and Back works.

// The drawing of a file's neighbours follows its score and factors.
const SECTIONS_BEFORE_NEIGHBOURS = 2;

function startCard() {
  const [dialog, copy] = [byId("card"), byId("copy-link")];

  async function follow() {
    const path = addressedPath();
    if (path === null) return dialog.close();
    const file = filesByPath.get(path);
    const content = file ? cardSections(file, await cardOf(file)) : element("p", "This report has no such file.");
    if (path !== addressedPath()) return; // another was chosen meanwhile
    fill(byId("card-title"), element("span.faint", "Risk Score — "), element("code", path));
    fill(byId("card-body"), content);
    fill(copy, "Copy link");
    if (!dialog.open) dialog.showModal();
    hideTip();
    dialog.scrollTop = 0;
    byId("card-title").focus();
  }

  addEventListener("hashchange", follow);
  dialog.onclose = () => {
    if (!dialog.open && addressedPath() !== null) history.pushState(null, "", location.href.split("#")[0]);
  };
  dialog.onclick = (event) => {
    if (event.target === dialog && event.clientX < dialog.offsetLeft) dialog.close();
  };
  byId("close-card").onclick = () => dialog.close();
  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(location.href);
      fill(copy, "Copied");
    } catch {
      fill(copy, "Copy it from the address bar");
    }
  };
  return follow();
}

function cardSections(file, card) {
  const sections = [];
  for (const drawn of drawBlocks(card.blocks)) {
    if (drawn.tagName === "H3") sections.push(element(sections.length < SECTIONS_BEFORE_NEIGHBOURS ? "section" : "section.whole"));
    sections.at(-1).append(drawn);
  }
  return sections.toSpliced(SECTIONS_BEFORE_NEIGHBOURS, 0, neighbourhood(file, card));
}
