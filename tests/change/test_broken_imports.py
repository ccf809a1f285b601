"""A claim must be certain, and there is one for each statement."""

import pytest

COMPOSER = {"composer.json": '{"autoload": {"psr-4": {"App\\\\": "src/"}}}'}
CART, TAX = (f"<?php\nnamespace App\\Shop;\nclass {name} {{}}\n" for name in ("Cart", "Tax"))
SHOP = COMPOSER | {
    "src/Shop/Cart.php": CART,
    "src/Shop/Tax.php": TAX,
    "run.php": "<?php\nuse App\\Shop\\Cart;\nnew Cart;\n",
}
MOVED_CART = {"src/Shop/Cart.php": None, "src/Old/Cart.php": CART}
CRATE = {"Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\n', "src/lib.rs": "mod cart;\nmod user;\n"}
CRATE |= {"src/cart.rs": "pub fn a() {}\npub fn b() {}\n", "src/user.rs": "use crate::cart::{\n    a,\n    b,\n};\n"}
RAILS = {
    "config/application.rb": "class Application < Rails::Application; end\n",
    "app/models/cart.rb": "class Cart; end\n",
}


def rescuing(error):
    return RAILS | {
        "app/models/user.rb": f"class User\n  def cart\n    Cart.new\n  rescue {error}\n    nil\n  end\nend\n"
    }


CASES = {
    "rust, names in one statement": (CRATE, {"src/cart.rs": ""}, ["src/user.rs:1"]),
    "rust, a file whose mod stays": (CRATE, {"src/cart.rs": None}, ["src/lib.rs:1", "src/user.rs:1"]),
    "php, names in one statement": (
        SHOP | {"run.php": "<?php\nuse App\\Shop\\{\nCart,\nTax};\nnew Cart(new Tax);\n"},
        {"src/Shop/Cart.php": None, "src/Shop/Tax.php": None},
        ["run.php:2"],
    ),
    "php, an unused use": (SHOP | {"run.php": "<?php\nuse App\\Shop\\Cart;\n"}, {"src/Shop/Cart.php": None}, []),
    "php, moved from the autoloader": (SHOP, MOVED_CART, ["run.php:2"]),
    "php, moved and required": (SHOP, MOVED_CART | {"boot.php": "<?php\nrequire 'src/Old/Cart.php';\n"}, []),
    "php, moved to a classmap": (
        SHOP | {"composer.json": '{"autoload": {"psr-4": {"App\\\\": "src/"}, "classmap": ["src/Old/"]}}'},
        MOVED_CART,
        [],
    ),
    "php, never autoloaded": (
        COMPOSER | {"run.php": SHOP["run.php"], "lib/Cart.php": CART},
        {"lib/Cart.php": None, "lib/shop/Cart.php": CART},
        [],
    ),
    "php, polyfills": (
        {
            "old.php": "<?php\nif (!function_exists('str_contains')) { function str_contains() {} }\n"
            "if (PHP_VERSION_ID < 80000) { interface Stringable {} }\n",
            "run.php": "<?php\nstr_contains('a', 'b');\nclass Name implements Stringable {}\n",
        },
        {"old.php": None},
        [],
    ),
    "ruby, a rescued LoadError": (rescuing("LoadError"), {"app/models/cart.rb": None}, []),
    "ruby, a rescued NameError": (rescuing("IOError, NameError"), {"app/models/cart.rb": None}, []),
    "ruby, another rescue": (rescuing("IOError"), {"app/models/cart.rb": None}, ["app/models/user.rb:3"]),
    "ruby, a standard library": ({"lib/set.rb": "", "lib/run.rb": "require 'set'\n"}, {"lib/set.rb": None}, []),
    "python, a standard library": ({"tomllib.py": "", "run.py": "import tomllib\n"}, {"tomllib.py": None}, []),
}


@pytest.mark.parametrize(("base", "head", "places"), CASES.values(), ids=CASES)
def test_claims(change, base, head, places):
    assert [f"{each['path']}:{each['line']}" for each in change(base, head)["broken_imports"]] == places
