site_name: multiscale
site_description: Find the scales at which a network really has communities, and what they are.

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - Guides:
      - Protein complexes: guides/protein-complexes.md
      - Single communities: guides/communities.md
      - Single-cell data: guides/single-cell.md
      - Two-mode networks: guides/two-mode.md
      - Large networks: guides/large-networks.md
      - Pictures and reports: guides/pictures.md
      - Writing a plugin: guides/plugins.md
  - Methods:
      - Detectors: methods/detectors.md
      - Selecting levels: methods/selection.md
  - Reference:
      - Commands: reference/commands.md
      - Python: reference/api.md
      - File formats: formats.md
      - The saved format: saved-format.md
  - Benchmarks: benchmarks.md
  - Architecture: architecture.md

theme:
  name: readthedocs
  highlightjs: false # no page fetches anything

markdown_extensions:
  - admonition
  - pymdownx.highlight:
      noclasses: true
  - pymdownx.superfences
  - toc:
      toc_depth: 3

hooks:
  - docs/reference/generate.py

exclude_docs: |
  *.py
  __pycache__/

validation:
  omitted_files: warn
  anchors: warn

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: numpy
            docstring_options: # the parser cannot see the signatures that attrs writes
              warn_unknown_params: false
              warn_missing_types: false
            docstring_section_style: list
            heading_level: 3
            inherited_members: true
            filters: ["!^_"]
            members_order: source
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_root_full_path: false
            show_source: false
