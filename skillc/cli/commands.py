"""The commands. Each has a module with `configure(parser)`, `run(args)` and `EXAMPLES`.

Each also gets `-C`, and `--json` unless its `configure` has dealt with that.
"""

OK, FAILED, WRONG_USAGE, INTERRUPTED = 0, 1, 2, 130

# By group, then name: the module, and one line of help. What a newcomer needs comes first.
GROUPS = {
    "Start here": {
        "check": ("check", "find mistakes in your rules and skills; needs no setup"),
        "init": ("init", "start a project from the files that are here"),
        "build": ("build", "write each tool's files from your sources"),
        "diff": ("diff", "show what each tool gains or loses since a commit"),
    },
    "Look around": {
        "list": ("listing", "list the skills"),
        "show": ("show", "show one skill: why it is built, what it needs, what it costs"),
        "targets": ("targets", "list the tools, or what one will see of this project"),
        "search": ("search", "find skills by what you want to do"),
        "match": ("match", "show what an agent would load for a prompt"),
        "usage": ("usage", "count the skills that the tools loaded, and list the unused"),
        "report": ("report", "write one HTML page about your skills"),
        "explain": ("explain", "explain an error or a warning"),
    },
    "Write and manage": {
        "new": ("new", "start a skill or a subagent"),
        "import": ("imports", "move a tool's own rules, skills and more into your sources"),
        "rename": ("rename", "rename a skill, and mend what refers to it"),
        "enable": ("enable", "turn skills on, for all tools or some"),
        "disable": ("disable", "turn skills off, for all tools or some"),
        "use": ("use", "switch to a named set of skills, or list these profiles"),
        "ui": ("ui", "manage your skills in the browser"),
        "test": ("test", "run the skills' tests: offline, in real tools or on a model"),
    },
    "Share": {
        "add": ("add", "take skills from a git repository"),
        "update": ("update", "fetch newer versions of added skills, or restore the locked ones"),
        "remove": ("remove", "drop added skills, or their whole repository"),
        "pack": ("pack", "write plugins and archives for other people"),
        "serve": ("serve", "offer your skills to an agent over MCP"),
        "index": ("index", "print a list of the skills for a system prompt"),
    },
    "Set up and undo": {
        "completion": ("completion", "print a shell's completion script"),
        "schema": ("schema", "print a JSON Schema for editors"),
        "clean": ("clean", "remove what skillc wrote"),
        "eject": ("eject", "stop using skillc, and keep plain files for each tool"),
    },
    "Advanced: the DSL, contracts and running": {
        "convert": ("convert", "rewrite a source as Markdown, YAML or the DSL"),
        "graph": ("graph", "draw which skills require or conflict with each other"),
        "run": ("run", "run a skill or workflow in a sandbox"),
        "verify": ("verify", "run a skill's validation commands"),
    },
}
COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}
