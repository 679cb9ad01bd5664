mcp:
  tracker: {command: python3, args: [scripts/tracker.py], env: {TOKEN: "${TRACKER_TOKEN}"}}
  team-docs: {url: "https://docs.example.com/mcp", headers: {Authorization: "Bearer ${DOCS_TOKEN}"}}
hooks:
  format: {event: after_edit, files: "**/*.py", run: "ruff format {file}"}
  no-force: {event: before_shell, match: "push .*--force", deny: Open a pull request.}
  vet: {event: before_shell, match: "^terraform apply", run: "vet-command {command}"}
