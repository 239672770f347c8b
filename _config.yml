# Settings for jupyter-book. The build runs no code: it shows the outputs stored in the notebooks.
title: minibook
author: The minibook authors
copyright: ""
exclude_patterns: [".*", book, build, runs]

execute:
  execute_notebooks: "off"

parse:
  # No linkify: it would take file names such as `gpt.py` for web addresses.
  myst_enable_extensions: [colon_fence, dollarmath]

html:
  use_multitoc_numbering: false

repository:
  url: ""

sphinx:
  recursive_update: true
  local_extensions:
    book.api_index: .
    book.buttons: .
    book.editions: .
    book.figures: .
    book.live_gpt: .
    book.notebook_cells: .
    book.search: .
    book.site_assets: .
    book.theme: .
  config:
    include_patterns: ["nbs/**"]
    language: en
    html_show_copyright: false
    html_use_index: false
    html_context:
      default_mode: auto
    html_theme_options:
      article_header_end: [language-switch.html, article-header-buttons.html]
      footer_content_items: []
      use_fullscreen_button: false
      navbar_persistent: []  # the sidebar already has a search box
    myst_heading_anchors: 3
    mathjax3_config:
      loader:
        paths:
          fonts: "[mathjax]/../@mathjax"  # the site's own copy
      options:
        enableMenu: false  # its entries would load scripts from another host
        menuOptions:
          settings: {enrich: false, assistiveMml: true}  # MathML for screen readers, without 5 MB of speech rules
