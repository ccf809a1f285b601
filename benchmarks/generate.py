"""Generates a monorepo: Python, TypeScript, Go and Java, with hubs, barrels, one long cycle and a long history."""

import argparse
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import git

FILES_PER_FOLDER = 25
FOLDERS_PER_GROUP = 20
# Of all files. The cycle is in TypeScript, and holds a fifth of them.
SHARES = {"ts": 0.4, "py": 0.3, "go": 0.15, "java": 0.15}
CYCLE_SHARE = 0.2
CYCLE_START = 250
HUBS = 10
SUBJECTS = ["fix: handle an empty order", "feat: add an option", "refactor: tidy up", "Avoid a crash", "Update totals"]
MANIFESTS = {
    "web/package.json": '{"name": "web", "private": true}',
    "web/tsconfig.json": '{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}',
    "api/pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
    "api/shop/__init__.py": "",
    "svc/go.mod": "module example.com/svc\n",
    "jvm/pom.xml": "<project><artifactId>shop</artifactId></project>",
}
# Each makes a function of about 300 bytes; a file has up to 30.
FUNCTIONS = {
    "ts": """
/** Sums the orders that pass the limit. */
export function total{id}(orders: Array<{{ price: number }}>, limit = {number}): number {{
  let sum = 0;
  for (const order of orders) {{
    if (order.price > limit) {{
      sum += {call}(order.price, `order ${{limit}}`);
    }}
  }}
  return sum;
}}
""",
    "py": '''

def total{id}(orders: list[dict], limit: int = {number}) -> int:
    """Sums the orders that pass the limit."""
    result = 0
    for order in orders:
        if order["price"] > limit:  # cheap ones are free
            result += {call}(order["price"], f"order {{limit}}")
    return result
''',
    "go": """
// Total{id} sums the orders that pass the limit.
func Total{id}(orders []int, label string) int {{
\tsum := {number}
\tfor _, price := range orders {{
\t\tif price > sum {{
\t\t\tsum += {call}(orders[1:], label+" order")
\t\t}}
\t}}
\treturn sum
}}
""",
    "java": """
    /** Sums the orders that pass the limit. */
    public static int total{id}(int[] orders, String label) {{
        int sum = {number};
        for (int price : orders) {{
            if (price > sum) {{
                sum += {call}(orders, label + " order");
            }}
        }}
        return sum;
    }}
""",
}


def folder_of(number: int) -> str:
    folder = number // FILES_PER_FOLDER
    return f"g{folder // FOLDERS_PER_GROUP}/p{folder}"


def path_of(language: str, number: int) -> str:
    root = {"ts": "web/src", "py": "api/shop", "go": "svc", "java": "jvm/src/main/java/shop"}[language]
    return f"{root}/{folder_of(number)}/{'M' if language == 'java' else 'm'}{number}.{language}"


def source(language: str, number: int, cycle_size: int) -> str:
    """A file uses a hub, its neighbours and a few earlier files, so the only cycle is the one put there."""
    chance = random.Random(f"{language}{number}")
    picks = [chance.randrange(HUBS), *(number - chance.randint(1, 40) for _ in range(4))]
    picks += [chance.randrange(number + 1) for _ in range(3)]
    used = sorted({other for other in picks if 0 <= other < number})
    if language == "ts" and CYCLE_START <= number < CYCLE_START + cycle_size:
        used = sorted({*used, CYCLE_START + (number - CYCLE_START - 1) % cycle_size})
    imports, calls = zip(*(_use(language, number, other) for other in used), strict=True) if used else ((), ("max",))
    functions = "".join(
        FUNCTIONS[language].format(id=f"{number}x{each}", number=chance.randrange(99), call=calls[each % len(calls)])
        for each in range(max(len(calls), min(30, round(chance.lognormvariate(2.3, 0.6)))))
    )
    header = "".join(dict.fromkeys(imports))
    if language == "go":
        return f"package p{number // FILES_PER_FOLDER}\n\n{header}{functions}"
    if language == "java":
        package = folder_of(number).replace("/", ".")
        return f"package shop.{package};\n\n{header}\npublic class M{number} {{{functions}}}\n"
    return header + functions


