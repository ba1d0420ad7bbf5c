"""`make manuals`: the man page and the shells' completions, written from the table of flags."""

from pathlib import Path
from typing import get_args

from uno_protocol.table import Level, Preset
from uno_tui.cli.flags import FIRST_STEPS, FLAGS, GROUPS

SHARE = Path(__file__).parents[1] / "share"
_WORDS = {"--rules": get_args(Preset), "--bot": get_args(Level)}


def words(flag):
    """The values that can be offered after a flag."""
    return _WORDS.get(flag.name) or (flag.value.split("|") if flag.value.islower() else [])


def takes_file(flag):
    return "FILE" in flag.value


def needs_value(flag):
    return bool(flag.value) and not flag.value.startswith("[")


def bash():
    def offer(options):
        return f'_uno_tui_offer {options} -- "$2"'

    # macOS has bash 3.2, which lacks mapfile.
    lines = ["_uno_tui_offer() {", "    local word"]
    lines += '    while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen "$@")', "}"
    lines += "_uno_tui() {", "    COMPREPLY=()", "    if [[ $2 == -* || $3 != --* ]]; then"
    lines += (
        "        " + offer(f'-W "{" ".join(FLAGS)}"'),
        "        return",
        "    fi",
        "    case $3 in",
    )
    for flag in FLAGS.values():
        options = [f'-W "{" ".join(words(flag))}"'] if words(flag) else []
        options += ["-f"] if takes_file(flag) else []
        if options:
            lines.append(f"        {flag.name}) {offer(' '.join(options))} ;;")
    return [*lines, "    esac", "}", "complete -o filenames -F _uno_tui uno-tui"]


def zsh():
    lines = ["#compdef uno-tui", "_arguments \\"]
    for flag in FLAGS.values():
        text = flag.help.replace("[", r"\[").replace("]", r"\]").replace("'", "'\\''")
        offers = [f"compadd {' '.join(words(flag))}"] if words(flag) else []
        offers += ["_files"] if takes_file(flag) else []
        action = "{" + "; ".join(offers) + "}" if offers else " "
        value = f"{':' if needs_value(flag) else '::'}value:{action}" if flag.value else ""
        lines.append(
            f"    '{'*' if flag.value.endswith('…') else ''}{flag.name}[{text}]{value}' \\"
        )
    return [*lines[:-1], lines[-1].removesuffix(" \\")]


def fish():
    lines = ["complete -c uno-tui -f"]
    for flag in FLAGS.values():
        text = flag.help.replace("'", r"\'")
        parts = [f"complete -c uno-tui -l {flag.name[2:]} -d '{text}'"]
        parts += ["-r"] if needs_value(flag) else []
        parts += ["-F" if takes_file(flag) else "-f"] if flag.value else []
        parts += [f"-a '{' '.join(words(flag))}'"] if words(flag) else []
        lines.append(" ".join(parts))
    return lines


def man():
    def roff(text):
        return text.replace("-", r"\-").replace("…", "...")

    lines = [
        ".TH UNO-TUI 6",
        ".SH NAME",
        r"uno\-tui \- UNO for friends who are far apart and live in terminals",
    ]
    lines += ".SH SYNOPSIS", r"\fBuno\-tui\fR [\fIflags\fR]"
    for command, does in FIRST_STEPS.items():
        lines += ".TP", rf"\fB{roff(command)}\fR", does
    lines.append(".SH OPTIONS")
    for title, flags in GROUPS.items():
        lines.append(f".SS {title}")
        for flag in flags:
            lines += ".TP", rf"\fB{roff(flag.name)}\fR \fI{roff(flag.value)}\fR", roff(flag.help)
    return [
        *lines,
        ".SH ENVIRONMENT",
        ".TP",
        ".B UNO_TUI_BROKER_PASSWORD",
        r"The password for a broker that you name in \-\-broker, \-\-relay or UNO_TUI_BROKER_HOST.",
        ".TP",
        ".B UNO_TUI_BROKER_HOST",
        "HOST or HOST:PORT: which of an invite's brokers that password is for.",
        ".SH EXIT STATUS",
        "0 on success, 2 for bad usage or a bad file, and 1 for any other failure.",
        ".SH FILES",
        r"Settings are in ~/.config/uno\-tui. Tables, seats, replays and the diagnostic log",
        r"are in ~/.local/share/uno\-tui.",
    ]


FILES = {
    "bash-completion/completions/uno-tui": bash,
    "zsh/site-functions/_uno-tui": zsh,
    "fish/vendor_completions.d/uno-tui.fish": fish,
    "man/man6/uno-tui.6": man,
}


def text_of(name):
    return "\n".join(FILES[name]()) + "\n"


if __name__ == "__main__":
    for name in FILES:
        (SHARE / name).parent.mkdir(parents=True, exist_ok=True)
        (SHARE / name).write_text(text_of(name), encoding="utf-8")
