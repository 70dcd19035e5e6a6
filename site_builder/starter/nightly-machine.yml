# One machine's part of nightly.yml: it times the kernels, keeps the results, and publishes.
name: Nightly machine

on:
  workflow_call:
    inputs:
      runner: { type: string, required: true }
      host: { type: string, required: true }
      number: { type: number, required: true }

permissions: {}

jobs:
  measure:
    runs-on: ${{ fromJSON(inputs.runner) }}
    permissions:
      contents: write
    defaults:
      run:
        shell: bash
    env:
      HOST: ${{ inputs.host }}
      GIT_AUTHOR_NAME: github-actions[bot]
      GIT_AUTHOR_EMAIL: 41898282+github-actions[bot]@users.noreply.github.com
      GIT_COMMITTER_NAME: github-actions[bot]
      GIT_COMMITTER_EMAIL: 41898282+github-actions[bot]@users.noreply.github.com
      # In a container, git would refuse a checkout that another user owns.
      GIT_CONFIG_COUNT: 1
      GIT_CONFIG_KEY_0: safe.directory
      GIT_CONFIG_VALUE_0: "*"
    steps:
      - uses: actions/checkout@v6
        with:
          # So that `add` can record the tags of this commit.
          fetch-tags: true
          submodules: recursive
      - name: Fetch any nightly results
        run: |
          found=$(git ls-remote --heads origin benchmark-results)
          if [ -n "$found" ]; then
            git fetch --quiet --depth=50 origin benchmark-results
            git worktree add --quiet --force --detach content/records/nightly FETCH_HEAD
          fi
      # EDIT: your own command. It should leave its result files, and nothing else, in results/.
      - name: Run the benchmarks
        run: |
          mkdir -p results
          ./benchmark.sh results
      # site-build gets a Python of its own, which is never on PATH: yours stays as it is.
      - id: uv
        uses: astral-sh/setup-uv@v10.0.1
        env:
          UV_NO_MODIFY_PATH: 1
        with:
          enable-cache: false
      - name: Install site-build
        env:
          SITE_BUILD_SOURCE: SOURCE-OF-SITE-BUILD
          UV: ${{ steps.uv.outputs.uv-path }}
        run: |
          mkdir "$RUNNER_TEMP/site-build" && cd "$RUNNER_TEMP/site-build"
          "$UV" venv --no-project --python 3.13 env
          "$UV" pip install --python env/bin/python "${SITE_BUILD_SOURCE:?should be the git URL of site-build}"
          # -I keeps your PYTHONPATH from it, and leaves that set for your command.
          printf '#!/bin/sh\nexec "%s/env/bin/python" -I -m site_builder "$@"\n' "$PWD" > site-build
          chmod +x site-build
          pwd >> "$GITHUB_PATH"
      # Add versions as --software torch=2.9, and what you ran as --command './benchmark.sh results'.
      - name: Add the results
        run: site-build add results --host "$HOST" --into content/records/nightly
      # Each sitting has a folder of its own, so it can go on top of whatever another job pushed.
      - name: Commit the results
        run: |
          export GIT_INDEX_FILE="$RUNNER_TEMP/index"
          for attempt in 0 1 2 3 4 5 6 7; do
            parent=()
            git read-tree --empty
            if git fetch --quiet --depth=1 origin benchmark-results; then
              parent=(-p FETCH_HEAD)
              git read-tree FETCH_HEAD
            fi
            git --work-tree=content/records/nightly add --force --ignore-removal .
            commit=$(git commit-tree "${parent[@]}" -m "Time $GITHUB_SHA in run $GITHUB_RUN_ID" "$(git write-tree)")
            git push --quiet origin "$commit:refs/heads/benchmark-results" && exit 0
            sleep $((RANDOM % (1 + 3 * attempt)))
          done
          exit 1

  # A push made with the workflow's own token starts no other workflow, so this one publishes.
  publish:
    needs: measure
    runs-on: ubuntu-latest
    # It builds and deploys in one turn, or an older site could replace a newer one. A turn that
    # is cancelled while it waits loses nothing: the one that takes its place builds every result.
    concurrency:
      group: pages
      cancel-in-progress: false
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    env:
      # To publish beside your docs, name a folder here, and build the docs into _site below.
      FOLDER: ""
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.ref_name }}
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
          SITE_BUILD_SOURCE: SOURCE-OF-SITE-BUILD
        run: python -m pip install "${SITE_BUILD_SOURCE:?should be the git URL of site-build}"
      - id: pages
        uses: actions/configure-pages@v6
      - name: Build
        id: build
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: |
          site-build -o "_site/$FOLDER" --base-url "$BASE_URL/$FOLDER" --format github
          echo "version=$(git -C content/records/nightly rev-parse HEAD)" >> "$GITHUB_OUTPUT"
      - uses: actions/upload-pages-artifact@v5
        with:
          name: site-${{ inputs.number }}-${{ github.run_attempt }}
      # The action names a deployment by GITHUB_SHA, and Pages keeps the old site when a name comes
      # twice, as it would on any night without new code. It has no input for the name, and `env`
      # cannot replace GITHUB_SHA, so Node does that as it starts, with the commit of the results.
      - id: deployment
        uses: actions/deploy-pages@v5
        env:
          RESULTS_SHA: ${{ steps.build.outputs.version }}
          NODE_OPTIONS: --import=data:text/javascript,process.env.GITHUB_SHA=process.env.RESULTS_SHA
        with:
          artifact_name: site-${{ inputs.number }}-${{ github.run_attempt }}
      # What is new is what the records lacked before this run. The first night has nothing before.
      - name: Report the new changes
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: |
          before=$(git -C content/records/nightly log -1 --format=%H --invert-grep --grep="run $GITHUB_RUN_ID$")
          since=()
          if [ -n "$before" ]; then
            git -C content/records/nightly checkout --quiet "$before"
            site-build -o "$RUNNER_TEMP/before" --keep-going --quiet
            since=(--since "$RUNNER_TEMP/before")
          fi
          site-build changes "_site/$FOLDER" "${since[@]}" --base-url "$BASE_URL/$FOLDER" --format markdown >> "$GITHUB_STEP_SUMMARY"
