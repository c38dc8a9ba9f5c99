"""An evaluation's main figures as tables. Its report files hold the rest."""

from tunehelm.cli.terminal import Column, show, show_table, tell
from tunehelm.evaluation import Report, wording


def show_report(report: Report) -> None:
    for line in wording.protocol(report):
        show(line)
    for section in wording.sections(report):
        show()
        show(section.title)
        _show_section(section)
    show()
    costs = [Column("Training (s)", True), Column("Query (ms)", True), Column("Settings")]
    rows = [[name, *wording.cost(result)] for name, result in report.results.items()]
    show_table([Column("Method", style="bold"), *costs], rows)
    for name, cause in report.failures.items():
        tell(f"Note: {name} did not run. {cause}")
    for note in report.notes:
        tell(f"Note: {note}")


def _show_section(section: wording.Section) -> None:
    def means(measure: str, minus: str | None = None) -> list[str]:
        estimates = section.column(measure, minus).values()
        return [wording.mean(one, measure, signed=minus is not None) for one in estimates]

    headline = section.headline
    intervals = [wording.interval(one, headline) for one in section.column(headline).values()]
    main = {wording.label(headline): means(headline), "Interval": intervals}
    main |= {f"Minus {other}": means(headline, other) for other in section.against}
    rest = {wording.label(measure): means(measure) for measure in section.brief}
    # Two tables where one would not fit a terminal.
    for number, cells in enumerate([main | rest] if len(rest) <= 2 else [main, rest]):
        if number:
            show()
        columns = [Column("Method", style="bold"), *(Column(header, True) for header in cells)]
        show_table(columns, list(zip(section.results, *cells.values(), strict=True)))
