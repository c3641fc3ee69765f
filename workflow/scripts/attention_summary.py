from joblog import snakemake

from functools import partial

import pandas as pd

from earmark._support.tables import write_csv
from earmark.api import Stream
from earmark.config import load_config
from earmark.study.attention.outcomes import read_outcomes
from earmark.study.attention.summaries import summarise

config, model = load_config(snakemake.params.config), snakemake.params.model
outcomes = pd.concat(map(read_outcomes, snakemake.input.outcomes))
salience = partial(Stream, model=model, config=config, weights=snakemake.input.get(f"weights_{model}"))
tables, figures = summarise(outcomes, config.attention, salience)
write_csv(tables["findings"], snakemake.output.claims)
for folder, parts in (("tables", tables), ("figures", figures)):
    for name, table in parts.items():
        write_csv(table, f"results/{folder}/attention_{name}.csv")
