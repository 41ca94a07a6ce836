"""A fitted distance as plain lists, and back. Reading checks every size: the kernels trust them."""

from typing import Any

import numpy as np

from mixmedoids.distances.gdf import NUMERIC_PARTS
from mixmedoids.distances.kernel import Terms
from mixmedoids.distances.learned.correlation import Block
from mixmedoids.distances.learned.distance import Embedding, LearnedDistance
from mixmedoids.distances.learned.em import Mixture
from mixmedoids.distances.learned.features import Levels
from mixmedoids.distances.learned.islands import Islands
from mixmedoids.distances.learned.taming import Taming
from mixmedoids.distances.metrics import Distance, GdfDistance


def require(condition: Any, what: str) -> None:
    if not condition:
        raise ValueError(f"wrong {what}")


def distance_content(distance: Distance) -> dict[str, Any]:
    terms = distance.terms
    content = {"terms": terms._asdict() | {"part": NUMERIC_PARTS[terms.part]}}
    if isinstance(distance, LearnedDistance):
        embedding, mixture = distance.embedding, distance.embedding.mixture
        content["learned"] = embedding._asdict() | {
            "taming": embedding.taming._asdict(),
            "islands": embedding.islands.centres,
            "levels": embedding.levels._asdict(),
            "mixture": mixture._asdict() | {"blocks": [item._asdict() for item in mixture.blocks]},
        }
    return content


def read_distance(content: dict[str, Any], numeric: int, sizes: np.ndarray) -> Distance:
    """The table has `numeric` such columns, and label columns with `sizes` levels."""
    require(("learned" in content) == (content["parameters"]["metric"] == "learned"), "metric")
    if "learned" not in content:
        return GdfDistance(_terms(content["terms"], numeric, sizes))
    embedding = _embedding(content["learned"], numeric, len(sizes))
    coordinates = embedding.components + len(embedding.numeric_columns)
    terms = _terms(content["terms"], coordinates, sizes[embedding.label_columns])
    return LearnedDistance(terms, embedding)


def _terms(stored: dict[str, Any], numeric: int, sizes: np.ndarray) -> Terms:
    levels = np.array(stored["lookup_levels"], np.int64).reshape(len(sizes))
    require(((levels == 0) | (levels == sizes)).all(), "lookup_levels")
    lengths = dict.fromkeys(("numeric_weight", "numeric_missing"), numeric)
    lengths |= dict.fromkeys(("discrete_weight", "discrete_missing"), len(sizes))
    arrays = {}
    for name, length in (lengths | {"lookup": int(levels @ levels)}).items():
        arrays[name] = _numbers(stored, name, length)
        require((arrays[name] >= 0).all(), name)
    require(0 < stored["omega"] < np.inf, "omega")
    return Terms(
        part=NUMERIC_PARTS.index(stored["part"]),
        omega=float(stored["omega"]),
        square_discrete=bool(stored["square_discrete"]),
        lookup_levels=levels,
        **arrays,
    )


def _embedding(stored: dict[str, Any], numeric: int, labels: int) -> Embedding:
    numeric_columns = _positions(stored, "numeric_columns", numeric)
    label_columns = _positions(stored, "label_columns", labels)
    codes = _positions(stored["levels"], "codes", 2**31)
    bounds = _positions(stored["levels"], "bounds", len(codes) + 1)
    require(len(bounds) == len(label_columns) + 1 and (np.diff(bounds) >= 0).all(), "bounds")
    require(bounds[0] == 0 and bounds[-1] == len(codes), "bounds")
    return Embedding(
        numeric_columns,
        label_columns,
        _taming(stored["taming"], len(numeric_columns)),
        Levels(codes, bounds),
        _mixture(stored["mixture"], len(numeric_columns), len(codes)),
        _islands({"islands": []} | stored, len(numeric_columns)),  # since version 3
    )


def _islands(stored: dict[str, Any], numeric: int) -> Islands:
    require(numeric > 0 or not stored["islands"], "islands")
    return Islands(_numbers(stored, "islands", len(stored["islands"]), numeric))


def _taming(stored: dict[str, Any], numeric: int) -> Taming:
    arrays = {name: _numbers(stored, name, numeric) for name in Taming._fields}
    taming = Taming(**arrays | {name: arrays[name] != 0 for name in ("is_bent", "is_spiky")})
    require(((taming.unit > 0) & (taming.spread > 0) & (taming.low < taming.high)).all(), "taming")
    return taming


def _mixture(stored: dict[str, Any], numeric: int, levels: int) -> Mixture:
    k, blocks = len(stored["coefficients"]), []
    variances = _numbers(stored, "variances", k, numeric)
    require(k > 0 and (variances > 0).all(), "variances")
    for block in stored["blocks"]:
        columns = _positions(block, "columns", numeric)
        correlations = _numbers(block, "correlations", k, len(columns), len(columns))
        require((np.linalg.eigvalsh(correlations) > 0).all(), "correlations")
        blocks.append(Block(columns, correlations, float(_numbers(block, "weight"))))
    coefficients = _numbers(stored, "coefficients", k, 1 + 3 * numeric + levels)
    return Mixture(coefficients, _numbers(stored, "means", k, numeric), variances, tuple(blocks))


def _numbers(stored: dict[str, Any], name: str, *shape: int) -> np.ndarray:
    values = np.array(stored[name], np.float64).reshape(shape)
    require(np.isfinite(values).all(), name)
    return values


def _positions(stored: dict[str, Any], name: str, limit: int) -> np.ndarray:
    positions = np.array(stored[name], np.int64)
    require(positions.ndim == 1 and ((positions >= 0) & (positions < limit)).all(), name)
    return positions
