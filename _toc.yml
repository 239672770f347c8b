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
  - caption: Appendix
    chapters:
      - glob: nbs/appendix/*
  - caption: Reference
    chapters:
      - file: nbs/reference/glossary
      - file: nbs/reference/references
      - file: nbs/reference/api
      - file: nbs/toolbox/about
        sections:
          - file: nbs/toolbox/files/about
            sections:
              - file: nbs/toolbox/files/plain
              - file: nbs/toolbox/files/formats
              - file: nbs/toolbox/files/tables
              - file: nbs/toolbox/files/records
              - file: nbs/toolbox/files/chats
              - file: nbs/toolbox/files/folders
              - file: nbs/toolbox/files/text
              - file: nbs/toolbox/files/datasets
              - file: nbs/toolbox/files/writing
              - file: nbs/toolbox/files/vectors
              - file: nbs/toolbox/files/checkpoints
              - file: nbs/toolbox/files/results
              - file: nbs/toolbox/files/extras
              - file: nbs/toolbox/files/phrases
          - file: nbs/toolbox/show/about
            sections:
              - file: nbs/toolbox/show/labels
              - file: nbs/toolbox/show/plots
              - file: nbs/toolbox/show/diagrams
              - file: nbs/toolbox/show/widgets
              - file: nbs/toolbox/show/cuts
              - file: nbs/toolbox/show/maps
              - file: nbs/toolbox/show/steps
              - file: nbs/toolbox/show/frames
              - file: nbs/toolbox/show/panels
              - file: nbs/toolbox/show/reports
              - file: nbs/toolbox/show/exercises
          - file: nbs/toolbox/support/about
            sections:
              - file: nbs/toolbox/support/contracts
              - file: nbs/toolbox/support/refusals
              - file: nbs/toolbox/support/merging
              - file: nbs/toolbox/support/rows
              - file: nbs/toolbox/support/votes
              - file: nbs/toolbox/support/ngram_table
              - file: nbs/toolbox/support/sampled_softmax
          - file: nbs/toolbox/app/models/about
            sections:
              - file: nbs/toolbox/app/models/jamo
              - file: nbs/toolbox/app/models/tokenizer_json
              - file: nbs/toolbox/app/models/tokenizers
              - file: nbs/toolbox/app/models/plan
              - file: nbs/toolbox/app/models/fast_optimizer
              - file: nbs/toolbox/app/models/even_optimizer
              - file: nbs/toolbox/app/models/optimizers
              - file: nbs/toolbox/app/models/mixing
              - file: nbs/toolbox/app/models/recipes
              - file: nbs/toolbox/app/models/kinds
              - file: nbs/toolbox/app/models/limits
              - file: nbs/toolbox/app/models/saving
              - file: nbs/toolbox/app/models/predictor
              - file: nbs/toolbox/app/models/decoding
              - file: nbs/toolbox/app/models/language
              - file: nbs/toolbox/app/models/translating
          - file: nbs/toolbox/app/train/about
            sections:
              - file: nbs/toolbox/app/train/splitting
              - file: nbs/toolbox/app/train/families
              - file: nbs/toolbox/app/train/corpus
              - file: nbs/toolbox/app/train/processes
              - file: nbs/toolbox/app/train/cores
              - file: nbs/toolbox/app/train/checkpoint
              - file: nbs/toolbox/app/train/run
          - file: nbs/toolbox/app/exchange/about
            sections:
              - file: nbs/toolbox/app/exchange/hub
              - file: nbs/toolbox/app/exchange/gpt2
              - file: nbs/toolbox/app/exchange/onnx
              - file: nbs/toolbox/app/exchange/page
          - file: nbs/toolbox/app/tasks/about
            sections:
              - file: nbs/toolbox/app/tasks/text
              - file: nbs/toolbox/app/tasks/finetune
              - file: nbs/toolbox/app/tasks/words
              - file: nbs/toolbox/app/tasks/translation
              - file: nbs/toolbox/app/tasks/loading
              - file: nbs/toolbox/app/tasks/comparison
              - file: nbs/toolbox/app/tasks/export
          - file: nbs/toolbox/app/commands/about
            sections:
              - file: nbs/toolbox/app/commands/options
              - file: nbs/toolbox/app/commands/text
              - file: nbs/toolbox/app/commands/comparison
              - file: nbs/toolbox/app/commands/pretrained
              - file: nbs/toolbox/app/commands/words
              - file: nbs/toolbox/app/commands/translation
              - file: nbs/toolbox/app/commands/main
          - file: nbs/toolbox/app/playground/about
            sections:
              - file: nbs/toolbox/app/playground/storage
              - file: nbs/toolbox/app/playground/cells
          - file: nbs/toolbox/app/optional
