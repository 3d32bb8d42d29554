site_name: Belief Journal
theme:
  name: mkdocs
  highlightjs: false
markdown_extensions:
  - tables
  - pymdownx.highlight:
      noclasses: true
  - pymdownx.superfences
validation:
  anchors: warn
  omitted_files: warn
nav:
  - Home: index.md
  - Quickstart: quickstart.md
  - Concepts: concepts.md
  - How to:
      - how-to/support-agent.md
      - how-to/capture.md
      - how-to/recall.md
      - how-to/keyed-beliefs.md
      - how-to/decay.md
      - how-to/reader-tags.md
      - how-to/several-journals.md
      - how-to/transactions.md
      - how-to/judges.md
      - how-to/models.md
      - how-to/mcp.md
      - how-to/frameworks.md
      - how-to/admin.md
      - how-to/audit.md
      - how-to/erasure.md
      - how-to/import-export.md
      - how-to/managed-redis.md
      - how-to/testing.md
  - Reference:
      - reference/python.md
      - reference/http.md
      - reference/settings.md
      - reference/commands.md
      - reference/checks.md
      - reference/never-record.md
      - reference/storage.md
  - In production:
      - deploying.md
      - guarantees.md
      - performance.md
      - evaluation.md
  - Architecture: architecture.md
