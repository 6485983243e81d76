"""Hosts that are connected to each stand-in, and the fixtures that other folders lend."""

from tests.adapters.discord.conftest import club
from tests.adapters.http.conftest import sockets
from tests.adapters.telegram.conftest import team
from tests.bot.doctor.conftest import doctor

__all__ = ["club", "doctor", "sockets", "team"]
