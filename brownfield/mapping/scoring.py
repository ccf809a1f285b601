"""Recomputes the fan-in, contract and score of the files that an update touched."""

from collections.abc import Iterable

from brownfield.languages.registry import family_of
from brownfield.repository.globs import glob_matcher
from brownfield.risk.contracts import contract_reason
from brownfield.risk.score import file_score
from brownfield.settings import Settings
from brownfield.store.database import LIST, Database, as_list
from brownfield.store.files import COUNTS_AS_DEPENDENT, COUNTS_AS_TEST, UNCOUNTED_ROLES

_USAGE = f"""
    SELECT file.id, file.path, file.language, file.role, file.coverage,
           count(user.id) FILTER (WHERE {COUNTS_AS_DEPENDENT}),
           count(user.id) FILTER (WHERE {COUNTS_AS_TEST}),
           (SELECT min(reason) FROM marks WHERE target = file.id AND kind = 'published'),
           min(user.module) FILTER (WHERE {COUNTS_AS_DEPENDENT} AND user.module != file.module),
           count(DISTINCT user.area) FILTER (WHERE {COUNTS_AS_DEPENDENT} AND user.area NOT IN ('', file.area))
    FROM files AS file LEFT JOIN edges ON target = file.id LEFT JOIN files AS user ON user.id = source
    WHERE file.id IN {LIST} GROUP BY file.id"""


def rescore(database: Database, files: Iterable[int], settings: Settings) -> None:
    is_declared = glob_matcher(settings.public_contracts)
    rows = []
    for file, path, language, role, coverage, fan_in, tests, published, module, areas in database.execute(
        _USAGE, as_list(files)
    ):
        if role in UNCOUNTED_ROLES:
            published, module, areas = None, None, 0
        contract = contract_reason(
            declared=is_declared(path), published=published, other_module=module, other_areas=areas
        )
        score = (
            file_score(fan_in=fan_in, is_contract=bool(contract), coverage=coverage) if family_of(language) else None
        )
        rows.append((fan_in, tests, contract, score, file))
    database.execute_many(
        "UPDATE files SET fan_in = ?, test_dependents = ?, contract = ?, score = ? WHERE id = ?", rows
    )
