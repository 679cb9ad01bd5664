title: .skill archives
source: github.com/anthropics/skills, the skill-creator skill
tool: claude
in_words: true  # an upload runs no command as it loads
archives: {suffix: .skill, top_folder: true}
strict:
  replace: {"<": "‹", ">": "›"}
  words: [anthropic, claude]
