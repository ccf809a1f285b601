"""Code that still names a template which the change deletes or moves."""

import pytest

VIEW = 'from django.shortcuts import render\n\n\ndef log(request):\n    return render(request, "front/log.html")\n'
PAGE = "<p>{{ log }}</p>\n"
BASE = {"manage.py": "", "front/views.py": VIEW, "templates/front/log.html": PAGE}
DELETED = {"templates/front/log.html": None}
RENAMED = DELETED | {"templates/front/events.html": PAGE}

CASES = {
    "deleted": (DELETED, [5]),
    "renamed": (RENAMED, [5]),
    "renamed in the view too": (RENAMED | {"front/views.py": VIEW.replace("log.html", "events.html")}, []),
    "moved to another folder of templates": (DELETED | {"front/templates/front/log.html": PAGE}, []),
    "named only in a comment": (DELETED | {"front/views.py": '# It rendered "front/log.html".\n'}, []),
    "deleted with its view": (DELETED | {"front/views.py": None}, []),
}


@pytest.mark.parametrize("case", CASES)
def test_a_template_that_is_still_named(change, case):
    head, lines = CASES[case]
    places = [(each["path"], each["line"]) for each in change(BASE, head)["possibly_broken_uses"]]
    assert places == [("front/views.py", line) for line in lines]
