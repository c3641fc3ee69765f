# Folders of real recordings, on which every model is scored. docs/validation.md explains them.
labelled: "" # recordings and their labels, each subfolder a set; `make labelled LABELLED=folder` sets it
esc10: "" # the clips of ESC-10 or ESC-50; `make real ESC10=folder` sets it
people: "" # another study's experiments, named in its config.yaml; `make people PEOPLE=folder` sets it
kinds: "" # recordings in which every sound is labelled with its kind; `make kinds KINDS=folder` sets it
