import pandas as pd

pd.concat(pd.read_csv(path, dtype=str) for path in snakemake.input).to_csv(snakemake.output[0], index=False)
