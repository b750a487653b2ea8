"""A narrator for a reader who has no commands to learn, and is told moves as sentences."""

from ..base.values import Event
from .lines import Holes, Line, line
from .narrator import Narrator
from .wording import complement, spelled

# Only a name that is surely a verb can be conjugated: `income` and `liar` are moves too.
_VERBS = """
accept accuse add advance answer ask attack bank bet bid block build burn buy call capture cast
challenge check choose claim collect continue cover cut deal decline defend discard double draft
draw drop end enter exchange fire flip fold follow give go guess harvest hide hint hit hold hop
jump keep knock lay lead leave make mark meld move offer open pass pay peek pick place plant play
pull push put quit raise react refuse remove reroll reserve resign rest return reveal roll score
sell shoot show shuffle skip slide sow spend split stand stay steal step stop swap take throw
trade turn use vote wait walk withdraw
"""


def _third_person(name: str) -> str:
    verb, space, rest = name.partition(" ")
    if verb not in _VERBS.split():
        return ""
    return verb + ("es" if verb.endswith(("s", "sh", "ch", "o")) else "s") + space + rest


class Storyteller(Narrator):
    def _untranslated(self, event: Event, holes: Holes) -> Line:
        phrasebook, player = self._phrasebook, holes["player"] or ()
        name = phrasebook.name(event.name)
        if event.kind == "choice":
            (value,) = event.values.values()
            if holes[event.name] is None:
                return phrasebook.phrase("log_secret_choice", player=player, name=name)
            return phrasebook.phrase(
                "log_choice", player=player, name=name, value=spelled(phrasebook, value)
            )
        rest = complement(phrasebook, event.name, event.values)
        if phrasebook.language == "en" and (verb := _third_person(name)):
            return player + line(f" {verb}") + rest
        return phrasebook.fill(
            phrasebook.texts("told", "move"), {**holes, "move": line(name) + rest}
        )
