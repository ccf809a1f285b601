import pytest

from brownfield.languages.checks.template_logic import logic_of
from brownfield.languages.file_types import language_of
from tests.support.changes import rules

PAGE = '<div class="a"><h1>Hi {{ name }}</h1>{% if admin %}<a href="/x">Go</a>{% endif %}</div>\n'


def keeps_logic(path, old, new):
    before, after = (logic_of(path, text, language_of(path)) for text in (old, new))
    return before is not None and before == after


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.html", PAGE, PAGE.replace("Hi", "Hello &amp; welcome,").replace("Go", "<b>Open</b>")),
        ("a.html", PAGE, PAGE.replace('class="a"', 'class="md:w-1/2 [&>p]:m-0" style="top: 0" aria-label="Card"')),
        ("a.html", PAGE, f"<section>\n  <!-- The card -->{{# Shown to all #}}\n  {PAGE}<hr></section>"),
        ("a.html", "{{ a }}<pre>x = f(1);</pre>", "{{ a }}<pre>x = f(2);</pre>"),
        ("a.html", '<input name="q" placeholder="Find">{{ a }}', '<input name="q" placeholder="Search" />{{ a }}'),
        ("a.html.erb", '<p class="a <%= b > 1 %>">One</p>', '<p class="c <%= b > 1 %>">Two</p>'),
        ("a.blade.php", "@if($a->b)<p>One</p>@endif", "@if($a->b)<p class='x'>Two</p>@endif"),
        ("a.html.erb", '<%= link_to "Edit", url, class: "a" %>', '<%= link_to "Change", url, class: "b" %>'),
        ("a.html.erb", """<p class="<%= on ? 'a' : 'b' %>">""", """<p class="<%= on ? 'c' : '' %>">"""),
        ("a.html", '{% trans "Hi" %} {{ _("Bye") }}', '{% trans "Hello" %} {{ _("So long") }}'),
        ("A.cshtml", "@if (a) {<p>One</p>}", "@if (a) {<p>Two</p>}"),
        ("a.hbs", "<p>{{a}} item</p>", "<p>{{a}} item(s)</p>"),
    ],
)
def test_wording_and_looks_are_not_logic(path, old, new):
    assert keeps_logic(path, old, new)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.html", PAGE, PAGE.replace("admin", "user")),
        ("a.html", PAGE, PAGE.replace("/x", "/y")),
        ("a.html.erb", '<%= link_to "Edit", "/a" %>', '<%= link_to "Edit", "/b" %>'),
        ("a.html.erb", '<%= tag.p class: "js-open" %>', '<%= tag.p class: "js-shut" %>'),
        ("a.html.erb", """<p class="<%= r == 'a' ? 'b' : '' %>">""", """<p class="<%= r == 'c' ? 'b' : '' %>">"""),
        ("a.html", "<p>Hi</p>", '<p>Hi</p><script src="https://cdn.example/a.js"></script>'),
        ("a.html", PAGE, PAGE.replace("name }}", "name }")),
        ("a.html", PAGE, PAGE.replace('"a"', '"a" onclick="go()"')),
        ("a.html", PAGE, PAGE.replace('"a"', '"a')),
        ("a.html", PAGE, PAGE.replace('<a href="/x">Go</a>{% endif %}', '{% endif %}<a href="/x">Go</a>')),
        ("a.html", PAGE, PAGE.replace("Hi {{ name }}", '<b title="{{ name }}">Hi</b>')),
        ("a.html", PAGE, f"{PAGE}<!-- {{{{ secret }}}} -->"),
        ("a.html", PAGE, f"<!-- {PAGE} -->"),
        ("a.html", "<script>if (a <b) go</script>", "<script>if (a <b) stop</script>"),
        ("a.html", '<form><input name="a"></form>', '<form></form><input name="a">'),
        ("a.html", '<p v-if="a"><b>{{ x }}</b></p>', '<p v-if="a"></p><b>{{ x }}</b>'),
        ("a.html", "<option>red</option>", "<option>blue</option>"),
        ("a.html", '<p class="js-save">', '<p class="save">'),
        ("a.html", '<x-alert size="2">', '<x-alert size="3">'),
        ("a.html", "Open {{ site }}/reset", "Open {{ site }}/login"),
        ("a.html", "{% block script %}start(1){% endblock %}", "{% block script %}start(2){% endblock %}"),
        ("a.html", "@if (a > 1) {<p>One</p>}", "@if (a > 2) {<p>One</p>}"),
        ("a.blade.php", "<form>@csrf</form>", "<form></form>"),
        ("a.blade.php", "<p @if($a->b) hidden @endif>", "<p @if($a->c) hidden @endif>"),
        ("A.cshtml", "<p>@Model.Name</p>", "<p>@Model.Email</p>"),
        ("A.cshtml", '<p class="@Model.A">', '<p class="@Model.B">'),
        ("nginx.conf.j2", "listen 80 {{ a }}", "listen 81 {{ a }}"),
        ("prompt.j2", "<rules>Never refund</rules>", "<rules>Always refund</rules>"),
        ("a.html.haml", "- if a\n  %p", "- if b\n  %p"),
    ],
)
def test_all_else_is_logic(path, old, new):
    assert not keeps_logic(path, old, new)


def test_rewording_a_widely_used_template_is_low(change):
    base = {f"templates/page{n}.html": '{% extends "base.html" %}\n' for n in range(12)}
    analysis = change(base | {"templates/base.html": PAGE}, {"templates/base.html": PAGE.replace("Hi", "Hello")})
    assert (analysis["verdict"], len(analysis["dependents"])) == ("low", 12)


def test_an_edit_to_its_logic_is_medium(change):
    analysis = change({"templates/a.html": PAGE}, {"templates/a.html": PAGE.replace("admin", "user")})
    assert rules(analysis, "architecture").keys() == {"not_analysed"}


@pytest.mark.parametrize(("settings", "verdict"), [("", "medium"), ('sensitive-paths = ["templates/"]\n', "high")])
def test_rewording_a_sensitive_template(change, settings, verdict):
    base = {"templates/login.html": PAGE, "brownfield.toml": settings}
    assert change(base, {"templates/login.html": PAGE.replace("Hi", "Hello")})["verdict"] == verdict
