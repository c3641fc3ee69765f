# make PROFILE=workflow/profiles/slurm, or earmark survey --profile slurm. docs/clusters.md has the details.
__use_yte__: true
__definitions__:
  - import subprocess
  - from earmark.registry import MODELS
executor: slurm
jobs: 100
latency-wait: 60
# sacct remembers a job for longer, but never answers on a cluster that keeps no accounts.
slurm-status-command: >-
  ?"squeue" if subprocess.getstatusoutput("sacct --clusters all --jobs 1")[0] else "sacct"
# One query covers all jobs. While none finishes, the pause grows by 10 s at a time, up to 3 minutes.
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5
# After a kill, redo the jobs that were cut short.
rerun-incomplete: true
scheduler: greedy
show-failed-logs: true
# Not `rules`, which would also hide why a job failed.
quiet: [host]
# A job of the cluster starts Snakemake twice, which takes longer than most rules do. So it takes several
# steps of one kind. Each needs the job's only `turn`, so they run one after another.
groups:
  ?for kind in ["evaluate", "measure", "paradigms_of"]:
    ?for model in MODELS:
      ?f"{kind}_{model}": ?kind
  ?for part in "attention comparison listening mechanisms salience validation walkthrough".split():
    ?f"draw_{part}": draw
group-components: {evaluate: 6, measure: 8, paradigms_of: 3, draw: 4}
resources: {turn: 1}
set-resource-scopes: {turn: local}
default-resources:
  turn: 1
  # If your cluster needs them:
  # slurm_account: my_account
  # slurm_partition: my_partition
