# Marks bad records in a pull request, at their file and line.
name: Check results

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Fetch any nightly results
        run: |
          found=$(git ls-remote --heads origin benchmark-results)
          if [ -n "$found" ]; then
            git fetch --quiet --depth=50 origin benchmark-results
            git worktree add --quiet --force --detach content/records/nightly FETCH_HEAD
          fi
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install site-build
        env:
          SITE_BUILD_SOURCE: .
        run: python -m pip install "${SITE_BUILD_SOURCE:?should be the git URL of site-build}"
      - name: Check the records
        run: site-build check --strict --format github
      - name: Check that the site builds
        run: site-build --quiet
