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
  - caption: Meaning
    chapters:
      - glob: nbs/4_meaning/*
  - caption: Transfer
    chapters:
      - glob: nbs/5_transfer/*
  - caption: "Toolbox: files"
    chapters:
      - file: nbs/toolbox/plain
      - file: nbs/toolbox/tables
      - file: nbs/toolbox/text
      - file: nbs/toolbox/datasets
      - file: nbs/toolbox/vectors
      - file: nbs/toolbox/checkpoints
      - file: nbs/toolbox/results
  - caption: "Toolbox: pictures"
    chapters:
      - file: nbs/toolbox/labels
      - file: nbs/toolbox/plots
      - file: nbs/toolbox/diagrams
      - file: nbs/toolbox/widgets
      - file: nbs/toolbox/cuts
      - file: nbs/toolbox/maps
      - file: nbs/toolbox/steps
      - file: nbs/toolbox/reports
      - file: nbs/toolbox/exercises
      - file: nbs/toolbox/solutions
  - caption: "Toolbox: using a model"
    chapters:
      - file: nbs/toolbox/kinds
      - file: nbs/toolbox/limits
      - file: nbs/toolbox/saving
      - file: nbs/toolbox/predictor
      - file: nbs/toolbox/prompts
      - file: nbs/toolbox/decoding
      - file: nbs/toolbox/model
      - file: nbs/toolbox/loading
  - caption: "Toolbox: training"
    chapters:
      - file: nbs/toolbox/corpus
      - file: nbs/toolbox/budget
      - file: nbs/toolbox/recipes
      - file: nbs/toolbox/team
      - file: nbs/toolbox/sharing
      - file: nbs/toolbox/state
      - file: nbs/toolbox/folder
      - file: nbs/toolbox/signals
      - file: nbs/toolbox/keeper
      - file: nbs/toolbox/loop
      - file: nbs/toolbox/engine
      - file: nbs/toolbox/run
  - caption: "Toolbox: words and pairs"
    chapters:
      - file: nbs/toolbox/words
      - file: nbs/toolbox/contextual
      - file: nbs/toolbox/pairs
      - file: nbs/toolbox/translator
  - caption: "Toolbox: pretrained models"
    chapters:
      - file: nbs/toolbox/gpt2_settings
      - file: nbs/toolbox/hub
      - file: nbs/toolbox/hub_tokenizer
      - file: nbs/toolbox/gpt2_folders
      - file: nbs/toolbox/vocabulary
      - file: nbs/toolbox/lessons
      - file: nbs/toolbox/finetune
      - file: nbs/toolbox/hf_format
      - file: nbs/toolbox/export
  - caption: "Toolbox: commands"
    chapters:
      - file: nbs/toolbox/options
      - file: nbs/toolbox/text_commands
      - file: nbs/toolbox/word_commands
      - file: nbs/toolbox/translation_commands
      - file: nbs/toolbox/pretrained_commands
      - file: nbs/toolbox/cli
