"""The reference names all that the product has, and no page names what it lacks."""

import inspect
import re
import shlex
from functools import cache
from itertools import takewhile

import pytest
import typer
from manual import PAGES, ROOT

import tunehelm
from tunehelm import Library, MixRequest
from tunehelm.cli.app import app
from tunehelm.methods import METHODS
from tunehelm.services.radio import Radio
from tunehelm.web.app import FOREIGN_ROUTES, ROUTES

FOR_THE_SERVER = {
    *("add_listens", "add_tracks", "any_mix_is_due", "has_model", "holds_any", "instant_mixes"),
    *("is_in_use", "own_playlists", "scrobble_receiver", "start_radio"),
}


@cache
def tree():
    """Every command, by the words that call it."""
    found = {}

    def add(words, command):
        found[words] = command
        context = typer.Context(command)
        for name in command.list_commands(context) if hasattr(command, "list_commands") else ():
            add((*words, name), command.get_command(context, name))

    add((), typer.main.get_command(app))
    return found


def words_in(page):
    return {word for span in PAGES[page].spans for word in re.findall(r"[\w-]+", span)}


def public(kind):
    return {name for name, _ in inspect.getmembers(kind) if not name.startswith("_")}


def test_every_command_option_and_field_is_in_the_reference():
    params = [param for command in tree().values() for param in command.params]
    options = {it for param in params for it in param.opts + param.secondary_opts if it[:2] == "--"}
    named = words_in("cli")
    assert {word for word in named if word[:2] == "--"} == options | {"--help"}
    assert {word for words in tree() for word in words} - named == set()
    assert MixRequest.model_fields.keys() - named == set()
    assert METHODS.keys() - words_in("researchers") == set()


def test_every_public_name_and_call_is_in_the_reference():
    names = {*tunehelm.__all__, *public(Library), *public(Radio)}
    assert names - words_in("python") == FOR_THE_SERVER


def test_every_route_is_in_the_reference():
    def routes(modules):
        return {
            (method, route.path.removeprefix(module.router.prefix + "/"))
            for module in modules
            for route in module.router.routes
            for method in route.methods
        }

    spans = [re.fullmatch(r"([A-Z]+) ([a-z][^?]*).*", span) for span in PAGES["http"].spans]
    assert {it.groups() for it in spans if it} == routes(ROUTES) | {("GET", "openapi.json")}
    foreign = {path.replace("{name:path}", "NAME") for _, path in routes(FOREIGN_ROUTES)}
    assert foreign - {span.split()[-1] for span in PAGES["scrobbles"].spans} == set()


def parse(words):
    """Raises for an unknown command or option, or an option that lacks its value."""
    path = ()
    while True:
        command = tree()[path]
        context = typer.Context(command, **command.context_settings)
        _, words, _ = command.make_parser(context).parse_args(list(words))
        if not (words and hasattr(command, "list_commands")) or words[0].isupper():
            return
        path, words = (*path, words[0]), words[1:]


@pytest.mark.parametrize("page", PAGES.values(), ids=str)
def test_every_command_that_a_page_gives_parses(page):
    blocks = [block.content for block in page.blocks("sh", "sh not-run", "crontab")]
    text = "\n".join(blocks + page.spans).replace("\\\n", " ")
    for line in re.findall(r"(?m)(?:^|bin/|exec tunehelm )tunehelm (.*)", text):
        parse(takewhile(lambda word: word not in ">|&&", shlex.split(line, comments=True)))
    scripts = re.findall(r"python ([\w./]+\.py)", text)
    assert [script for script in scripts if not (ROOT / script).exists()] == []
