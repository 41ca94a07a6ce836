"""fits.parquet, which holds the study beside its fits, so that the two never part."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from mixmedoids.errors import InputError
from mixmedoids.study.experiments import Study
from mixmedoids.study.serial import from_json, to_json

KEY = b"mixmedoids"


@dataclass(frozen=True)
class StoredStudy:
    study: Study
    working_folder: str  # of the run, from the output folder


def write_fits(fits: pd.DataFrame, stored: StoredStudy, path: Path) -> None:
    table = pa.Table.from_pandas(fits, preserve_index=False)
    metadata = table.schema.metadata | {KEY: to_json(stored).encode()}
    parquet.write_table(table.replace_schema_metadata(metadata), path)


def read_study(path: Path) -> StoredStudy:
    if not path.is_file():
        raise InputError(f"There is no file {path}. Give the output folder of a finished study.")
    try:
        return from_json(parquet.read_schema(path).metadata[KEY])
    except (KeyError, TypeError, AttributeError, ImportError, pa.ArrowException):
        raise InputError(
            f"{path} was edited, or written by another release. Run the study again."
        ) from None
