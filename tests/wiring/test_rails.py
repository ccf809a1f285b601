"""What the cases cannot show of Rails: broken templates, the routes as they are drawn, and marks."""

import random

import pytest

from brownfield.languages.ruby.extractor import extract, parse_mended
from brownfield.languages.ruby.frameworks.inflections import Inflector
from brownfield.languages.ruby.frameworks.route_drawing import Drawing, Scope


@pytest.mark.parametrize(
    ("extension", "source"),
    [
        ("erb", "é <% case a %><% when 1 -%>\n<%% Not %><%# Not %><%= Cart.new # Not %><% end %>"),
        ("haml", "- case a\n- when 1\n  %p(a=b c='d')= f Cart,\n    1\n- else\n  - b.each do |c| # Not\n    Not"),
        ("slim", '- if a\n  a(b="#{f("c")}")\n    = Cart.each do |c|\n      | Not\njavascript:\n  Not = 1\n'),
        ("haml", "%a{attributes, b: Cart}\n"),
        ("rb", "def f(&)\n  g Cart, a: 1, &\nend\n"),
    ],
)
def test_a_sound_template_has_its_constants_and_no_error(extension, source):
    facts = extract(source.encode(), extension)
    assert [each.name for each in facts.references] == ["Cart"]
    assert facts.error_line == 0


def test_routes_are_drawn_with_the_names_that_rails_gives():
    source = b"""
        resources :sheep, only: :index do
          resource :coat, only: :edit, module: :farm
          get :count, on: :collection
        end
        namespace(:hooks) { post "mail" }
        get "help/terms"
        get "old", to: redirect("/")
        """
    drawing = Drawing(Inflector([]), lambda name: None)
    drawing.read(parse_mended(source), Scope("config/routes.rb"))
    assert [(each.path.strip("/"), each.controller, each.action, each.name) for each in drawing.routes] == [
        ("sheep/:id/coat/edit", "farm/coats", "edit", "edit_sheep_coat"),
        ("sheep/count", "sheep", "count", "count_sheep_index"),
        ("sheep", "sheep", "index", "sheep_index"),
        ("hooks/mail", "hooks", "mail", "hooks_mail"),
        ("help/terms", "help", "terms", "help_terms"),
        ("old", "", "", "old"),
    ]


def test_a_broken_template_or_routes_file_costs_only_itself(repo):
    repo.commit(
        {
            "config/application.rb": "",
            "config/routes.rb": "Rails.application.routes.draw do\n  resources :carts do (\n",
            "app/models/cart.rb": "class Cart; end\n",
            "app/views/carts/show.html.erb": "<%= Cart.name %>\n",
            "app/views/carts/new.html.erb": "<% if ( %>\n",
        }
    )
    report = repo.run("doctor").out
    assert "config/routes.rb" in report
    assert "app/views/carts/new.html.erb" in report
    dependents = repo.json("blast", "app/models/cart.rb")["dependents"]
    assert [each["path"] for each in dependents] == ["app/views/carts/show.html.erb"]


def test_a_link_to_a_page_depends_on_its_handler_and_passes_nothing_on(repo):
    repo.commit(
        {
            "config/application.rb": "",
            "config/routes.rb": "resources :carts\nresources :homes\n",
            "app/controllers/carts_controller.rb": "class CartsController; end\n",
            "app/controllers/homes_controller.rb": "class HomesController; end\n",
            "app/views/carts/index.html.erb": "Carts\n",
            "app/views/homes/index.html.erb": "<%= link_to 'Carts', carts_path %>\n",
            "test/buying_test.rb": "get carts_path\n",
            "test/landing_test.rb": "get homes_path\n",
        }
    )

    def reach(path):
        blast = repo.json("blast", path)
        return {each["path"] for each in blast["dependents"] + blast["tests"]} - {"config/routes.rb"}

    assert reach("app/controllers/carts_controller.rb") == {"app/views/homes/index.html.erb", "test/buying_test.rb"}
    assert reach("app/views/carts/index.html.erb") == {"app/controllers/carts_controller.rb", "test/buying_test.rb"}


def test_what_a_computed_name_may_mean_is_loaded_and_has_no_edge(repo):
    loaded = ["app/views/kinds/_gift.html.erb", "app/models/rules/sale.rb", "app/views/carts/_cart.html.erb"]
    files = {
        "config/application.rb": "",
        "app/views/carts/show.html.erb": '<%= render "kinds/#{kind}" %>',
        "app/views/kinds/_gift.html.erb": "Gift",
        "app/views/carts/_cart.html.erb": "Cart",
        "app/views/carts/_old.html.erb": "Old",
        "app/models/cart.rb": "class Cart\n  def rule = Rules.const_get(kind)\nend\n",
        "app/models/rules/sale.rb": "class Rules::Sale; end\n",
    }
    repo.commit(files)
    assert repo.json("export")["edges"] == []
    unused = repo.run("blast", "app/views/carts/_old.html.erb").out
    assert "understates" not in unused
    assert all("understates" in repo.run("blast", path).out for path in loaded)


def test_edits_to_routes_templates_and_inflections_keep_an_update_equal_to_a_full_map(repo):
    versions = {
        "config/routes.rb": ["resources :geese", "namespace(:admin) { draw :more }", "root 'geese#index'\ndraw :more"],
        "config/routes/more.rb": ["resources :geese", "get 'x' => 'geese#show', as: :goose", None],
        "config/initializers/words.rb": ["Inflector.inflections { |i| i.irregular 'goose', 'geese' }", None],
        "app/controllers/geese_controller.rb": ["class GeeseController; end", None],
        "app/controllers/admin/geese_controller.rb": ["class Admin::GeeseController < GeeseController; end"],
        "app/views/geese/index.html.erb": ["<%= render @geese %>", "<%= honk goose_path(1) %>", None],
        "app/views/geese/_goose.html.haml": ["= honk", None],
        "app/helpers/geese_helper.rb": ["module GeeseHelper\n  def honk; end\nend", "module GeeseHelper; end"],
        "test/geese_test.rb": ["get '/admin/geese'", "get goose_url(1)"],
    }
    repo.write({"config/application.rb": "", **{path: texts[0] for path, texts in versions.items()}})
    chance, seen, files = random.Random(1), set(), {path: texts[0] for path, texts in versions.items()}
    for _ in range(12):
        path = chance.choice(sorted(path for path, texts in versions.items() if len(texts) > 1))
        files[path] = chance.choice([text for text in versions[path] if text != files[path]])
        updated = repo.write({path: files[path]}).json("export")["edges"]
        repo.run("map", "--full")
        assert updated == repo.json("export")["edges"], path
        seen.add(str(updated))
    assert len(seen) > 5
