"""Builds `podarki GAME rules`.

rules = rules_command(
    "khrest",
    sections=[(N_("The table"), N_("A paragraph.\\n- A point.\\n- Another."))],
    house_rules={"aces": N_("With wild aces, ...")},
)
"""

from collections.abc import Mapping, Sequence

from podarki.analysis.games import analysis_of
from podarki.cli.framework.commands import Command, command
from podarki.cli.framework.options import json_option, rule_option
from podarki.cli.text.language import N_, _, current_language
from podarki.cli.text.output import emit_json, say, say_wrapped
from podarki.cli.text.rule_words import in_russian
from podarki.solvers.house_rules import HouseRules


def rules_command(
    game: str,
    sections: Sequence[tuple[str, str]],
    house_rules: Mapping[str, str],
) -> Command:
    """`sections` are headings with their prose; `house_rules` explains each rule by its name."""

    @command(N_("Explain the game and its house rules."), f"podarki {game} rules", name="rules")
    @rule_option(analysis_of(game).rules)
    @json_option
    def explain(rules: HouseRules, as_json: bool) -> None:
        choices = rules.choices()
        if as_json:
            emit_json({"choices": choices}, rules)
            return
        for heading, prose in sections:
            say(_(heading), "heading")
            say_wrapped(_(prose), "  ")
            say()
        say(_("House rules"), "heading")
        say_wrapped(_("Set them with --rule NAME=VALUE. The first value is the default."), "  ")
        for name, values in choices.items():
            russian = f", {in_russian(name, values)}" * (current_language() == "ru")
            say(f"\n  {name}={'|'.join(values)}{russian}", "heading")
            say_wrapped(_(house_rules[name]), "    ")

    return explain
