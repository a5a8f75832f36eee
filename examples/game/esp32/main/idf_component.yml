dependencies:
  # The folder must be called midge. In a project of your own, give `git:` and the repository's URL instead.
  midge:
    path: ../../../..
