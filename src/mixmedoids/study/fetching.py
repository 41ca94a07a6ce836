"""The job that brings one data set into the run's folder."""

import json
import shutil
from pathlib import Path
from typing import Any

from mixmedoids.datasets.catalogue import CATALOGUE, snapshot
from mixmedoids.output import atomic_write


def fetch(spec: dict[str, Any], path: str) -> None:
    """Write the table and, beside it, the column types that its source gives."""
    with (
        atomic_write(path) as partial,
        atomic_write(Path(path).with_suffix(".json")) as partial_types,
    ):
        if "uci" in spec:
            from mixmedoids.datasets.uci import download_labelled

            frame, types = download_labelled(spec["uci"], spec.get("class"), spec["api"])
            frame.to_csv(partial, index=False)
        else:
            if spec.get("online") and "uci" in CATALOGUE[spec["base"]]:
                from mixmedoids.datasets.uci import check_against_snapshot

                check_against_snapshot(spec["base"], spec["api"])
            shutil.copyfile(snapshot(spec["base"]), partial)
            types = {}  # a shipped set's are in its spec
        partial_types.write_text(json.dumps(types))
