"""An event's one card, and the messages that notify its entrants."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import tzinfo
from decimal import ROUND_UP
from functools import partial
from math import ceil
from zlib import crc32

from hustings.adapters.chat import actions
from hustings.adapters.chat.actions import Action
from hustings.adapters.chat.port import Button, Card, File, Image
from hustings.adapters.chat.times import mark
from hustings.bot.core.club.course import CHECK_IN_SECONDS, GRACE_SECONDS, still_wanted
from hustings.bot.core.club.record import ClubEvent, Phase, SignUp
from hustings.bot.core.competition import Kind, planned_rounds, winners
from hustings.bot.core.input.text import shorten
from hustings.bot.core.seats import Member
from hustings.bot.engine.runtime.host import Host
from hustings.bot.engine.setup.time_zones import full_time
from hustings.bot.engine.viewing.event_links import event_link
from hustings.bot.locales import Words
from hustings.bot.report.competition.card import as_markdown
from hustings.bot.report.competition.picture import as_picture
from hustings.bot.report.competition.spreadsheet import as_csv
from hustings.bot.report.narration.passages import paragraphs
from hustings.bot.report.text.markdown import literal
from hustings.bot.report.text.money import in_cents

DEBATE, JUDGE, NEW_TEAM, JOIN, CHECK_IN, LEAVE, RESULTS = "debate", "judge", "team", "join", "here", "leave", "results"
NAMES_SHOWN, NAME_CHARACTERS = 32, 20  # so that the card is one message
TEAMS_OFFERED = 12
CALL = "call "  # begins the slot of each call to check in
PINGS_A_MESSAGE = 50
EXAMPLE_TEAMS = 8  # for the likely cost, until more have signed up


class EventCards:
    def __init__(self, event: ClubEvent, host: Host, zone: tzinfo) -> None:
        self._event = event
        self._plan = event.plan
        self._words = Words(event.language)
        self._zone = zone
        self._now = host.clock.now()
        self._link = event_link(host, event)

    def main(self) -> Card:
        event = self._event
        body = self._progress() if event.competition else self._invitation()
        if event.phase.is_final:
            return self._card(self._plan.name, paragraphs(body, "" if event.phase is Phase.ENDED else self._why_over()))
        if event.competition is None:
            return replace(self._card(self._plan.name, body), note=self._start(), buttons=self._sign_up_buttons())
        buttons = (*[self._button("event.results", RESULTS)] * (event.results > 0), self._button("event.leave", LEAVE))
        return replace(self._card(self._plan.name, body), note=self._start(), buttons=buttons)

    def notices(self) -> dict[str, Callable[[], Card]]:
        """Those that are due now, by slot. An edit notifies nobody, so each is a message of its own."""
        event, coming = self._event, f"{self._event.round + 1} {int(self._event.planned_at)}"
        due: dict[str, Callable[[], Card]] = {}
        if event.problem and not event.phase.is_final:
            due[f"held {coming}"] = self._held
        elif event.phase in (Phase.CHECK_IN, Phase.REMINDED) and self._is_worth_a_call():
            called = still_wanted(event)
            for start in range(0, len(called), PINGS_A_MESSAGE):
                members = called[start : start + PINGS_A_MESSAGE]
                due[f"{CALL}{coming} {event.is_late} {start}"] = partial(self._call, members, start // PINGS_A_MESSAGE)
        elif event.phase is Phase.ROUND and (resting := self._with_byes()):
            for start in range(0, len(resting), PINGS_A_MESSAGE):
                members = resting[start : start + PINGS_A_MESSAGE]
                due[f"bye {event.round} {start}"] = partial(self._bye, members, start // PINGS_A_MESSAGE)
        elif event.phase.is_final:
            due["ending"] = self._ending
        if event.phase.is_final and event.results:
            due["results"] = partial(self._results, self._words("event.final_heading", name=self._plan.name))
        elif count := event.results_wanted:
            heading = self._words("event.table_heading", name=self._plan.name, count=count)
            due[f"results {count}"] = partial(self._results, heading)
        return due

    def _card(self, heading: str, body: str) -> Card:
        event = self._event
        at = event.planned_at if event.repeats else self._plan.first_at
        footer = self._words("event.reference", number=event.number, time=full_time(at, self._zone))
        return Card(heading, body, footer=footer, language=event.language)

    def _button(self, key: str, target: str, choice: str = "", *, beside: bool = False, **values: object) -> Button:
        action = Action(actions.EVENT, self._event.id, target, choice)
        return Button(self._words(key, **values), str(action), beside=beside)

    def _invitation(self) -> str:
        words, plan, event = self._words, self._plan, self._event
        interval = {1: "day", 7: "week"}.get(plan.every_days, "days")
        every = f"event.repeats_{interval}" if event.repeats else f"event.rounds_{interval}"
        about = words.sentences(
            words(f"event_rules.{plan.kind}"),
            words(every, days=plan.every_days) if plan.every_days else "",
            words("event.format", format=literal(plan.format_title)) if plan.format_title else "",
            words("event.teams", size=plan.team_size) if plan.team_size > 1 else "",
        )
        debaters = [each for each in event.sign_ups if not each.judges]
        judges = [each for each in event.sign_ups if each.judges]
        lists = (
            words("event.debaters", count=len(debaters), names=self._names(debaters)),
            words("event.judges", count=len(judges), names=self._names(judges)),
        )
        return about if event.phase.is_final else paragraphs(about, "\n".join(lists), self._cost(len(debaters)))

    def _names(self, sign_ups: Sequence[SignUp]) -> str:
        groups: dict[object, list[str]] = {}
        for each in sign_ups[:NAMES_SHOWN]:
            name = literal(shorten(each.member.name, NAME_CHARACTERS)) + " ✓" * each.checked_in
            groups.setdefault(each.team or each.member.id, []).append(name)
        names = [" & ".join(group) for group in groups.values()]
        names += [self._words("event.more", count=len(sign_ups) - NAMES_SHOWN)] * (len(sign_ups) > NAMES_SHOWN)
        return self._words("layout.list_separator").join(names) or self._words("event.nobody")

    def _cost(self, debaters: int) -> str:
        plan = self._plan
        if not plan.usd_a_room:
            return self._words("event.cost_unknown" if plan.usd_a_room is None else "event.cost_none")
        teams, a_room = max(ceil(debaters / plan.team_size), EXAMPLE_TEAMS), len(plan.sides)
        rooms = planned_rounds(plan.kind, teams, a_room) * ceil(teams / a_room)
        rooms = ceil(2 * (teams - a_room) / a_room) + 1 if plan.kind is Kind.KNOCKOUT else rooms
        usd, total = (in_cents(plan.usd_a_room * count, ROUND_UP) for count in (1, rooms))
        return self._words("event.cost", usd=usd, total=total, debaters=teams * plan.team_size)

    def _start(self) -> str:
        event, words = self._event, self._words
        when = mark(event.due_at, self._now, self._zone, words)
        if event.phase is Phase.ROUND:
            return words("event.queued", count=len(event.waiting_rooms)) if event.opened and event.waiting_rooms else ""
        if event.problem:
            return words("event.waits")
        if event.competition:
            return words("event.next_round", round=event.round + 2, when=when)
        how = "event.check_in_now" if event.phase is Phase.CHECK_IN else "event.check_in_later"
        return words.sentences(words("event.starts", when=when), words(how, minutes=CHECK_IN_SECONDS // 60))

    def _sign_up_buttons(self) -> tuple[Button, ...]:
        event, size = self._event, self._plan.team_size
        short = [(number, team[0].member.name) for number, team in event.partners.items() if len(team) < size]
        return (
            *[self._button("event.check_in", CHECK_IN)] * (event.phase is Phase.CHECK_IN),
            self._button("event.debate", DEBATE),
            self._button("event.judge", JUDGE, beside=True),
            self._button("event.leave", LEAVE, beside=True),
            *[self._button("event.team", NEW_TEAM)] * (size > 1),
            *(
                self._button("event.join", JOIN, str(number), beside=at % 2 == 1, name=shorten(name, NAME_CHARACTERS))
                for at, (number, name) in enumerate(short[-TEAMS_OFFERED:])
            ),
        )

    def _progress(self) -> str:
        event = self._event
        assert event.competition, "it has begun"
        is_current = event.phase is Phase.ROUND or self._plan.kind is Kind.NIGHT
        motion = self._words("event.motion", motion=literal(event.motion)) if is_current else ""
        link = self._words("competition.page", url=self._link) if self._link else ""
        return paragraphs(motion, as_markdown(event.competition, self._words), link)

    def _why_over(self) -> str:
        event = self._event
        why = self._words.problem(event.problem, literal) if event.problem else ""
        return self._words.sentences(self._words(f"event_end.{event.phase}"), why)

    def _is_worth_a_call(self) -> bool:
        """Not if all signed up in the last minutes, and so have checked in."""
        event = self._event
        return event.is_late or event.competition is not None or not all(each.checked_in for each in event.sign_ups)

    def _call(self, members: Sequence[Member], part: int) -> Card:
        event, words = self._event, self._words
        late = words("event.late") if event.is_late else ""
        buttons = [self._button("event.leave", LEAVE, beside=True)]
        if event.competition:
            heading = words("event.next_heading", round=event.round + 2, name=self._plan.name)
            card = self._card(heading, words.sentences(late, words("event.next")))
        else:
            heading = words("event.late_heading" if late else "event.call_heading", name=self._plan.name)
            card = self._card(heading, words.sentences(late, words("event.check_in_now")))
            buttons.insert(0, self._button("event.check_in", CHECK_IN))
        note = words("event.starts", when=mark(event.due_at, self._now, self._zone, words))
        return self._pinging(replace(card, note=note, buttons=tuple(buttons)), members, part)

    def _with_byes(self) -> list[Member]:
        event = self._event
        byes = event.competition.rounds[event.round].byes if event.competition else ()
        return [member for entrant in byes for member in event.present(entrant)]

    def _bye(self, members: Sequence[Member], part: int) -> Card:
        heading = self._words("event.bye_heading", round=self._event.round + 1, name=self._plan.name)
        return self._pinging(self._card(heading, self._words("event.bye")), members, part)

    def _held(self) -> Card:
        event, words = self._event, self._words
        why = words.problem(event.problem, literal) if event.problem else ""
        heading = words("event.held_heading", round=event.round + 2, name=self._plan.name)
        card = self._card(heading, paragraphs(why, words("event.held", minutes=GRACE_SECONDS // 60)))
        return replace(card, ping=event.origin.starter)

    def _ending(self) -> Card:
        event, words = self._event, self._words
        has_winners = event.competition and event.phase is Phase.ENDED and self._plan.kind is not Kind.NIGHT
        names = [literal(each.name) for each in winners(event.competition)] if event.competition and has_winners else []
        key = "competition.winners" if names[1:] else "competition.winner"
        body = words(key, names=words("layout.list_separator").join(names[:4])) if names else self._why_over()
        return self._card(words("event.result_heading", name=self._plan.name), body)

    def _results(self, heading: str) -> Card:
        """Apart from the winner's announcement, which must get through where files are forbidden."""
        assert self._event.competition, "it has results"
        sheet = File(f"event-{self._event.number}.csv", as_csv(self._event.competition, self._words).decode())
        return replace(
            self._card(heading, self._words("event.attached")), image=self.picture(), file=sheet, silent=True
        )

    def picture(self) -> Image | None:
        """Slow. It is named by what it shows, so that no browser keeps an older one."""
        png = self._event.competition and as_picture(self._event.competition, self._words)
        return Image(f"event-{self._event.number}-{crc32(png):08x}.png", png) if png else None

    def any_call(self) -> Card:
        """With the heading and the footer that the latest call had, if there was one."""
        return self._call([self._event.origin.starter], 0)

    def closed_call(self) -> Card:
        return self._card(self._plan.name, self._words("event.call_closed"))

    def _pinging(self, card: Card, members: Sequence[Member], part: int) -> Card:
        heading = self._words("layout.continued", heading=card.heading, part=part + 1) if part else card.heading
        return replace(card, heading=heading, ping=members[0], also_ping=tuple(members[1:]))


def own_standing(event: ClubEvent, member: Member) -> str:
    """What a member who has just signed up is told."""
    words, own = Words(event.language), event.sign_up_of(member.id) or SignUp(member)
    team = " & ".join(literal(each.member.name) for each in event.partners.get(own.team, ()))
    return words.sentences(
        words("event.you_judge" if own.judges else "event.you_debate"),
        words("event.you_team", names=team) if team else "",
        words("event.you_checked_in" if own.checked_in else "event.check_in_later", minutes=CHECK_IN_SECONDS // 60),
    )


def list_line(event: ClubEvent, now: float, zone: tzinfo, words: Words) -> str:
    when = mark(event.due_at, now, zone, words)
    if event.phase is Phase.ROUND:
        standing = words("event.rooms", done=sum(bool(room.result) for room in event.rooms), rooms=len(event.rooms))
    elif event.competition:
        standing = words("event.next_round", round=event.round + 2, when=when)
    else:
        standing = words("event.list_signed_up", when=when, count=len(event.sign_ups))
    return words("event.list_line", number=event.number, name=literal(event.plan.name), standing=standing)
