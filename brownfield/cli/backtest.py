from brownfield.cli.options import Directory, NoRefresh, TextOrJson
from brownfield.cli.output import show
from brownfield.cli.progress import shown_progress
from brownfield.mapping.session import Map, with_map


def command(output_format: TextOrJson = "text", no_refresh: NoRefresh = False, directory: Directory = ".") -> None:
    """How well would the forecast have done on this repository?"""
    # These bring in the parsers, which `--help` should not wait for.
    from brownfield.answers.backtest import Backtest, backtest
    from brownfield.render.backtest import backtest_view

    def test(project: Map) -> Backtest:
        project.answer(lambda _: None, refresh=not no_refresh, options=None)
        return backtest(project)

    with shown_progress() as progress:
        answer = with_map(directory, test, progress)
    show(answer, output_format, backtest_view)
