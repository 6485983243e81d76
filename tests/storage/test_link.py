"""`hustings link`, beside a running host, on each kind of database."""

import time

from hustings.adapters.chat.allowlist import Allowlist
from hustings.adapters.chat.port import Visit
from hustings.bot.core.seats import Member
from hustings.bot.run.links import print_link
from tests.support.process import HUSTINGS, run
from tests.support.web_room import admin_of


async def test_its_link_and_code_work_and_the_host_goes_on_writing(stage, clock, capsys):
    printed = await run(HUSTINGS, "link")
    clock.time = time.time()
    assert (printed.code, printed.out.startswith(f"{stage.http.local_url}/room#")) == (0, True)
    async with admin_of(stage.http.local_url, printed.out.strip()) as admin:
        assert (await admin.post("link"))["status"] == 200
    print_link(None, claim=True)
    code = capsys.readouterr().out.removeprefix("/claim ")
    assert await Allowlist(stage.host, None, print).claim(Visit(Member("discord:2", "Ann"), "discord:1", "1"), code)


async def test_it_says_to_start_a_host_first(store):
    printed = await run(HUSTINGS, "link")
    assert (printed.code != 0, printed.out, "Start `hustings serve` first" in printed.err) == (True, "", True)
