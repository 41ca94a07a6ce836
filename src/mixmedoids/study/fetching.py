"""The job that brings one data set into the run's folder."""

import shutil
from typing import Any

from mixmedoids.datasets.catalogue import CATALOGUE, snapshot
from mixmedoids.output import whole


def fetch(spec: dict[str, Any], path: str) -> None:
    with whole(path) as partial:
        if "uci" in spec:
            from mixmedoids.datasets.uci import download_labelled

            frame = download_labelled(spec["uci"], spec.get("class"), spec["api"])
            frame.to_csv(partial, index=False)
            return
        if spec.get("online") and "uci" in CATALOGUE[spec["base"]]:
            from mixmedoids.datasets.uci import check_against_snapshot

            check_against_snapshot(spec["base"], spec["api"])
        shutil.copyfile(snapshot(spec["base"]), partial)
