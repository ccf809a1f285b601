"""Files of a workspace that only a tool or the platform starts."""

import pytest

FILES = {
    "package.json": '{ "name": "workspace" }',
    "apps/api/project.json": "{}",
    "apps/api/src/main.ts": "NestFactory.create(AppModule);",
    "apps/api/eslint.config.cjs": "module.exports = [];",
    "apps/api/.storybook/main.mjs": "export default {};",
    "apps/api/src/old.ts": "export const old = 1;",
    "server.js": "app.use(express.static('site'));",
    "site/terms.html": "<script>track()</script>",
}


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("apps/api/src/main.ts", "the application's entry"),
        ("apps/api/eslint.config.cjs", "a tool's configuration"),
        ("apps/api/.storybook/main.mjs", "a tool's configuration"),
        ("site/terms.html", "a page in a static folder"),
        ("apps/api/src/old.ts", "Nothing imports it"),
    ],
)
def test_card_says_what_starts_a_file(repo, path, words):
    assert words in " ".join(repo.write(FILES).run("score", path).out.split())
