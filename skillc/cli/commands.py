"""The commands. Each has a module with `configure(parser)`, `run(args)` and `EXAMPLES`.

Each also gets `-C`, and `--json` unless its `configure` has dealt with that.
"""

OK, FAILED, WRONG_USAGE, INTERRUPTED = 0, 1, 2, 130

# By group, then name: the module, and one line of help.
GROUPS = {
    "Build": {
        "build": ("build", "compile, smoke-test and write each tool's files"),
        "check": ("check", "report every diagnostic and lint, writing nothing"),
        "test": ("test", "run the skills' tests: offline, in real tools or on a model"),
        "clean": ("clean", "remove what skillc wrote"),
        "eject": ("eject", "stop using skillc, and keep plain files for each tool"),
    },
    "Write": {
        "init": ("init", "start a project"),
        "new": ("new", "start a skill"),
        "import": ("imports", "turn existing rules and skills into sources"),
        "convert": ("convert", "rewrite a source in another form"),
        "rename": ("rename", "rename a skill, and mend what refers to it"),
    },
    "Choose": {
        "enable": ("enable", "turn skills on, for all tools or some"),
        "disable": ("disable", "turn skills off, for all tools or some"),
        "use": ("use", "switch to a profile, or list them"),
        "ui": ("ui", "manage the library in your browser"),
    },
    "Inspect": {
        "list": ("listing", "list the skills"),
        "show": ("show", "show one skill: why it is built, what it needs, what it costs"),
        "graph": ("graph", "draw requirements and conflicts"),
        "targets": ("targets", "list the tools, or what one will see of this project"),
        "diff": ("diff", "show what each tool gains or loses since a commit"),
        "report": ("report", "write one HTML page about the library"),
        "usage": ("usage", "count the skills that the tools loaded, and list the unused"),
    },
    "Find": {
        "index": ("index", "print the index for a system prompt"),
        "search": ("search", "find skills by intent"),
        "match": ("match", "show what an agent would load for a prompt"),
    },
    "Share": {
        "add": ("add", "take skills from a git repository"),
        "update": ("update", "fetch libraries, or restore them from the lock"),
        "remove": ("remove", "drop a library, or some of its skills"),
        "pack": ("pack", "write plugins and archives for other people"),
    },
    "Run": {
        "run": ("run", "run a skill or workflow in a sandbox"),
        "verify": ("verify", "run a skill's validation commands"),
        "serve": ("serve", "serve the library over MCP"),
    },
    "Reference": {
        "explain": ("explain", "explain one diagnostic"),
        "schema": ("schema", "print a JSON Schema for editors"),
        "completion": ("completion", "print a shell's completion script"),
    },
}
COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}
