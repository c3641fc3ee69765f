"""How long each rule's jobs took, from Snakemake's records of the files that they made."""

import json
from pathlib import Path

import pandas as pd


def run_times(records: Path = Path(".snakemake/metadata")) -> pd.DataFrame:
    jobs = pd.DataFrame(json.loads(file.read_text()) for file in records.rglob("*") if file.is_file())
    # A job has a record for each output, and one log. Sweeps are not part of the study.
    jobs = jobs.assign(log=jobs["log"].str[0]).dropna(subset=["starttime", "endtime"]).drop_duplicates("log")
    jobs = jobs[~jobs["log"].str.contains("/cache/|/sweep_", na=True)]
    seconds = (jobs["endtime"] - jobs["starttime"]).groupby(jobs["rule"])
    return seconds.agg(jobs="size", seconds="sum").sort_values("seconds", ascending=False)
