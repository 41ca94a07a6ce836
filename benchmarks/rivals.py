"""Other ways to cluster a table of float and category columns. Numbers are standardised."""

import warnings

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans


def _parts(frame):
    numbers = frame.select_dtypes("number")
    return (numbers - numbers.mean()) / numbers.std(), frame.select_dtypes("category")


def _indicators(labels):
    return pd.get_dummies(labels).to_numpy(float) if labels.shape[1] else np.empty((len(labels), 0))


def onehot_kmeans(frame, k):
    numbers, labels = _parts(frame)
    values = np.hstack([numbers.fillna(0).to_numpy(), _indicators(labels)])
    return KMeans(k, n_init=10, random_state=0).fit(values).labels_


def famd_kmeans(frame, k):
    numbers, labels = _parts(frame)
    indicators = _indicators(labels)
    rates = indicators.mean(axis=0).clip(min=1e-9)
    values = np.hstack([numbers.fillna(0).to_numpy(), (indicators - rates) / np.sqrt(rates)])
    axes = np.linalg.svd(values, full_matrices=False)[2][: k - 1]
    return KMeans(k, n_init=10, random_state=0).fit(values @ axes.T).labels_


def kprototypes(frame, k):
    from kmodes.kmodes import KModes
    from kmodes.kprototypes import KPrototypes

    numbers, labels = _parts(frame)
    codes = [labels[name].cat.codes for name in labels]
    values = np.column_stack([numbers.fillna(0).to_numpy(), *codes])
    if numbers.empty:
        return KModes(k, init="Huang", n_init=5, random_state=0).fit_predict(values)
    if labels.empty:
        return KMeans(k, n_init=5, random_state=0).fit_predict(values)
    positions = list(range(numbers.shape[1], values.shape[1]))
    return KPrototypes(k, n_init=5, random_state=0).fit_predict(values, categorical=positions)


def stepmix(frame, k):
    from stepmix.stepmix import StepMix

    numbers, labels = _parts(frame)
    codes = [labels[name].cat.codes.where(labels[name].notna()) for name in labels]
    suffix = "_nan" if frame.isna().any(axis=None) else ""
    parts = {"gaussian_diag": numbers.shape[1], "categorical": len(codes)}
    measurement = {
        model: {"model": model + suffix, "n_columns": count}
        for model, count in parts.items()
        if count
    }
    values = np.column_stack([numbers.to_numpy(), *codes]).astype(float)
    model = StepMix(k, measurement=measurement, n_init=5, random_state=0, progress_bar=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return model.fit(values).predict(values)
