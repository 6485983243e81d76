"""Hosts that are connected to each stand-in, and the fixtures that other folders lend."""

from tests.discord.conftest import club
from tests.doctor.conftest import doctor
from tests.http.conftest import sockets
from tests.telegram.conftest import team

__all__ = ["club", "doctor", "sockets", "team"]
