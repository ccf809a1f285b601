"""How `go test` and Ginkgo declare, skip and collect tests."""

from brownfield.languages.checks.suites import Suites

SUITES = Suites(
    r"^func (?:\([^)]*\) )?(?:Test(?![a-z]|Main\()|Benchmark|Fuzz)|\bt\.Run\(|\bIt\(",
    r"(?:\b(?:tt?|b|f|tb)|\.T\(\))\.Skipf?\(|\.SkipNow\(|^\tos\.Exit\(0\)|(?<![\w.])[FPX](?:It|Describe|Context|When|Entry)\(",
    constraint=r"^//go:build .*",
    ignored=r"/testdata/|/[_.][^/]*$",
)
