# Keeps one comment on each pull request up to date with gate.yml's result.
# Its token can write, so it checks out nothing, and takes the report only as text.
name: Speed comment

on:
  workflow_run:
    workflows: [Speed]
    types: [completed]

permissions: {}

concurrency:
  group: speed-comment-${{ github.event.workflow_run.head_repository.full_name }}-${{ github.event.workflow_run.head_branch }}

jobs:
  comment:
    if: ${{ github.event.workflow_run.event == 'pull_request' }}
    runs-on: ubuntu-latest
    permissions:
      actions: read
      pull-requests: write
    steps:
      # Without a report, the comment says so.
      - uses: actions/download-artifact@v7
        continue-on-error: true
        with:
          name: speed-report
          path: ${{ runner.temp }}/report
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - name: Comment
        shell: python
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          import itertools, json
          from os import environ as env
          from pathlib import Path
          from urllib.parse import quote
          from urllib.request import Request, urlopen

          MARK = "<!-- site-build -->"

          def call(path, method="GET", body=None):
              url = f"{env['GITHUB_API_URL']}/repos/{env['GITHUB_REPOSITORY']}/{path}"
              headers = {"Authorization": f"Bearer {env['GITHUB_TOKEN']}", "Content-Type": "application/json"}
              request = Request(url, body and json.dumps({"body": body}).encode(), headers, method=method)
              return json.load(urlopen(request, timeout=60))

          def comments(number):
              pages = (call(f"issues/{number}/comments?per_page=100&page={n}") for n in itertools.count(1))
              return itertools.chain.from_iterable(itertools.takewhile(bool, pages))

          run = json.loads(Path(env["GITHUB_EVENT_PATH"]).read_bytes())["workflow_run"]
          file = Path(env["RUNNER_TEMP"], "report", "report.md")
          report = file.read_text("utf-8", "replace") if file.is_file() else ""
          # The tables stay in the job's summary. The joiner keeps a name from being a mention.
          summary = report.partition("<details>")[0][:8000].strip().replace("@", "@\u2060")
          link = f"[Run of {run['head_sha'][:7]}: {run['conclusion']}]({run['html_url']})"
          body = f"{MARK}\n{link}\n\n{summary or '**Nothing was compared: the benchmarks did not finish.**'}"

          # Found from the event, since a report could name any pull request.
          head = quote(f"{run['head_repository']['owner']['login']}:{run['head_branch']}", safe="")
          for pull in call(f"pulls?state=open&head={head}"):
              if pull["head"]["sha"] != run["head_sha"]:
                  continue
              ours = (c for c in comments(pull["number"]) if c["user"]["login"] == "github-actions[bot]")
              if earlier := next((c for c in ours if c["body"].startswith(MARK)), None):
                  call(f"issues/comments/{earlier['id']}", "PATCH", body)
              else:
                  call(f"issues/{pull['number']}/comments", "POST", body)
