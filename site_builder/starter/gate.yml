# Times each pull request against its base, and fails if anything got slower. Edit the places marked EDIT.
# It runs the pull request's code, so its token can only read. gate-comment.yml posts the result.
name: Speed

on: pull_request

permissions:
  contents: read

concurrency:
  group: speed-${{ github.ref }}
  cancel-in-progress: true

jobs:
  speed:
    # EDIT: the runner with your device. Keep forks off a self-hosted one: require approval for them.
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash
    env:
      # In a container, git would refuse a checkout that another user owns.
      GIT_CONFIG_COUNT: 1
      GIT_CONFIG_KEY_0: safe.directory
      GIT_CONFIG_VALUE_0: "*"
    steps:
      - uses: actions/checkout@v6
        with:
          path: head
          fetch-depth: 2
          persist-credentials: false
      # The merge commit's first parent. The event's base.sha may be older, and so blame this
      # pull request for what others have merged since.
      - name: Check out the base
        run: |
          rm -rf base timed results report.md
          git -C head worktree add --quiet --force --detach ../base HEAD^1
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install site-build
        env:
          SITE_BUILD_SOURCE: SOURCE-OF-SITE-BUILD
        run: python -m pip install "${SITE_BUILD_SOURCE:?should be the git URL of site-build}"
      # Five sittings a side, in turns, so that the machine's drift falls on both alike.
      - name: Take turns
        run: |
          for side in base head head base base head head base base head; do
            rm -rf results && mkdir results
            (cd "$side" && ./benchmark.sh ../results) # EDIT: your own command
            site-build add results --config head/site.toml --code "$side" --into "timed/$side"
          done
      - name: Compare
        run: site-build compare timed/base timed/head --config head/site.toml --format markdown | tee report.md >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: speed-report
          path: report.md
          overwrite: true
