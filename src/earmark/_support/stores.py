"""xarray Datasets as zarr stores, which a plain `xarray.open_zarr` opens without a warning."""

from pathlib import Path

import xarray as xr


def save_store(dataset: xr.Dataset, path: str | Path) -> None:
    # With consolidated metadata, which only format 2 specifies, a reader never lists the folder, and so
    # never meets a workflow's time stamp.
    dataset.drop_encoding().to_zarr(path, mode="w", zarr_format=2, consolidated=True)


def load_store(path: str | Path) -> xr.Dataset:
    return xr.load_dataset(path, engine="zarr")
