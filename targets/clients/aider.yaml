registry: pypi
package: aider-chat
version: 0.86.2
command: aider
arguments: [--message, "{prompt}"]
invoke: [--read, "{path}", --message, "{prompt} {arguments}"]
environment:
  OPENAI_API_BASE: "{url}/v1"
  OPENAI_API_KEY: dummy-key
  LITELLM_LOCAL_MODEL_COST_MAP: "True"
  AIDER_MODEL: openai/mock-model
  AIDER_YES_ALWAYS: "true"
  AIDER_GITIGNORE: "false"
  AIDER_CHECK_UPDATE: "false"
  AIDER_ANALYTICS: "false"
  AIDER_SHOW_MODEL_WARNINGS: "false"
  AIDER_SHOW_RELEASE_NOTES: "false"
  AIDER_MAP_TOKENS: "0"
# Aider offers its model no tools, and adds each file that a reply names.
load: {say: "I need to see `{project_path}`"}
most_steps: 3
