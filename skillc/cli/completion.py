"""`skillc completion`."""

from argparse import ArgumentParser, Namespace

from argcomplete.shell_integration import shellcode

from skillc.cli.terminal import succeed

EXAMPLES = [
    'eval "$(skillc completion bash)"                                in ~/.bashrc',
    'eval "$(skillc completion zsh)"                                 in ~/.zshrc, after compinit',
    "skillc completion fish | source                                 in config.fish",
    "skillc completion powershell | Out-String | Invoke-Expression   in $PROFILE",
]


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "powershell"), help="your shell")


def run(args: Namespace) -> int:
    script = shellcode(["skillc"], shell=args.shell)
    return succeed(args.json, script.strip(), shell=args.shell, script=script)
