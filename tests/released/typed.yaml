# What people typed, by folder and path. `make.py` gives it to skillc 0.1.0. Do not modernise it.

# Every key, in each of the three forms.
language:
  skillc.yaml: |
    targets: [claude, acme]
    sources: [skill-src, more]
    enable: ["*", "tag:sql", api]
    disable: [retired, old]
    variables: {team: Platform, migrate-db: {seed_data: true}, api: {count: two}}
    locale: zh-CN
    max_risk_level: 2
    index: {format: xml, budget: 4000, inline: true}
    silence: [long-body]
    combinations:
      - {name: db-work, description: Change the database., skills: [migrate-db, sql-style], priority: 3}
    workflows:
      - name: welcome
        description: Welcome a colleague.
        inputs: {who: {type: string, required: true}}
        steps: [{skill: greet, with: {name: "{{ inputs.who }}"}}, sql-style]
        priority: 1
  skillc-targets/tools/acme.yaml: |
    title: Acme Agent
    project:
      skills: [.claude/skills]
      always: {.acme/rules: acme-rule}
      files: {.acme/rules: acme-rule}
    limits: {rule: 6000, unit: characters}
  skillc-targets/tools/claude.yaml: |
    limits: {listing: 100000, listing_entry: 4, context: 200000}
  skillc-targets/forms.yaml: |
    acme-rule: {kind: rule, suffix: .rule.md, template: acme-rule.md.j2, globs: match}
  skillc-targets/templates/acme-rule.md.j2: |
    ---
    summary: {{ description | quote }}
    {% if activation == "files" %}
    match: {{ skill.globs | json }}
    {% endif %}
    ---

    {{ body }}
  skill-src/sql-style/SKILL.md: |
    ---
    name: sql-style
    description: Our SQL conventions. Use when: writing a query.
    version: 1.10
    author: Ada
    tags: [sql, style]
    last_updated: 2026-01-02
    license: MIT
    compatibility: PostgreSQL
    metadata: {owner: data}
    allowed-tools: Read Bash(git:*)
    argument-hint: "[table]"
    priority: high
    ---

    Name tables in the plural. See [the types](references/types.md).
  skill-src/sql-style/references/types.md: "Prefer `text`.\r\n"
  skill-src/shared/care.md: |
    Take a backup first.
  skill-src/quick-patch.yaml: |
    heading: Quick patch
    description: Patch production data by hand. Use in an emergency.
    risk_level: 3
    targets: [claude]
    extra: {model: opus}
    variables:
      team: {default: Nobody, description: Who is told., type: string}
      loud: true
    instructions: Tell {{ team }}.
    include: [shared/care.md]
    steps:
      - Open a transaction.
      - {name: announce, action: Announce it., when: loud}
      - {name: hush, action: Say nothing., when: not loud}
    preconditions: [An incident is open.]
    forbidden: [Dropping a table.]
    pitfalls: ["Locks cost $1 a second."]
    never_when: [A migration would do.]
    examples: [{input: Fix order 7, output: One row changed.}]
    triggers:
      - hotfix the data
      - {phrase: patch a row, pattern: 'order \d+', file_types: [.sql], command: /patch, weight: 0.8}
    requires: [sql-style ^1.2, api]
    conflicts_with: [migrate-db]
    after: [migrate-db]
    priority: 2
    dependencies: [python>=3.9]
    validation: {command: psql --version, expect_exit_code: 0, expect_output: psql, timeout: 5s}
    fallback: {action: retry, max_attempts: 2, message: Call the owner.}
    model_hint: {min_context: 8000}
    i18n:
      zh: {name: 快速修补, description: 手工修补生产数据。紧急情况下使用。, forbidden: [删除表。]}
    tests: [{contains: Take a backup}]
    silence: [vague-name]
  skill-src/db.skl: |
    # Several declarations in one file.
    skill migrate-db 1.2.0 {
      description "Write a reversible schema migration. Use when a table or index changes."
      requires sql-style >=1.0
      conflicts quick-patch
      priority 5
      when files "migrations/**"
      var seed_data: bool = false "Also write fixture rows"
      instructions """
        Write the down step first.
      """
      step plan "List each table and index that changes."
      step seed if seed_data "Add rows for the new columns."
      forbid "Edit a migration that has shipped."; pitfall "Long locks."
      precondition "The tests pass."; trigger "add a column"
      example "Add a column" -> "One file with both steps."
      validate `alembic upgrade head --sql` { timeout 30s }
      test "add a column to the orders table" triggers
      test "bake bread" not triggers
      test contains "down step"
    }
    skill bump {
      description "Raise the version number."
      input level: string = patch "Which part" { enum major, minor, patch }
      output version: string required
    }
    skill announce { description "Draft the announcement."; when manual; input title: string required }
    skill retired { description "Call the old API."; when always }  // disabled
    workflow release "Cut a release. Use when asked to ship." {
      input level: string = patch
      bump { level "{{ inputs.level }}" } -> announce { title "Version {{ bump.version }}" }
    }
    combination shipping priority 10 { bump, sql-style }
  more/greet/skill.yaml: |
    description: Greet a person. Use when asked to say hello.
    input_contract:
      name: {type: string, required: true, max: 40, min: 1, validation: "^[A-Z]", description: Who.}
      born: {type: string, format: date}
      height: {type: number, precision: 2, default: 1.5}
      pets: {type: array, items: {type: object, properties: {kind: {type: string, enum: [cat, dog]}}}}
    output_contract: [{name: text, type: string, required: true}]
    execution_strategy: {engine: shell, entry_point: greet.sh, dependencies: [sh], timeout: 10s, memory: 512}
    permissions: [read:file]
    tests:
      - {input: {name: Ada}, output: {text: Hello}}
      - {prompt: say hello to Ada, files: [a.txt], answer_contains: [Hello]}
  more/greet/greet.sh: |
    #!/bin/sh
    echo '{"text": "Hello"}'
  more/paired/SKILL.md: |
    Sort the imports.
  more/paired/skill.yaml: |
    {id: team-ops.Import_fix, name: Import fix, description: Sort imports. Use when they are untidy., trigger: tidy imports}
  more/counted/skill.json: |
    {"description": "Count lines. Use when asked for a size.", "instructions": "Run wc.",
     "outputs": {"lines": {"type": "integer"}}, "conflicts": ["listed"],
     "tests": [{"prompt": "boil an egg", "should_trigger": false}]}
  more/listed/skill.yaml: |
    {description: List folders. Use when asked for a tree., instructions: Run ls.}
  more/listed/manifest.json: |
    {"input": {"depth": {"type": "integer"}}, "permissions": ["read_file"]}
  more/weekly/SKILL.md: &weekly |
    ---
    name: 周报
    description: 写周报。在周五使用。
    tests: [{prompt: 写周报}]
    ---

    先写本周完成的事。
  more/api-文档/SKILL.md: &api-docs |
    ---
    name: api-文档
    description: Document an endpoint. Use when a route changes.
    variables: {count: one}
    tests: [{prompt: document the endpoint}]
    ---

    Give {{ count }} example for each route.
  more/old-旧.yaml: |
    {description: Disabled by the name that 0.1.0 wrote., instructions: Wait.}

