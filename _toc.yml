format: jb-book
root: nbs/index
parts:
  - caption: The next character
    chapters:
      - glob: nbs/1_next_character/*
  - caption: Context
    chapters:
      - glob: nbs/2_context/*
  - caption: Better and faster
    chapters:
      - glob: nbs/3_better_and_faster/*
  - caption: Toolbox
    chapters:
      - file: nbs/toolbox/text
      - file: nbs/toolbox/datasets
      - file: nbs/toolbox/checkpoints
      - file: nbs/toolbox/results
      - file: nbs/toolbox/labels
      - file: nbs/toolbox/plots
      - file: nbs/toolbox/diagrams
      - file: nbs/toolbox/widgets
      - file: nbs/toolbox/cuts
      - file: nbs/toolbox/reports
      - file: nbs/toolbox/kinds
      - file: nbs/toolbox/corpus
      - file: nbs/toolbox/budget
      - file: nbs/toolbox/recipes
      - file: nbs/toolbox/predictor
      - file: nbs/toolbox/prompts
      - file: nbs/toolbox/decoding
      - file: nbs/toolbox/model
      - file: nbs/toolbox/run
      - file: nbs/toolbox/cli
