"""All the tables of one experiment, in the order of the page."""

from dataclasses import replace

from mixmedoids.report.sheets import Sheet
from mixmedoids.study.reporting.breakdowns import curves_of
from mixmedoids.study.reporting.details import detail_sheets
from mixmedoids.study.reporting.effects import effects_sheet
from mixmedoids.study.reporting.part_tables import part_sheets
from mixmedoids.study.reporting.pipeline_tables import chosen_k_sheet, pipeline_sheets
from mixmedoids.study.reporting.results import SECTIONS, Results
from mixmedoids.study.reporting.standings import standings_of
from mixmedoids.study.reporting.winners import winners_sheet


def comparison_sheets(results: Results) -> list[Sheet]:
    by_scope = standings_of(results)
    sheets = [
        winners_sheet(results, [by_score[0] for by_score in by_scope]),
        *pipeline_sheets(results, by_scope),
        *filter(None, [chosen_k_sheet(results), effects_sheet(results)]),
        *part_sheets(results),
        *(curves.sheet() for curves in curves_of(results)),
        *detail_sheets(results),
    ]
    order = [results.section(title) for title in SECTIONS]
    sheets.sort(key=lambda sheet: order.index(sheet.section))
    return [replace(sheet, title=results.experiment.titled(sheet.title)) for sheet in sheets]
