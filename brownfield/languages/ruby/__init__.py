"""Ruby: requires, and constants as Ruby and Rails look them up."""

from brownfield.languages.notation import LIKE_RUBY
from brownfield.languages.record import Coverage, Language, Migrations, Tests

_RUBY = Language(
    "ruby",
    "rb rake gemspec ru",
    LIKE_RUBY,
    control_flow="elsif|unless|until|case|when|loop|begin|rescue|ensure|raise|retry|next|abort",
    manifests="gemfile *.gemspec",
    generated_endings="_pb.rb",
    configuration="^(?!.*/lib/).*/config/",
    tests=Tests(r".*_spec\.rb", never="app/models/", in_spec_folders=True),
    coverage=Coverage(
        "`bundle exec rake`, with SimpleCov started in the test helper",
        {".rspec": "`bundle exec rspec`, with SimpleCov started in the spec helper"},
    ),
    migrations=Migrations(
        paths=r"db/[^/]*schema\.rb$",
        named_for_tables=True,
        declaration=r"class \w+ < ActiveRecord::Migration\b",
        signs=("::Migration",),
        destructive=r"\b(?:drop_\w++|remove_\w++|rename_\w++|change_column(?:_null|_default)?|truncate(?:_tables)?)\b"
        r"(?![:?])|\.(?:remove|rename|change(?:_null|_default)?|delete(?:_all|_by)?|destroy(?:_all|_by)?)\b",
        rollback=r"\bdef (?:self\.)?down\b|\b\w++\.down(?= *+(?:do\b|\{))",
    ),
)
LANGUAGES = (_RUBY,)
