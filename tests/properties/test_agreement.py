"""Our readers agree with git, and with themselves however a file is saved."""

import random
from codecs import BOM_UTF8

from brownfield.change.reading.patch import read_patch
from brownfield.history.log import read_commits
from brownfield.history.people import Mailmap
from brownfield.mapping.extraction import normalised
from brownfield.repository.codeowners import Codeowners, CodeownersFile
from brownfield.repository.git import Git
from brownfield.repository.globs import glob_verdict
from brownfield.roles.attributes import attribute_lookup, linguist_rules
from tests.properties.samples import projects
from tests.properties.targets import Blobs, all_links

NAMES = ["a b", "a b/b b/c", 'q"', "tab\t", "line\nbreak", "é", "back\\", "-x", ":100644 x", "x and y", "b/a", "end "]
LINES = ["", " ", "-- a", "++ b", "@@ -1 +1 @@", "\\ No newline", "diff --git a/x b/x", "-- ", "é\f", "a\rb", "x", "y"]
FOLDERS = ["", "a/", "b/", "a/b/", "b/a/a/"]
GLOBS = ["a", "b", "*", "**", "*.c", "a?", "*a*b*", "B.c", "[a-b]*", "[!a]*", "[^a]*", r"\[a]", "[][]a?", "[a", ""]
GLOBS += ["a[[:space:]]b", "[[:upper:]].c"]
PATHS = [folder + name for folder in FOLDERS for name in ("a.c", "ab", "B.c", "[a]", "a b")]


def random_history(repo, chance):
    """[(sha, message, {path: text})]"""
    names, files, history = [f"{number}/{name}" for number, name in enumerate(NAMES)], {}, []
    for _ in range(12):
        before = dict(files)
        for name in chance.sample(names, 5):
            lines = files.pop(name, "").split("\n")
            at = chance.randint(0, len(lines))
            lines[at : at + chance.randint(0, 2)] = chance.choices(LINES, k=chance.randint(0, 9))
            if chance.random() < 0.9:
                files[chance.choice([name, name, chance.choice(names)])] = "\n".join(lines)
        message = "\n".join(["Change", *chance.choices([":100644 100644", "commit a", "0" * 40, "é"], k=2)])
        edits = dict.fromkeys(before.keys() - files.keys()) | {name: text.encode() for name, text in files.items()}
        history.append((repo.commit(edits, message), message, dict(files)))
    return history


def lines_of(text):
    return text.removesuffix("\n").split("\n") if text else []


def test_replaying_a_diff_gives_the_next_commit(repo):
    chance, files = random.Random(1), {}
    for sha, _, expected in random_history(repo, chance):
        options = [f"-U{chance.choice([0, 1, 3])}", chance.choice(["-M", "--no-renames"])]
        before = dict(files)
        diffs = read_patch(Git(str(repo.root)).run("show", "--format=", *options, sha))[0]
        for diff in diffs:
            files.pop(diff.old_path, None)
        for diff in (diff for diff in diffs if diff.status != "deleted"):
            removed = {number for excerpt in diff.before for number, _ in excerpt.changed_lines()}
            lines = [line for number, line in enumerate(before.get(diff.old_path, []), 1) if number not in removed]
            for number, line in diff.added_lines():
                lines.insert(number - 1, line)
            files[diff.path] = lines
        assert files == {path: lines_of(text) for path, text in expected.items()}


def test_replaying_the_log_gives_each_commit(repo):
    history, blobs = random_history(repo, random.Random(2)), {}
    commits = read_commits(Git(str(repo.root)), [sha for sha, *_ in history], has_blobs=True)
    for commit, (sha, message, files) in zip(commits, history, strict=True):
        assert (commit.sha, commit.message.strip(), commit.author_name) == (sha, message, "Author A")
        for change in commit.changes:
            assert blobs.pop(change.old_path, "0" * 40) == change.old_blob
        blobs |= {change.path: change.blob for change in commit.changes if change.status != "D"}
        assert blobs.keys() == files.keys()


def test_mailmap_agrees_with_git(repo):
    chance = random.Random(3)
    names, addresses = ["Author A", "author a", "Author B"], ["a@x", "A@x", "b@x"]
    people = [(name, address) for name in names for address in addresses]
    parts = [*names, *(f"<{address}>" for address in addresses * 3), "#", "<>", "<", "\t"]
    for _ in range(150):
        text = "".join(" ".join(chance.choices(parts, k=chance.randint(1, 5))) + "\n" for _ in range(4))
        said = repo.write({".mailmap": text.encode()}).git("check-mailmap", *(f"{n} <{a}>" for n, a in people))
        found = [Mailmap(text).canonical(*person) for person in people]
        assert [f"{name} <{address}>".lower() for name, address in found] == said.lower().split("\n"), text


def random_pattern(chance, names):
    return chance.choice(["", "", "/"]) + "/".join(chance.choices(names, k=chance.randint(1, 3)))


def test_attributes_agree_with_git(repo):
    chance = random.Random(4)

    def line():
        form, pattern = chance.choice(["{} ", '"{}" ', " {}\ttext ", "!{} "]), random_pattern(chance, GLOBS)
        spelled = pattern.replace("\\", "\\\\").replace("B", "\\102") if '"' in form else pattern
        return form.format(spelled) + chance.choice(["", "-", "!"]) + "linguist-generated\r\n"

    for _ in range(150):
        files = {f"{folder}.gitattributes": "".join(line() for _ in range(3)).encode() for folder in FOLDERS[:2]}
        said = repo.write(files).git("check-attr", "-z", "linguist-generated", *PATHS).split("\0")[2::3]
        value_of = attribute_lookup(linguist_rules(Blobs(files)), "generated")
        for path, state in zip(PATHS, said, strict=True):
            assert value_of(path) == {"set": True, "unset": False}.get(state), (path, files)


def test_path_patterns_agree_with_gitignore(repo):
    chance = random.Random(6)
    for _ in range(200):
        lines = [random_pattern(chance, GLOBS) + chance.choice(["", "", "/", " "]) for _ in range(2)]
        said = repo.write({".gitignore": "\n".join(lines).encode()}).git("check-ignore", "--", *PATHS, check=False)
        assert list(filter(glob_verdict(lines, skip_invalid=True), PATHS)) == said.splitlines(), lines


def test_many_wildcards_do_not_run_away():
    assert glob_verdict(["*a" * 50 + "*b", "**/a/" * 50 + "b"])("a/" * 100 + "a" * 200) is None


def test_codeowners_agrees_with_gitignore_where_github_says_it_does(repo):
    chance = random.Random(5)
    for _ in range(150):
        pattern = random_pattern(chance, ["a", "b", "**", "*.c", "a?", "a*", "*b*"]) + chance.choice(["", "/"])
        said = repo.write({".gitignore": pattern}).git("check-ignore", "--", *PATHS, check=False)
        owners = Codeowners(CodeownersFile("CODEOWNERS", "github", f"{pattern} @a"))
        assert [path for path in PATHS if owners.owners(path)] == said.splitlines(), pattern


def test_every_sample_resolves_alike_when_saved_on_windows():
    for files in projects():
        resaved = {path: BOM_UTF8 + normalised(data).replace(b"\n", b"\r\n") for path, data in files.items()}
        assert list(map(vars, all_links(resaved))) == list(map(vars, all_links(files)))
