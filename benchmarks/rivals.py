"""Run config/examples/rivals.yaml, and write docs/rivals.md."""

import json
import shutil
import subprocess
import sys

import pandas as pd
from page import DOCS, markdown

from mixmedoids.study.experiments import StageSpec
from mixmedoids.study.reporting.cells import estimate_text
from mixmedoids.study.reporting.results import results_of, rows_of
from mixmedoids.study.reporting.standings import standings_of
from mixmedoids.study.stored import read_study

CONFIG = DOCS.parent / "config" / "examples" / "rivals.yaml"
OUTPUT = DOCS.parent / "results" / "run" / "rivals"
OURS = "learned + pam"
FAULTS = ("skew", "outliers", "noise_labels", "missing")
HEADLINE = (OURS, "gower + pam", "onehot_kmeans", "famd_kmeans", "kprototypes", "latent_classes")
PAGE = """\
# Against the baselines

This [study](studies.md) compares our distances, each under PAM and under average linkage, with the
[baselines](methods.md#baselines) of other libraries. Every method is given the true k and has its
default settings. `make rivals` runs it, in under ten minutes on two cores, and writes this page.

The mean adjusted Rand index (ARI) is 1 for the true groups, and 0 for chance:

{headline}
The [learned distance](learned.md) was designed for faults like these, and tuned on other draws of
similar generators and on several of these real sets. So this study favours it, and a table unlike
these may not. [Finding the true groups](recovery.md) has more kinds of table, and the choice of k.

## Where we lose

On these {lost} of the {sources} settings and data sets, a pipeline without the learned distance has
a higher mean ARI than learned + PAM. The leader is the best of {others}, picked afterwards, which
flatters it a little. ± is half of a 95% interval, and brackets hold the central 95% of a real set's
seeds.

{losses}
Of the papers' fixed distances, {fixed} does best on the simulated settings. {ahead} of the 4
baselines that need no distance beat Gower + PAM there.

## All pipelines

{ranking}
## What the report concludes

{verdicts}

![Critical differences on the real data sets](rivals.png)

A bar joins pipelines that [the rank tests](study-results.md#ranks) do not tell apart. On the
simulated settings, these terms explain the largest shares of the ARI's variance:

{effects}
## The config

```yaml
title{config}```

It ran with {libraries}.
"""


def _headline(results, values, labels):
    settings = [source for source in results.experiment.sources if source.is_random]
    clean = [item.name for item in settings if not any(item.factors[key] for key in FAULTS)]
    groups = {
        "simulated, clean": clean,
        "simulated, with faults": [item.name for item in settings if item.name not in clean],
        "real": [item.name for item in results.experiment.sources if not item.is_random],
    }
    rows = [
        [
            f"{kind} ({len(names)})",
            *rows_of(values, names)[list(HEADLINE)].mean().map("{:.2f}".format),
        ]
        for kind, names in groups.items()
    ]
    return markdown(["Tables", *(labels[name] for name in HEADLINE)], rows)


def _losses(results, values, others, labels):
    rows = []
    for name, table in values.groupby("data", sort=False):
        means = table.mean()
        if means[leader := means[others].idxmax()] > means[OURS] + 1e-9:
            (lead,) = results.estimates(table[[leader]].sub(table[OURS], axis=0))
            rows.append([name, f"{means[OURS]:.3f}", labels[leader], estimate_text(lead)])
    return rows


def main():
    subprocess.run([sys.executable, "-m", "mixmedoids", "run", CONFIG], cwd=DOCS.parent, check=True)
    spec = StageSpec(read_study(OUTPUT / "fits.parquet").study, str(OUTPUT), "")
    (results,) = results_of(spec, OUTPUT / "fits.parquet").values()
    simulated, real = (by_score[0] for by_score in standings_of(results))
    values = results.by_pipeline(simulated.score)
    labels = {item.name: item.shown() for item in results.pipelines}
    others = [item.name for item in results.pipelines if item.distance.name != "learned"]
    losses = _losses(results, values, others, labels)
    on_real = dict(zip(real.values, zip(real.means, real.mean_ranks, strict=True), strict=True))
    ranking = [
        [
            labels[name],
            estimate_text(mean),
            f"{on_real[name][0].mean:.3f}",
            f"{on_real[name][1]:.1f}",
        ]
        for name, mean in zip(simulated.values, simulated.means, strict=True)
    ]
    order = list(simulated.values)
    effects = pd.read_csv(OUTPUT / "tables" / "effects.csv").query("score == 'ari'")[:5]
    sheets = json.loads((OUTPUT / "tables" / "contents.json").read_text())
    libraries = json.loads((OUTPUT / "provenance.json").read_text())["libraries"]
    text = PAGE.format(
        headline=_headline(results, values, labels),
        lost=len(losses),
        sources=len(results.experiment.sources),
        others=len(others),
        losses=markdown(["Data", "learned + PAM", "Leader", "Its lead"], losses),
        fixed=next(labels[name] for name in order if name in others and name.endswith("+ pam")),
        ahead=sum("+" not in name for name in order[: order.index("gower + pam")]),
        ranking=markdown(["Pipeline", "Simulated: ARI", "Real: ARI", "Real: mean rank"], ranking),
        verdicts="\n\n".join(sheets[0]["preface"][:2]),
        effects=markdown(
            ["Term", "η²"], [[row.term, f"{row.eta_squared:.3f}"] for row in effects.itertuples()]
        ),
        config=CONFIG.read_text().partition("\ntitle")[2],
        libraries=", ".join(
            name for name in libraries if name.startswith(("kmodes", "stepmix", "sci"))
        ),
    )
    (DOCS / "rivals.md").write_text(text, "utf-8")
    shutil.copyfile(OUTPUT / "figures" / "critical_difference.png", DOCS / "rivals.png")


if __name__ == "__main__":
    main()
