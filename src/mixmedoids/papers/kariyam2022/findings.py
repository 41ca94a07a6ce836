"""The tables, verdicts and claims of the paper."""

from mixmedoids.papers.findings import Experiments, Findings
from mixmedoids.papers.kariyam2022 import PAPER
from mixmedoids.papers.kariyam2022.claims import claims
from mixmedoids.papers.kariyam2022.example import WorkedExample
from mixmedoids.papers.kariyam2022.real_data import real_data_sheets
from mixmedoids.papers.real_data import comparators, judged_rows, verdicts_in


def findings(experiments: Experiments, seed: int) -> Findings:
    example, real = WorkedExample(), experiments.get("kariyam_real")
    rows = judged_rows(PAPER, real)
    return Findings(
        PAPER,
        sheets=[*example.sheets(), *(real_data_sheets(real, rows) if real else ())],
        verdicts={
            "worked example (Table 3)": list(example.verdicts()),
            "real data (Tables 5–6)": verdicts_in(rows),
        },
        claims=list(claims(experiments)),
        comparators=comparators(PAPER, real),
    )
