"""TypeScript leaves out an import whose names are used only as types, so it makes no cycle."""

import pytest

TREE = "import { prune } from './prune';\nexport class Tree {}\nexport const tend = () => prune(new Tree());\n"


@pytest.mark.parametrize(
    ("use", "options", "kind"),
    [
        ("export const prune = (tree: Tree): Tree => tree; // a Tree", "{}", "type"),
        ("export const prune = (tree: Tree) => new Tree();", "{}", "import"),
        ("export const prune = (tree: unknown) => tree instanceof Tree;", "{}", "import"),
        ("export class Pruned extends Tree {}\nexport const prune = 1;", "{}", "import"),
        ("@Injectable()\nexport class prune { constructor(tree: Tree) {} }", "{}", "import"),
        ("export const prune = (tree: Tree) => tree;", '{ "verbatimModuleSyntax": true }', "import"),
    ],
)
def test_the_kind_of_a_plain_import(repo, use, options, kind):
    prune = f"import {{ Tree }} from './tree';\n{use}\n"
    repo.write({"tsconfig.json": f'{{ "compilerOptions": {options} }}', "tree.ts": TREE, "prune.ts": prune})
    assert repo.edges()["prune.ts", "tree.ts"] == kind
    assert bool(repo.json("cycles")["cycles"]) == (kind == "import")
