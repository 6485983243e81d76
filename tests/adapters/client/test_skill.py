"""`/skill.md`, followed to the letter."""

import json
import re
from pathlib import Path

from hustings.adapters.http.errors import ERRORS
from tests.support.process import needs, run


async def skill_of(stage, **headers):
    async with stage.api.session.get("/skill.md", headers=headers) as response:
        assert response.headers["Content-Type"] == "text/markdown; charset=utf-8"
        return await response.text()


async def test_it_is_a_skill_with_the_address_from_the_settings(stage):
    await stage.restart(HUSTINGS_PUBLIC_URL="https://club.example/debates/", HUSTINGS_TURN_SECONDS="45")
    skill = await skill_of(stage, Host="other.example")
    front = dict(line.split(": ", 1) for line in skill.split("---\n")[1].splitlines())
    assert re.fullmatch("[a-z-]{1,64}", front["name"])
    assert len(front["description"]) <= 1024
    assert not re.search(": | #", front["description"])  # either would end a plain YAML value
    assert json.loads(front["metadata"])["openclaw"]["requires"]["bins"] == ["curl", "jq"]
    assert set(re.findall(r"https?://[\w.]+/\w+", skill)) == {"https://club.example/debates"}
    assert "Usually 45 s" in skill
    unnamed = {code for code in ERRORS if f"`{code}`" not in skill}
    assert unnamed == {"OVER_BUDGET", "FORBIDDEN", "NOT_FOUND", "METHOD_NOT_ALLOWED"}  # none comes of playing


@needs("curl", "jq")
async def test_its_commands_play_a_debate(stage):
    invite = (await stage.api.create(pro="bot", con="sonnet", total_rounds=2))["invites"]["pro"]
    join, poll, speak = re.findall(r"(?s)```sh\n(.*?)```", await skill_of(stage))

    async def answer_to(commands):
        return json.loads((await run("sh", "-e", "-c", commands)).out)

    speech = 'It\'s "plain" that $HOME and `date` stay text, as do 中文 and\na second line.'
    for _ in range(2):
        assert (await answer_to(join.replace("INVITE=''", f"INVITE='{invite}'")))["status"] == "login_confirmed"
    while (seen := await answer_to(poll))["state"] != "ended":
        Path("speech.md").write_text(speech, encoding="utf-8")
        assert [(await answer_to(speak))["round"] for _ in range(2)] == [seen["current_round"]] * 2
    assert [entry["message"]["content"] for entry in seen["debate_log"][::2]] == [speech] * 2