def _use(language: str, number: int, other: int) -> tuple[str, str]:
    """The import that a file needs to call another's first function, and the name to call."""
    folder, name = folder_of(other), f"total{other}x0"
    nearby, dotted = folder == folder_of(number), folder.replace("/", ".")
    through_barrel = not nearby and other % 3 == 0
    if language == "ts":
        module = f"./m{other}" if nearby else f"@/{folder}" if through_barrel else f"@/{folder}/m{other}"
        return f'import {{ {name} }} from "{module}";\n', name
    if language == "py":
        module = f".m{other}" if nearby else f"shop.{dotted}" if through_barrel else f"shop.{dotted}.m{other}"
        return f"from {module} import {name}\n", name
    if language == "go":
        qualifier = "" if nearby else f"p{other // FILES_PER_FOLDER}."
        return "" if nearby else f'import "example.com/svc/{folder}"\n', f"{qualifier}Total{other}x0"
    return "" if nearby else f"import shop.{dotted}.M{other};\n", f"M{other}.{name}"


def barrels(language: str, count: int) -> Iterator[tuple[str, str]]:
    for start in range(0, count, FILES_PER_FOLDER):
        members = range(start, min(count, start + FILES_PER_FOLDER))
        folder = path_of(language, start).rpartition("/")[0]
        if language == "ts":
            yield f"{folder}/index.ts", "".join(f'export * from "./m{each}";\n' for each in members)
        elif language == "py":
            yield f"{folder}/__init__.py", "".join(f"from .m{each} import total{each}x0\n" for each in members)
            yield f"{folder.rpartition('/')[0]}/__init__.py", ""


def commits(files: int, total: int) -> Iterator[tuple[str, dict[str, str]]]:
    """Files arrive a folder at a time, and the other commits edit one to three files of a folder that is there."""
    chance, cycle_size = random.Random(1), int(files * CYCLE_SHARE)
    counts = {language: int(files * share) for language, share in SHARES.items()}
    yield "Start", MANIFESTS | {path: text for each in counts.items() for path, text in barrels(*each)}
    folders = [(language, start) for language, count in counts.items() for start in range(0, count, FILES_PER_FOLDER)]
    folders.sort(key=lambda folder: folder[1] / counts[folder[0]])
    spacing = max(1, total // 2 // len(folders))
    for step in range(total - 1):
        present = min(len(folders), step // spacing + 1)
        is_new = step % spacing == 0 and step // spacing < len(folders)
        language, start = folders[present - 1 if is_new else chance.randrange(present)]
        members = range(start, min(counts[language], start + FILES_PER_FOLDER))
        chosen = members if is_new else chance.choices(members, k=chance.randint(1, 3))
        note = f"{'#' if language == 'py' else '//'} revision {step}\n"
        yield chance.choice(SUBJECTS), {path_of(language, n): source(language, n, cycle_size) + note for n in chosen}


def generate(folder: Path, files: int) -> None:
    folder.mkdir(parents=True)
    git(folder, "init", "--initial-branch=main")
    importer = subprocess.Popen(["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE, text=True)
    total = 2 * files
    for step, (subject, changed) in enumerate(commits(files, total)):
        author, moment = step * 7 % 300, 1_500_000_000 + step * 250_000_000 // total
        lines = [f"commit refs/heads/main\ncommitter Author {author} <a{author}@example.com> {moment} +0000\n"]
        lines.append(f"data {len(subject)}\n{subject}\n")
        lines += [f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in changed.items()]
        importer.stdin.write("".join(lines))
    importer.communicate()
    git(folder, "reset", "--hard")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=100_000, help="there are twice as many commits")
    options = parser.parse_args()
    generate(options.folder, options.files)
