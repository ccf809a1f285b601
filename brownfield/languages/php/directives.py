"""The comments that change what PHP code does."""

from brownfield.languages.checks.directives import Directives

DIRECTIVES = Directives(
    # Doctrine's and Symfony's annotations start with a capital, and their arguments may run over lines.
    r"(?<![\w.])@(?!(?:TODO|FIXME|NOTE|Todo|See)\b)[A-Z][\w\\]*+(?:\((?s:.*)\))?"
    r"|(?<![\w.])@(?:test|dataProvider|depends|group|requires|before\w*|after\w*|expectedException\w*|runIn\w+"
    r"|doesNotPerformAssertions|required|inject)\b[^\r\n]*"
)
