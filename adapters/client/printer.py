"""A debate on another server as passages to print, each told once however often a poll repeats it."""

from collections.abc import Callable

from hustings.adapters.client.messages import Entry, Poll
from hustings.adapters.client.turns import language_of
from hustings.bot.formats.public_names import Role
from hustings.bot.locales import Words
from hustings.bot.report.narration.passages import Passage, paragraphs
from hustings.bot.report.text.markdown import literal


class Printer:
    def __init__(
        self, show: Callable[[Passage], None], say: Callable[[str], None], words: Words, language: str
    ) -> None:
        self._show = show
        self._say = say
        self._words = words
        self._language = language
        self._said = ""
        self._opened = False
        self._speeches = self._misses = 0

    def note(self, progress: str) -> None:
        if progress != self._said:
            self._say(progress)
        self._said = progress

    def warn(self, problem: str) -> None:
        self.note(problem)

    def see(self, poll: Poll) -> None:
        if poll.state == "waiting":
            self.note(self._words("play.waiting"))
            return
        words = Words(language_of(poll, self._language))
        if not self._opened:
            self._opened, self._language = True, language_of(poll, self._language)
            heading = words(
                f"{'meeting' if poll.is_brainstorm else 'opening'}.heading",
                rounds=words.count("round", poll.total_rounds),
            )
            you = words("play.you_are", role=words(f"role.{poll.role}"))
            self._show(Passage(heading, paragraphs(f"**{literal(poll.topic)}**", you)))
        news = [(entry, entry.message) for entry in poll.debate_log[self._speeches :]]
        news += [(entry, words("play.missed_turn")) for entry in poll.misses[self._misses :]]
        self._speeches, self._misses = len(poll.debate_log), len(poll.misses)
        if poll.misses:
            news.sort(key=lambda each: (each[0].round, each[0].side == "opposing"))
        for entry, text in news:
            self._show(_turn(poll, entry, text, words))
        if poll.state == "ended":
            self._show(Passage(words("play.result"), paragraphs(_headline(poll, words), poll.debate_result.summary)))


def _turn(poll: Poll, entry: Entry, text: str, words: Words) -> Passage:
    role = poll.role_of(entry.side)
    heading = words(
        "speech.heading", round=entry.round, rounds=poll.total_rounds, role=words(f"role.{role}"), name=entry.speaker
    )
    return Passage(heading, text, role)


def _headline(poll: Poll, words: Words) -> str:
    result, winner = poll.debate_result, poll.winner
    if winner is None:
        return "" if result.summary else words("play.no_winner", status=literal(poll.status))
    key = "play.draw" if winner == "draw" else "play.won" if winner == poll.role else "play.lost"
    pro, con = f"{result.supporting_score:g}", f"{result.opposing_score:g}"
    return words(key, pro=pro, con=con, role=words(f"role.{Role.PRO if winner == 'draw' else winner}"))
