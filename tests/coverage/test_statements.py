"""Each line opens with what the report says: `+` ran, `-` missed, or nothing. `~` is a later line of a missed one."""

import pytest

from brownfield.coverage.lines import LineCoverage
from brownfield.coverage.source import lines_not_run

SOURCES = {
    "a.py": """\
+def fee(kilos):
-    prices = {
~        "a": max(
             # a comment (
~            kilos * 2,
         ),
     }
-    text = '''one (
~    two'''
-    total = kilos + \\
~        1
     if debug:  # pragma: no cover
         log()
+ran = max(
     1,
 )""",
    "a.ts": """\
+const options = {
-  onError: () => fail(),
   retries: 3,
 };
+load(() => {
-  return rows
~    .filter(Boolean);
 }, 10)
   .then(show);
 function never() {
-  later(() => {
-    go();
~  }, 10);
-  if (a &&
~      b) {
     // istanbul ignore next
     ignored();
   } else {
-    go();
   }
 }""",
    "A.java": """\
-class A {
   static int used() {
+    return 1;
   }
   static String unused() {
-    return name
~      + "suffix";
   }
 }""",
    "a.rb": """\
+def send
-  deliver to: user,
~    subject: "Hi"
-  rows.empty?
 end""",
}


@pytest.mark.parametrize("path", SOURCES)
def test_the_later_lines_of_a_missed_statement_did_not_run(path):
    lines = SOURCES[path].split("\n")

    def marked(marks):
        return [number for number, line in enumerate(lines, 1) if line[0] in marks]

    source = "\r\n".join(line[1:] for line in lines)
    assert sorted(lines_not_run(LineCoverage(marked("+-"), marked("+")), path, [(1, source)])) == marked("-~")
