- id: brownfield-check
  name: brownfield check
  description: Stops a commit that certainly breaks an import or a call elsewhere in the repository.
  entry: brownfield check --staged
  language: python
  # It reads the index itself, and must also run for a commit that only deletes files.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: "3.2.0"
