# Publishes the site. Set Settings > Pages > Source to GitHub Actions, once.
name: Pages

on:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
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
      - id: pages
        uses: actions/configure-pages@v6
      - name: Build
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: site-build --base-url "$BASE_URL" --format github
      - uses: actions/upload-pages-artifact@v5

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
