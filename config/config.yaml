# Your changes to the study. Every key and its default is in config/defaults/. For example:
#
# paper:
#   kalman:
#     gate: 9
