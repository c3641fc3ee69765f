from joblog import snakemake

from earmark._support.tables import write_csv
from earmark.config import load_config
from earmark.study.results import read_result
from earmark.study.salience.claims import model_claims
from earmark.study.salience.figure_data import result_tables

tables = {name: read_result(path) for name, path in snakemake.input.items()}
settings = load_config(snakemake.params.config).analysis
write_csv(model_claims(**tables, settings=settings), snakemake.output.claims)
for name, table in result_tables(tables["scores"], settings).items():
    write_csv(table, snakemake.output[name])
