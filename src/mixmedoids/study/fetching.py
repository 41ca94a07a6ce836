"""The job that brings one data set from UCI into the run's folder."""

import json
import logging
import shutil
from pathlib import Path

from mixmedoids.datasets.catalogue import snapshot
from mixmedoids.datasets.uci import check_against_snapshot, download_labelled
from mixmedoids.output import atomic_write
from mixmedoids.study.parts import Download

log = logging.getLogger(__name__)


def fetch(download: Download, path: Path) -> None:
    """Write the table and, beside it, the column types that its source gives."""
    with atomic_write(path) as table, atomic_write(path.with_suffix(".json")) as types_file:
        types: dict[str, list[str]] = {}
        if download.shipped:
            check_against_snapshot(download.shipped, download.api)
            shutil.copyfile(snapshot(download.shipped), table)
            log.info("UCI's %s equals the shipped set.", download.shipped)
        elif download.uci:
            frame, types = download_labelled(download.uci, download.class_column, download.api)
            frame.to_csv(table, index=False)
            log.info("Fetched %d rows of UCI data set %d.", len(frame), download.uci)
        types_file.write_text(json.dumps(types))
