"""What goes first, and what is left out, when Telegram's limits are near."""

import pytest

from hustings.adapters.chat.port import MessageRefused
from hustings.adapters.telegram.sending.allowance import GROUP_CALLS, Allowances, Need


@pytest.fixture
def call(clock):
    """Gives the seconds from the start to the call."""
    allowances, began = Allowances(clock, None), clock.now()

    async def call(chat, need=Need.CARD):
        async with allowances.of(chat).turn(need):
            return clock.now() - began

    return call


async def test_a_chat_gets_five_calls_in_five_seconds(clock, call):
    assert list(map(round, await clock.finish(*(call(-1) for _ in range(11))))) == [0] * 5 + [5] * 5 + [10]


async def test_an_answer_passes_other_chats_and_hurries_its_own(clock, call):
    *_, last_card, own_card, answer = await clock.finish(*map(call, range(-1, -101, -1)), call(-100, Need.ANSWER))
    assert own_card <= answer < 0.2
    assert last_card > 3


async def test_drafts_are_left_out_while_other_chats_wait(clock, call):
    async def draft():
        with pytest.raises(MessageRefused):
            await call(-200, Need.FIRST_WORDS)

    await clock.finish(*map(call, range(-1, -101, -1)), draft())
    clock.advance(1)
    await call(-200, Need.FIRST_WORDS)


@pytest.mark.parametrize(("need", "allowed"), [(Need.MORE_WORDS, 10), (Need.FIRST_WORDS, GROUP_CALLS - 2)])
async def test_first_words_are_shown_for_longer_than_a_speech_grows(clock, call, need, allowed):
    for _ in range(allowed):
        await call(-1, need)
        clock.advance(2)
    with pytest.raises(MessageRefused):
        await call(-1, need)
    await call(-1)
