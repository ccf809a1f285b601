import random

import pytest

from brownfield.languages.lexing import masked

LANGUAGES = ("python", "typescript", "vue", "go", "rust", "csharp", "cpp", "java", "php", "ruby", "shell", "sql", None)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", "A '#' B # x\nC '''x\n\\''' x''' D"),
        ("python", "# x\rA B C D"),
        ("typescript", "A(/[`'/]x/) B `x\n//x` C /* x\n*/ D // x'"),
        ("typescript", "A = 1 / B / 2 + C / D"),
        ("typescript", "A `x ${B({a: `x//${C}`})} \\${x` D"),
        ("go", 'A `x\\` B \'"\' C "x\\"" D'),
        ("rust", 'A<\'static> B r#"x"x"# C \'"\' D'),
        ("csharp", 'A @"x\\" B """x"x""" C $"x" D'),
        ("cpp", "A 1'000 B R\"y(x)\")y\" C '\\'' D"),
        ("php", "#[A] B # x\nC <<<EOT\nx'\nEOT; D"),
        ("ruby", 'A <<~SQL\n x\'\n SQL\nB\n=begin\nx\n=end\nC "#{x}" D'),
        ("shell", "A $#B # x\nC 'x' D"),
        ("sql", "A 'x''x' B -- x'\nC /* x */ D"),
    ],
)
def test_only_code_is_left(language, text):
    code = masked(text, language).code
    assert "x" not in code
    assert [name for name in "ABCD" if name in code] == list("ABCD")


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_text_keeps_its_lines_and_offsets(language):
    choose = random.Random(1).choices
    parts = [*"\"'`\\/*#\n r@(", '"""', "<<~A", "<<<A", "A", "<!--", "-->", "--", "=begin", "${", "{", "}"]
    for _ in range(200):
        text = "".join(choose(parts, k=30))
        result = masked(text, language)
        for copy in (result.code, result.uncommented):
            assert list(map(len, copy.split("\n"))) == list(map(len, text.split("\n")))
