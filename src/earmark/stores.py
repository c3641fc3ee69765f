"""xarray Datasets as zarr stores."""

import warnings
from pathlib import Path

import xarray as xr


def save_store(dataset: xr.Dataset, path: str | Path) -> None:
    # zarr 3 specifies variable-length strings only.
    texts = {
        name: array.astype(object) for name, array in dataset.variables.items() if array.dtype.kind == "U"
    }
    dataset.assign(texts).to_zarr(path, mode="w", consolidated=False)


def load_store(path: str | Path) -> xr.Dataset:
    with warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", message=r"Object at \..* is not recognized"
        )  # a workflow's time stamp
        return xr.load_dataset(path, engine="zarr", consolidated=False)
