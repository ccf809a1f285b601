"""What the Ruby resolver finds besides plain edges."""

from tests.support.linking import edges_of, facts_of, link, marked, public_names

GEM = {
    "oak-tree.gemspec": 'Gem::Specification.new { |s| s.name = "oak-tree" }\n',
    "lib/oak/tree.rb": 'require "oak/root"\nmodule Oak\n  autoload :Leaf, "oak/leaf"\nend\n',
    "lib/oak/root.rb": "module Oak\n  class Root; end\nend\n",
    "lib/oak/leaf.rb": "module Oak\n  class Leaf\n    def up = Root.new\n  end\nend\n",
}
APPLICATION = {
    "config/application.rb": "",
    "app/models/user.rb": "class User < Base\n  ROLES = []\nend\n",
    "app/models/base.rb": "class Base\n  LIMIT = 1\nend\n",
    "app/models/category.rb": "class Category; end\n",
}


def test_kinds_of_require():
    source = """
        require File.expand_path("../a", __FILE__)
        autoload :B, "#{__dir__}/b"
        def later = require_relative("c")
        Dir[File.join(__dir__, "plugins/**/*.rb")].sort.each { |file| require file }
        Dir.glob("#{__dir__}/more/*.rb") { |file| require file }
        loader.require "d"
        """
    files = dict.fromkeys(["a.rb", "b.rb", "c.rb", "lib/d.rb", "plugins/x/e.rb", "more/f.rb", "more/x/g.rb"], "")
    assert edges_of({**files, "main.rb": source}, "main.rb") == {
        "a.rb": "import",
        "b.rb": "dynamic",
        "c.rb": "dynamic",
        "plugins/x/e.rb": "convention",
        "more/f.rb": "convention",
    }


def test_a_constant_is_a_reference_only_where_it_is_autoloaded():
    assert edges_of(GEM, "lib/oak/leaf.rb") == {"lib/oak/root.rb": "via"}
    with_loader = {**GEM, "lib/oak/tree.rb": "Zeitwerk::Loader.for_gem.setup\n"}
    assert edges_of(with_loader, "lib/oak/leaf.rb") == {"lib/oak/root.rb": "reference"}


def test_an_inherited_constant_leads_to_the_ancestor():
    files = {**APPLICATION, "app/models/admin.rb": "class Admin < User\n  def limit = LIMIT\nend\n"}
    assert edges_of(files, "app/models/admin.rb") == {"app/models/user.rb": "reference", "app/models/base.rb": "via"}


def test_a_gem_publishes_its_main_file_and_what_that_autoloads(repo):
    assert set(marked(GEM, "published")) == {"lib/oak/tree.rb", "lib/oak/leaf.rb"}
    repo.commit(GEM)
    assert repo.json("score", "lib/oak/tree.rb")["contract_reason"] == "the main file of the gem `oak-tree`"


def test_rails_loads_files_by_convention():
    loaded = ["config/application.rb", "config/routes.rb", "app/controllers/a_controller.rb", "lib/a.rake", "config.ru"]
    assert set(marked({**APPLICATION, **dict.fromkeys(loaded, "")}, "loaded")) == set(loaded)


def test_missing_requires():
    source = """\
        require "json"
        require "oak/tree/gone"
        require_relative "lost"
        begin
          require_relative "optional"
        rescue LoadError
        end
        """
    links = link({**GEM, "lib/oak/bark.rb": source}, "lib/oak/bark.rb")
    assert [name for name, _, _ in links.unresolved_imports] == ["oak/tree/gone", "lost"]
    assert links.absences[:2] == [("oak/tree/gone", 2), ("lost", 3)]
    assert "optional" not in dict(links.absences)


def test_a_removed_constant_is_absent_unless_it_is_probed_or_generated():
    job = {"app/jobs/a.rb": "User::ROLES\nCategory if defined?(Category)\nBase::LIMIT\n"}
    assert set(link(APPLICATION | job, "app/jobs/a.rb").found) == {"User::ROLES", "Category", "Base::LIMIT"}
    after = {"app/models/user.rb": "class User; end\n", "app/models/base.rb": "class Base\n const_set(a, 1)\nend\n"}
    assert link(after | job, "app/jobs/a.rb").absences == [("User::ROLES", 1)]


def test_public_names():
    source = """
        module Shop
          class Cart
            def total(tax); end
            def self.open; end
            private def audit; end
            private
            def secret; end
          end
        end
        """
    names = public_names("a.rb", source)
    assert set(names) == {"Shop", "Cart", "Shop::Cart#total", "Shop::Cart.open"}


def test_real_errors_are_flagged_and_gaps_in_the_grammar_are_not():
    assert facts_of("a.rb", "def a(&)\n  b(\n    1,\n    &\n  )\nend\n").error_line == 0
    broken = facts_of("a.rb", 'require "a"\ndef b(\n')
    assert broken.error_line
    assert [each.module for each in broken.imports] == ["a"]


def test_deep_nesting():
    files = {"a.rb": 'require_relative "b"\n' + "module A\nB\n" * 5000 + "end\n" * 5000, "b.rb": ""}
    assert edges_of(files, "a.rb") == {"b.rb": "import"}


def test_a_pull_request_that_deletes_a_model_breaks_its_users(repo):
    base = repo.commit({**APPLICATION, "app/jobs/a.rb": "\nCategory.all\n"})
    repo.commit({"app/models/category.rb": None})
    [broken] = repo.json("pr", "--base", base)["broken_imports"]
    assert (broken["path"], broken["line"]) == ("app/jobs/a.rb", 2)
