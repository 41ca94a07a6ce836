"""The keys of a config, with their types. docs/studies.md explains each."""

from typing import Annotated, Any, Final, Literal, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic_core import PydanticCustomError

from mixmedoids.clustering.tie_rules import TieRule
from mixmedoids.errors import suggestion
from mixmedoids.study.tasks import Input

T = TypeVar("T")
UNKNOWN_KEY: Final = "unknown_key"
Name = Annotated[str, Field(min_length=1)]
Count = Annotated[int, Field(ge=0)]
AtLeastOne = Annotated[int, Field(ge=1)]
AtLeastTwo = Annotated[int, Field(ge=2)]
Positive = Annotated[float, Field(gt=0)]
Flag = Annotated[bool, Field(strict=False)]  # --config hands over `false` as text
Filled = Annotated[list[T], Field(min_length=1)]
OneOrMore: TypeAlias = T | Filled[T]
Cells = Filled[str | int | float]
Params = dict[str, Any]


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        """Pydantic would refuse them too, but could not name the nearest known one."""
        known = [field.alias or name for name, field in cls.model_fields.items()]
        if isinstance(values, dict) and (unknown := [key for key in values if key not in known]):
            hint = suggestion(unknown[0], known)
            if "params" in known:
                hint += " A function's own parameters go under `params`."
            raise PydanticCustomError(UNKNOWN_KEY, "{hint}", {"key": unknown[0], "hint": hint})
        return values

    def given(self, *keys: str) -> dict[str, Any]:
        """Return those of these keys, or of all keys, that the config fills in."""
        filled = self.model_dump(by_alias=True, exclude_unset=True)
        return {
            key: value
            for key, value in filled.items()
            if value is not None and (key in keys or not keys)
        }


class NamedEntry(Entry):
    name: Name | None = None
    label: Name | None = None


class Mix(Entry):
    numeric: Count = 0
    binary: Count = 0
    categorical: Count = 0


class Grid(NamedEntry):
    """Simulated settings. Lists are crossed."""

    generator: OneOrMore[Name] | None = None
    params: Params = {}
    n: OneOrMore[AtLeastTwo] | None = None
    k: OneOrMore[AtLeastTwo] | None = None
    columns: OneOrMore[Mix] | None = None
    levels: OneOrMore[AtLeastTwo] | None = None
    separation: OneOrMore[Annotated[float, Field(gt=-1, lt=1)]] | None = None
    sizes: OneOrMore[Literal["random", "equal"] | Filled[Positive]] | None = None
    noise: OneOrMore[Count] | None = None
    noise_labels: OneOrMore[Count] | None = None
    skew: OneOrMore[Annotated[float, Field(ge=0, le=5)]] | None = None
    outliers: OneOrMore[Count] | None = None
    missing: OneOrMore[Annotated[float, Field(ge=0, lt=1)]] | None = None


class PipelineEntry(NamedEntry):
    base: Name | None = None
    function: Name | None = None
    params: Params = {}
    sweep: dict[str, Filled[Any]] = {}


class DistanceEntry(PipelineEntry):
    numeric: Name | None = None
    scale: Name | None = None
    binary: Name | None = None
    categorical: Name | None = None
    alpha: float | str | None = None
    beta: float | str | None = None
    gamma: float | str | None = None
    omega: Positive | None = None
    pooled: bool | None = None
    weights: dict[str, Annotated[float, Field(ge=0)]] | None = None


class KChoice(Entry):
    rule: Name
    least: AtLeastTwo = 2
    most: Annotated[int, Field(ge=2, le=100)] = 10
    params: Params = {}


class MethodEntry(PipelineEntry):
    start: Name | None = None
    refinement: Name | None = None
    restarts: AtLeastOne | None = None
    max_iter: AtLeastOne | None = None
    identical_start: Literal["repair", "fail"] | None = None
    ties: TieRule | None = None
    labels: Name | None = None
    estimator: Name | None = None
    input: Input | None = None
    k_param: Name | None = None
    on_error: Literal["stop", "fail"] | None = None
    choose_k: Name | KChoice | None = None


class ScoreEntry(NamedEntry):
    base: Name | None = None
    function: Name | None = None
    params: Params = {}
    input: Literal["classes"] | Input = "classes"
    better: Literal["higher", "lower"] = "higher"


class Scale(Entry):
    by: Literal["rank", "value"]
    factor: Positive = 1


class ColumnTypes(Entry):
    numeric: Cells | None = None
    datetime: Cells | None = None
    binary: Cells | None = None
    categorical: Cells | None = None
    verbatim: Cells | None = None
    ignore: Cells | None = None
    ordinal: dict[str, Cells] | None = None
    others: Literal["numeric", "binary", "categorical", "ignore"] | None = None


class DatasetEntry(NamedEntry):
    base: Name | None = None
    file: Name | None = None
    uci: AtLeastOne | None = None
    class_column: Name | None = Field(default=None, alias="class")
    k: AtLeastOne | None = None
    types: ColumnTypes = ColumnTypes()
    rows: Literal["all", "complete"] = "all"
    only_classes: Cells | None = None
    fill: dict[str, str | int | float] = {}
    missing: Literal["mean", "level"] = "mean"
    scale: Scale | None = None
    distances: Filled[Name | DistanceEntry] | None = None
    sheet: Name | None = None
    encoding: Name | None = None
    header: AtLeastOne | None = None
    keep_rows: bool | None = None
    empty: Cells | None = None
    decimal: Literal["point", "comma"] | None = None
    dates: Literal["day-first", "month-first"] | None = None


class SubsetsEntry(Entry):
    count: AtLeastOne = 1
    fraction: Annotated[float, Field(gt=0, le=1)] = 0.5


class ReadingEntry(Entry):
    """Marks an experiment as another way to read a paper."""

    paper: Name
    text: Name
    tried: AtLeastOne | None = None
    instead_of: Name | None = None


class ExperimentEntry(Entry):
    label: Name | None = None
    factor_labels: dict[str, Name] = {}
    simulated: OneOrMore[Grid] | None = None
    datasets: Filled[Name | DatasetEntry] | None = None
    distances: Filled[Name | DistanceEntry] = ["gower"]
    methods: Filled[Name | MethodEntry] = ["pam", "skm"]
    scores: Filled[Name | ScoreEntry] = ["ari", "rand"]
    choose_k: Name | KChoice = "known"
    replications: Annotated[int, Field(ge=1, le=10_000_000)] = 10
    subsets: SubsetsEntry = SubsetsEntry(fraction=1)
    batch_size: AtLeastOne | None = None
    timed: Flag = False
    compare: Flag = True


class NamedExperimentEntry(ExperimentEntry):
    reading: ReadingEntry | None = None


class StudyEntry(ExperimentEntry):
    """A mixmedoids study. docs/studies.md explains each key."""

    experiments: Annotated[dict[str, NamedExperimentEntry], Field(min_length=1)] | None = None
    version: Literal[1] = 1
    title: Name = "A clustering study"
    seed: Count = 0
    output: Name = "results/run"
    source: Literal["snapshot", "uci"] = "snapshot"
    uci_api: Name | None = None
    memory_gb: Positive | None = None
    replicate: Flag = False


def as_list(value: T | list[T]) -> list[T]:
    return value if isinstance(value, list) else [value]
