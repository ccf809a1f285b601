// One list of all the files that a scorecard's file is joined to, with a filter. Every row is in the document, so the
// browser's own find sees them too.

const EDGE_KINDS = {
  dynamic: "loaded later",
  type: "for types only",
  reference: "a name is used with no import",
  via: "through another file, such as a barrel, a parent type or an interface",
  convention: "joined by a framework, a runner or the build",
};

// The groups of the list. Each has its rows, and says so where they may not be all.
function relationsOf(card) {
  const edges = (links, where) => links.map(([place, kind, line]) => ({ file: files[place], kind, note: `${where} ${line}` }));
  const tests = (places, note) => places.map((place) => ({ file: files[place], note }));
  return [
    {
      name: "Dependents",
      about: "use this file; tests and vendored code are not counted",
      rows: edges(card.dependents, "its line"),
      isKnown: card.knows_dependents,
    },
    { name: "Dependencies", about: "are used by this file", rows: edges(card.dependencies, "line"), isKnown: card.knows_dependencies },
    {
      name: "Tests",
      about: card.indirect_tests.length ? "are the nearest that reach this file" : "use this file, or are named for it",
      rows: [...tests(card.tests, ""), ...tests(card.indirect_tests, "indirect")],
      isKnown: card.knows_dependents,
    },
  ];
}

function relationTitle({ name, rows, isKnown }) {
  return `${name} (${isKnown ? number(rows.length) : rows.length ? `at least ${number(rows.length)}` : "unknown"})`;
}

// Gives the list's section, and a function that makes a button which leads to one of its groups.
function relatedFiles(relations) {
  let chosen = memory().relation ?? "All";
  const [status, list] = [element("p.faint", { role: "status" }), element("div.groups")];
  const filter = searchBox("Filter these files", () => draw(), memory().filter);
  const names = ["All", ...relations.map((relation) => relation.name)];
  const tabs = names.map((name) => element("button", { type: "button", onclick: () => draw(name) }, name));
  const tools = element("div.tools", element("div.switch", { role: "group", ariaLabel: "Show" }, tabs), filter, status);
  const section = element("section.whole.related", element("h3", "Related files"), tools, edgeKey(relations), list);

  function draw(name = chosen) {
    chosen = name;
    tabs.forEach((tab, at) => (tab.ariaPressed = String(names[at] === chosen)));
    const groups = relations.filter((relation) => chosen === "All" || chosen === relation.name);
    const matched = groups.map((group) => matching(group.rows, filter.value, (row) => row.file.path));
    fill(list, groups.map((group, at) => relationGroup(group, matched[at])));
    fill(status, matchesInWords(matched.flat().length, groups.flatMap((group) => group.rows).length));
    remember({ relation: chosen, filter: filter.value });
  }

  function buttonTo(relation, label) {
    const onclick = () => {
      filter.value = "";
      draw(relation.name);
      section.scrollIntoView();
      tabs[names.indexOf(chosen)].focus({ preventScroll: true });
    };
    return element("button", { type: "button", onclick }, label);
  }

  draw();
  return [section, buttonTo];
}

function relationGroup(relation, rows) {
  const none = relation.rows.length ? "None matches." : relation.isKnown ? "None." : "The map cannot see them.";
  const row = ({ file, kind, note }) =>
    element("li", fileRow(file, kind && kind !== "import" && element("span.flag", kind), element("span.faint.note", note)));
  return [
    element("h4", element("b", relationTitle(relation)), element("span.faint", ` ${relation.about}`)),
    rows.length ? element("ul.files", rows.map(row)) : element("p.faint", none),
  ];
}

function edgeKey(relations) {
  const kinds = new Set(relations.flatMap((relation) => relation.rows.map((row) => row.kind)));
  if (![...kinds].some(Boolean)) return null;
  return element("p.key.faint", "The line is where one file uses the other. With no label, it is an import. ", kindsKey(kinds));
}

function kindsKey(kinds) {
  const labelled = Object.keys(EDGE_KINDS).filter((kind) => kinds.has(kind));
  return labelled.map((kind) => [element("span.flag", kind), ` ${EDGE_KINDS[kind]}. `]);
}
