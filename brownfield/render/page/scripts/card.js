// The scorecard. The page's address decides which one is open.

// The score and its factors stand side by side.
const NARROW_SECTIONS = 2;
const SECTION_OF_ADVICE = 3;

function startCard() {
  const [dialog, copy] = [byId("card"), byId("copy-link")];
  let opener = null;

  async function follow({ file: path }) {
    if (!path) return dismiss();
    const [file, { scroll = 0 }] = [filesByPath.get(path), memory()];
    const card = file && (await cardOf(file));
    if (path !== address().file) return; // another was chosen meanwhile
    fill(byId("card-title"), element("span.faint", "Risk Score — "), element("code", breakable(path)));
    fill(byId("card-body"), file ? cardSections(card) : element("p", "This report has no such file."));
    fill(copy, "Copy link");
    if (!dialog.open) {
      opener = document.activeElement;
      dialog.showModal();
    }
    hideTip();
    byId("card-title").focus({ preventScroll: true });
    dialog.scrollTop = scroll;
  }

  // The focus goes back to where it was. A card that came from a link has no such place.
  function dismiss() {
    if (!opener) return;
    dialog.close();
    const isUsable = opener.isConnected && opener !== document.body;
    (isUsable ? opener : byId("lead")).focus({ preventScroll: true });
    opener = null;
  }

  const leave = () => go({ file: "" });
  addressWatchers.push(follow);
  dialog.onscroll = () => dialog.open && remember({ scroll: dialog.scrollTop });
  dialog.oncancel = (event) => (event.preventDefault(), leave());
  dialog.onclose = () => dialog.open || !opener || leave(); // a browser may close it without asking
  dialog.onclick = (event) => {
    remember({ scroll: dialog.scrollTop });
    if (event.target === dialog && event.clientX < dialog.offsetLeft) leave();
  };
  byId("close-card").onclick = leave;
  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(location.href);
      fill(copy, "Copied");
    } catch {
      fill(copy, "Copy the address");
    }
  };
}

function cardSections(card) {
  const [opening, sections] = [element("section.whole.opening"), []];
  for (const drawn of drawBlocks(card.blocks)) {
    if (drawn.tagName === "H3") sections.push(element(sections.length < NARROW_SECTIONS ? "section" : "section.whole"));
    (sections.at(-1) ?? opening).append(drawn);
  }
  sections[0].classList.add("overall");
  sections.at(-1).classList.add("next-step");
  const relations = relationsOf(card);
  const [related, buttonTo] = relatedFiles(relations);
  opening.append(element("div.jumps", relations.map((relation) => buttonTo(relation, relationTitle(relation)))));
  const tests = relations.at(-1);
  if (tests.rows.length > 1) {
    sections[SECTION_OF_ADVICE].append(element("div.jumps", buttonTo(tests, `List all ${count(tests.rows.length, "test")}`)));
  }
  if (card.lacks_functions) {
    const note = "To see whether it has complex functions, run `brownfield score` on it.";
    sections[NARROW_SECTIONS].append(element("p.faint", spans(note)));
  }
  return [opening, sections, related];
}
