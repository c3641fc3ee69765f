# After a kill, redo the jobs that were cut short.
rerun-incomplete: true
scheduler: greedy
show-failed-logs: true
# The console gets progress and errors; each job has a log in results/logs/.
quiet: [rules, host]
