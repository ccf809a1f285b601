"""What wiring says of PHP files beyond their edges: faults, and what a framework loads."""

import pytest

from brownfield.languages.php.blade import php_in
from brownfield.languages.php.extractor import extract

VALID_BLADE = [
    "@php\n$path = match ($kind) { 1 => 'a', default => 'b' }\n@endphp\n{{ $path }}",
    """<x-box :on="$this->{$name}" :type="match ($a) { default => 1 }" />""",
    """<div :class="{ open: isOpen }" @click="toggle()">@{{ a b }} {{{ $old }}}</div>""",
    "<?php if ($a): ?>\nit's\n<?php else: // other ?>\n<?= $b ?>\n<?php endif ?>",
    "@for ($i = 0; $i < 3; $i++) @forelse ($all as $key => $one) {{ ')' }} @empty @endforelse @endfor",
]


@pytest.mark.parametrize("template", VALID_BLADE)
def test_valid_blade_has_no_error_and_keeps_its_lines(template):
    assert extract(template.encode(), "blade.php").error_line == 0
    assert php_in(template + "\n{{ $last }}").count("\n") == template.count("\n") + 1


def test_doctor_names_a_broken_template_and_route_file(repo):
    repo.commit(
        {
            "composer.json": "{}",
            "index.php": "<?php view('home');",
            "resources/views/home.blade.php": "<p>\n{{ $user-> }}\n</p>",
            "config/routes.yaml": "a: [b",
        }
    )
    report = repo.run("doctor").out
    assert "resources/views/home.blade.php:2" in report
    assert "config/routes.yaml" in report
