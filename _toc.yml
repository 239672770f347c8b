format: jb-book
root: nbs/index
parts:
  - caption: Before you start
    chapters:
      - file: nbs/reference/map
      - file: nbs/playground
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
  - caption: Reference
    chapters:
      - file: nbs/reference/glossary
      - file: nbs/reference/references
      - file: nbs/reference/api
  - caption: Toolbox
    chapters:
      - file: nbs/toolbox/about_files
        sections:
          - file: nbs/toolbox/plain
          - file: nbs/toolbox/tables
          - file: nbs/toolbox/text
          - file: nbs/toolbox/datasets
          - file: nbs/toolbox/writing
          - file: nbs/toolbox/vectors
          - file: nbs/toolbox/checkpoints
          - file: nbs/toolbox/results
      - file: nbs/toolbox/about_pictures
        sections:
          - file: nbs/toolbox/labels
          - file: nbs/toolbox/plots
          - file: nbs/toolbox/diagrams
          - file: nbs/toolbox/widgets
          - file: nbs/toolbox/cuts
          - file: nbs/toolbox/maps
          - file: nbs/toolbox/steps
          - file: nbs/toolbox/frames
          - file: nbs/toolbox/panels
          - file: nbs/toolbox/reports
          - file: nbs/toolbox/exercises
          - file: nbs/toolbox/optional
      - file: nbs/toolbox/about_models
        sections:
          - file: nbs/toolbox/kinds
          - file: nbs/toolbox/limits
          - file: nbs/toolbox/saving
          - file: nbs/toolbox/predictor
          - file: nbs/toolbox/prompts
          - file: nbs/toolbox/decoding
          - file: nbs/toolbox/model
          - file: nbs/toolbox/loading
      - file: nbs/toolbox/about_training
        sections:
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
          - file: nbs/toolbox/shelf
          - file: nbs/toolbox/transfers
          - file: nbs/toolbox/workbench
      - file: nbs/toolbox/about_words
        sections:
          - file: nbs/toolbox/words
          - file: nbs/toolbox/contextual
          - file: nbs/toolbox/pairs
          - file: nbs/toolbox/translator
      - file: nbs/toolbox/about_pretrained
        sections:
          - file: nbs/toolbox/gpt2_settings
          - file: nbs/toolbox/hub
          - file: nbs/toolbox/hub_tokenizer
          - file: nbs/toolbox/gpt2_folders
          - file: nbs/toolbox/vocabulary
          - file: nbs/toolbox/lessons
          - file: nbs/toolbox/finetune
          - file: nbs/toolbox/hf_format
          - file: nbs/toolbox/onnx_format
          - file: nbs/toolbox/export
      - file: nbs/toolbox/about_commands
        sections:
          - file: nbs/toolbox/options
          - file: nbs/toolbox/text_commands
          - file: nbs/toolbox/word_commands
          - file: nbs/toolbox/translation_commands
          - file: nbs/toolbox/pretrained_commands
          - file: nbs/toolbox/cli
