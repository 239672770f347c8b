format: jb-book
root: nbs/index
parts:
  - caption: The next character
    chapters:
      - glob: nbs/1_next_character/*
  - caption: Context
    chapters:
      - glob: nbs/2_context/*
  - caption: Toolbox
    chapters:
      - glob: nbs/toolbox/*
