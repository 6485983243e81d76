"""Times are in the reader's zone, or else the community's, with the date and the time left."""

import pytest

from hustings.bot.core.refusals import Code
from hustings.bot.engine.setup.time_zones import clock_time, zone_name, zone_named
from tests.adapters.chat.test_delivery import will_plan
from tests.support.clock import START
from tests.support.meeting import task
from tests.support.rooms import DiscordRoom, TelegramRoom
from tests.support.stage import QUESTION, TOPIC
from tests.support.table import refused

HOUR = 3600


def check_shows(room, message, at, in_the_community):
    if isinstance(room, DiscordRoom):
        assert f"<t:{at}:f> (<t:{at}:R>)" in room.text(message)
    elif isinstance(room, TelegramRoom):
        times = [(each["unix_time"], each["date_time_format"]) for each in message["entities"] if "unix_time" in each]
        assert (times, in_the_community in room.text(message)) == ([(at, "wDt"), (at, "r")], True)
    else:
        assert (f'<time data-at="{at}">' in message["html"], f'data-deadline="{at}"' in message["html"]) == (True, True)


async def test_a_task_due_in_three_days_has_its_date_and_the_time_left(room, stage, provider):
    assert "Asia/Tokyo" in await room.command("settings", room.admin, timezone="tokyo")
    will_plan(provider, task("sponsor", "Book the trial", hours=72))
    await room.start("brainstorm", QUESTION, rounds=1, deliver=True)
    await room.press(await room.card("Sponsor has the baton"), "Approve")
    card = await room.card("Sponsor has the baton", "Book the trial")
    due = int(stage.only_match.state.baton[0].deadline)
    check_shows(room, card, due, "Mon, Jan 18 17:0")
    assert not isinstance(room, TelegramRoom) or "UTC+9 (in 3 days)" in room.text(card)


async def test_spend_and_a_spent_budget_say_when_the_day_renews(room, stage):
    await stage.restart(HUSTINGS_TIMEZONE="America/New_York", HUSTINGS_MEMBER_BUDGET_USD="0.5")
    await room.start("debate", TOPIC, pro="me")  # which holds most of it
    for answer in (await room.ask("spend"), await room.ask("debate", topic=TOPIC)):
        check_shows(room, answer, int(START + 16 * HOUR), "renew: 19:00 UTC-5 (in 16 h)")


@pytest.mark.parametrize(
    ("written", "name", "shown"),
    [
        ("asia/shanghai", "Asia/Shanghai", "Sat, Jan 16 02:00 UTC+8"),
        ("北京", "Asia/Shanghai", "Sat, Jan 16 02:00 UTC+8"),
        ("new york", "America/New_York", "13:00 UTC-5"),
        ("GMT＋５:３０", "UTC+5:30", "23:30 UTC+5:30"),
        ("-0330", "UTC-3:30", "14:30 UTC-3:30"),
        ("utc+0", "UTC", "18:00 UTC"),
    ],
)
def test_a_zone_is_read_as_people_write_it(written, name, shown):
    assert (zone_name(written), clock_time(START + 10 * HOUR, START, zone_named(name), "en")) == (name, shown)


@pytest.mark.parametrize("written", ["Mars/Olympus", "CST", "UTC+25", "../etc/passwd", "Asia"])
def test_any_other_is_refused(written):
    assert refused(zone_name, written) is Code.UNKNOWN_TIMEZONE
