"""The room's parts, put together."""

from contextlib import suppress

from hustings.adapters.chat.desk import Desk
from hustings.adapters.chat.gate import Gate
from hustings.adapters.web.room.inbound import Inbound
from hustings.adapters.web.room.outbound import RoomPort
from hustings.adapters.web.room.people import ADMIN, People, identity
from hustings.adapters.web.room.timeline import Timeline
from hustings.bot.core.commands import Stop
from hustings.bot.core.refusals import Refusal
from hustings.bot.engine.host import Host
from hustings.bot.engine.policy import Address


class Room:
    def __init__(self, host: Host, address: Address) -> None:
        self.host = host
        self.address = address
        self.people = People(host.store)
        self.timeline = Timeline(host)
        gate = Gate(host, ("*",), lambda _line: None)  # a link is all the leave that anyone needs here
        self.desk = Desk(host, gate, address, RoomPort(self.timeline, self.people, host.store.room_messages))
        self.inbound = Inbound(self.desk, self.timeline, self.people, host)

    @classmethod
    async def open(cls, host: Host, address: Address, *, new_link: bool = False) -> "Room":
        room = cls(host, address)
        await room.people.load(new_link=new_link)
        await room.timeline.reload()
        await room.desk.courier.catch_up()
        return room

    async def aclose(self) -> None:
        self.timeline.wake()  # each stream then sees that the host is closing
        await self.desk.courier.aclose()

    @property
    def admin_link(self) -> str:
        return self.link_with(self.people.admin_token)

    def link_with(self, token: str) -> str:
        """A browser never sends the fragment, so no proxy logs it and no link preview uses it."""
        return f"{self.address.url}/room#{token}"

    async def shut_out(self, member_id: int) -> None:
        """Their matches stop too, or an invite that they hold could go on spending."""
        await self.people.revoke(member_id)
        for live in list(self.host.live.values()) if member_id != ADMIN else ():
            if live.state.terms.origin and live.state.terms.origin.starter.id == identity(member_id):
                with suppress(Refusal):  # it has just ended
                    await live.submit(Stop(self.host.clock.now()))
