# Times the kernels every night, keeps the results on the branch benchmark-results, and publishes.
# Edit the places marked EDIT, and set Settings > Pages > Source to GitHub Actions, once.
name: Nightly

on:
  schedule:
    - cron: "23 2 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  measure:
    strategy:
      # One machine's failure must not cancel another's run.
      fail-fast: false
      matrix:
        # EDIT: a line for each machine. `host` is its label, whatever tonight's runner is called.
        include:
          - { runner: ubuntu-latest, host: ci }
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: write
    defaults:
      run:
        shell: bash
    env:
      HOST: ${{ matrix.host }}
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
      # EDIT: your own command. It should leave its result files, and nothing else, in results/.
      - name: Run the benchmarks
        run: |
          mkdir -p results
          ./benchmark.sh results
      # After the benchmarks, so that it cannot change the libraries that they ran with.
      - name: Install site-build
        env:
          SITE_BUILD_SOURCE: SOURCE-OF-SITE-BUILD
        run: python -m pip install "${SITE_BUILD_SOURCE:?should be the git URL of site-build}"
      # Add versions as --software torch=2.9.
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
  build:
    needs: measure
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    env:
      # To publish beside your docs, name a folder here, and build the docs into _site below.
      FOLDER: ""
    outputs:
      artifact: ${{ steps.upload.outputs.artifact_id }}
      version: ${{ steps.build.outputs.version }}
      url: ${{ steps.pages.outputs.base_url }}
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
      - id: upload
        uses: actions/upload-pages-artifact@v5
        with:
          name: site-${{ github.run_attempt }}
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

  # A job of its own, so that "Re-run failed jobs" uploads no second artifact.
  deploy:
    needs: build
    if: ${{ !cancelled() && needs.build.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency:
      group: pages
      cancel-in-progress: false
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ needs.build.outputs.url }}
    steps:
      # actions/deploy-pages names a deployment by the code's commit, and Pages may keep the old
      # site when a name comes twice. This makes the same calls, with the commit of the results.
      - name: Deploy
        shell: python
        env:
          GITHUB_TOKEN: ${{ github.token }}
          ARTIFACT: ${{ needs.build.outputs.artifact }}
          VERSION: ${{ needs.build.outputs.version }}
        run: |
          import json, sys, time
          from os import environ as env
          from urllib.request import Request, urlopen

          def call(url, body=None, token=env["GITHUB_TOKEN"]):
              headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
              return json.load(urlopen(Request(url, body and json.dumps(body).encode(), headers), timeout=60))

          identity = call(env["ACTIONS_ID_TOKEN_REQUEST_URL"], token=env["ACTIONS_ID_TOKEN_REQUEST_TOKEN"])
          deployments = f"{env['GITHUB_API_URL']}/repos/{env['GITHUB_REPOSITORY']}/pages/deployments"
          wanted = {"artifact_id": int(env["ARTIFACT"]), "pages_build_version": env["VERSION"]}
          call(deployments, wanted | {"oidc_token": identity["value"]})
          while (status := call(f"{deployments}/{env['VERSION']}")["status"]) != "succeed":
              if status.endswith(("failed", "cancelled", "lost")):
                  sys.exit(f"The deployment ended as {status}.")
              time.sleep(5)