# Many tools and a package, beside files that people write in too.
tools:
  skillc.yaml: |
    targets: [claude, cursor, copilot, trae, continue, codex, gemini, opencode, cline, kilo, roo,
      qwen, aider, windsurf, antigravity, kiro]
    packages: ["packages/*"]
    variables: {language: Python}
  AGENTS.md: |
    # Our notes

    Run the tests before you push.
  CLAUDE.md: "Be kind.\r\n"
  .gemini/settings.json: |
    {
      // ours
      "theme": "dark"
    }
  .aider.conf.yml: |
    read:
    - NOTES.md # ours
  .claude/skills/mine/SKILL.md: |
    ---
    name: mine
    description: Written by hand. Use when in doubt.
    ---

    Ask.
  skill-src/manners.yaml: &manners |
    description: How we answer.
    activation: always
    instructions: Answer briefly.
  skill-src/typing.yaml: &typing |
    description: Type hints for {{ language }}. Use when writing a function.
    variables: {language: Python}
    globs: ["*.py", "src/**/*.{pyi,pyx}", "!vendor/**"]
    instructions: Annotate every parameter.
  skill-src/deploy/SKILL.md: &deploy |
    ---
    description: Deploy a service.
    disable-model-invocation: true
    ---

    Deploy $ARGUMENTS from !`git branch --show-current`, as @NOTES.md says.
  skill-src/api-文档/SKILL.md: *api-docs
  packages/web/skillc.yaml: |
    targets: [claude, gemini, copilot]
    variables: {language: TypeScript}
  packages/web/skill-src/pages.yaml: |
    description: How we write pages.
    activation: always
    requires: [api-文档]
    instructions: One page, one file.

# A git repository, and a project that takes skills from it and packs them.
library:
  skills/review/SKILL.md: |
    ---
    description: Review a diff. Use when asked for a review.
    version: 1.0
    allowed-tools: Bash(git:*)
    requires: [api-文档]
    include: [../../shared/tone.md]
    ---

    Read all of $ARGUMENTS, and run scripts/count.sh.
  skills/review/scripts/count.sh: |
    #!/bin/sh
    git diff --stat
  skills/api-文档/SKILL.md: *api-docs
  skills/weekly/SKILL.md: *weekly
  skills/unwanted/SKILL.md: |
    ---
    description: Nobody asks for this.
    ---

    Wait.
  shared/tone.md: |
    Be polite.
sharing:
  skillc.yaml: |
    targets: [claude]
    pack: {name: team, version: 1.2.0, description: How we review., author: Platform}
  skill-src/deploy/SKILL.md: *deploy

# Installed with `--user`.
personal:
  skillc.yaml: |
    targets: [claude, codex, copilot, gemini, aider, windsurf]
  skill-src/manners.yaml: *manners
  skill-src/typing.yaml: *typing
  skill-src/deploy/SKILL.md: *deploy
  skill-src/api-文档/SKILL.md: *api-docs
home:
  .codex/AGENTS.md: |
    Call me Ada.
