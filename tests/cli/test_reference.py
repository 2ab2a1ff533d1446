import re

import typer.main

from tests.manual import page
from undersong.cli import app


def commands(group, above=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*above, name))
        else:
            yield " ".join([*above, name]), command


def options_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", text.replace("[no-]", "")))


def test_the_reference_has_every_command_with_just_its_options():
    root, text = typer.main.get_command(app), page("reference.md")
    rows = re.findall(r"^\| (`.*?`) \|(.*)", text, re.MULTILINE)
    usages = [usage for first, _ in rows for usage in re.findall("`(.*?)`", first)]
    situation = options_in(" ".join("".join(row) for row in rows if row[0].startswith("`--")))
    shared = {option for parameter in root.params for option in parameter.opts}
    assert shared <= options_in(text)
    for name, command in commands(root):
        own = " ".join(x for x in usages if f"{x} ".startswith(f"{name} "))
        assert own, f"{name} is missing"
        told = options_in(own) | (situation if "SITUATION" in own else set())
        real = [set(x.opts) for x in command.params if x.opts[0].startswith("-")]
        assert not [names for names in real if names.isdisjoint(told | shared)], name
        assert options_in(own) <= set().union(*real), name
