"""What the languages that link by name share. `grammars/README.md` describes the captures and how a language joins."""
