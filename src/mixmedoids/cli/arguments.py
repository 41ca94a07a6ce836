"""The commands and their options."""

import csv
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path

from mixmedoids import __version__

TYPE_OPTIONS = {
    "numeric": "amounts",
    "categorical": "labels, even if they are numbers",
    "binary": "labels with two levels",
    "verbatim": "labels exactly as written, NA included",
    "datetime": "dates or times",
    "ignore": "left out",
}


def parse(argv: Sequence[str] | None) -> Namespace:
    parser = ArgumentParser(prog="mixmedoids", description="k-medoids clustering of mixed data.")
    parser.add_argument("--version", action="version", version=f"mixmedoids {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> ArgumentParser:
        return commands.add_parser(
            name, help=purpose, description=purpose, allow_abbrev=name != "run"
        )

    _cluster_options(command("cluster", "Cluster the rows of a table, and write a report."))
    predict = command("predict", "Label new rows with a saved model.")
    predict.add_argument("model", type=Path, help="a model.json")
    _file_options(predict)
    init = command("init", "Write a small study to edit.")
    init.add_argument("folder", type=Path, nargs="?", default=Path(), metavar="DIR")
    run = command("run", "Run a study, or replicate both papers.")
    run.epilog = "Other options go to Snakemake, such as -n, --config seed=1 or --profile DIR."
    run.add_argument(
        "study", type=Path, nargs="?", metavar="STUDY",
        help="a config file or its folder (default: ./study.yaml if it exists, else both papers)",
    )  # fmt: skip
    run.add_argument("--papers", action="store_true", help="replicate both papers")
    command("list", "Show the distances, methods, scores and data sets on offer.")

    words = list(sys.argv[1:] if argv is None else argv)
    if words[:1] != ["run"]:
        return parser.parse_args(words)
    own = [index for index in range(1, len(words)) if _is_ours(words, index)]
    arguments = parser.parse_args(["run", *(words[index] for index in own)])
    arguments.snakemake = [word for index, word in enumerate(words) if index and index not in own]
    return arguments


def _is_ours(words: list[str], index: int) -> bool:
    """After `run`, all is Snakemake's but our flags, a first word and a YAML file by itself."""
    word, before = words[index], words[index - 1]
    if word.startswith("-"):
        return word in ("--papers", "-h", "--help")
    is_value = "=" in word or before.startswith(("--configfile", "--profile"))
    return index == 1 or (word.endswith((".yaml", ".yml")) and not is_value)


def _cluster_options(parser: ArgumentParser) -> None:
    _file_options(parser)
    add = parser.add_argument
    add("-k", type=_counts, help="clusters: 4, or 2-20 or 3,5 to compare (default: 2-10)")
    add(
        "--metric", action="extend", nargs="+", metavar="NAME", help="one or more; default: learned"
    )
    add("--method", default="pam", metavar="NAME", help="default: pam; see `mixmedoids list`")
    add("--seed", type=int, default=0, help="default: 0")
    add(
        "--max-exact-rows", type=int, metavar="N",
        help="a longer table is clustered without its distance matrix (default: 10000)",
    )  # fmt: skip
    add = parser.add_argument_group("columns (inferred unless named here)").add_argument
    for kind, meaning in TYPE_OPTIONS.items():
        add(f"--{kind}", action="extend", nargs="+", default=[], metavar="COLUMN", help=meaning)
    add(
        "--ordinal", action="append", type=_pair, default=[], metavar="COLUMN=A,B,C",
        help='labels in this order; put one that holds a comma in "double quotes"',
    )  # fmt: skip
    add(
        "--weight", action="append", type=_weight, default=[], metavar="COLUMN=W", help="default: 1"
    )


def _file_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="CSV or TSV (also as .gz), Excel or Parquet")
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    add(
        "--overwrite",
        action="store_true",
        help="replace files there that are not our unedited output",
    )
    add("--threads", type=int, metavar="N", help="default: all cores")
    add = parser.add_argument_group("reading (needed only where a file is ambiguous)").add_argument
    add("--sheet", metavar="NAME")
    add("--encoding", metavar="NAME")
    add("--header", type=int, metavar="ROW", help="the row of the column names, from 1")
    add("--keep-rows", action="store_true", help="all rows under the header are data")
    add("--empty", action="extend", nargs="+", metavar="TEXT", help="marks of an empty cell")
    add("--decimal", choices=("point", "comma"))
    add("--dates", choices=("day-first", "month-first"))


def _counts(text: str) -> Sequence[int]:
    if (span := re.fullmatch(r"(\d+) ?[-–] ?(\d+)", text)) and int(span[1]) <= int(span[2]):
        return range(int(span[1]), int(span[2]) + 1)
    if re.fullmatch(r"\d+(, ?\d+)*", text):
        return [int(count) for count in text.split(",")]
    raise ArgumentTypeError(f"{text!r} is no number of clusters. Write 4, 2-10 or 3,5.")


def _pair(text: str) -> tuple[str, list[str]]:
    column, _, values = text.partition("=")
    if not values:
        raise ArgumentTypeError(f"{text!r} has no levels. Write size=small,medium,large.")
    try:
        levels = next(csv.reader([values], skipinitialspace=True))
    except csv.Error:
        raise ArgumentTypeError(f"{text!r} has a line break outside quotes. Remove it.") from None
    return column, [level.strip() for level in levels]


def _weight(text: str) -> tuple[str, float]:
    column, _, value = text.rpartition("=")
    try:
        return column, float(value)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} has no weight. Write age=2.") from None
