"""Every use of a name that discord.py doesn't document. Each is here because it offers no other way."""

import discord
import yarl

from hustings.adapters.discord.buckets import Bucket

SERVERS_IN_A_PAGE = 200


def configure_library(api_url: str) -> None:
    discord.http.Route.BASE = api_url  # no option sets the API's address
    # Its own limiter loses a second thread within five minutes, as buckets.py explains, and no option replaces it.
    discord.http.Ratelimit = Bucket  # type: ignore[misc, assignment]
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # or each start warns that voice is missing


def gateway_url() -> str:
    return str(discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY)


async def servers_of(client: discord.Client) -> list[tuple[str, discord.Permissions]]:
    """Asked for directly, because `fetch_guilds` drops the permissions."""
    servers: list[tuple[str, discord.Permissions]] = []
    after = None
    while True:
        page = await client.http.get_guilds(SERVERS_IN_A_PAGE, after=after, with_counts=False)
        servers += [(server["name"], discord.Permissions(int(server["permissions"]))) for server in page]
        if len(page) < SERVERS_IN_A_PAGE:
            return servers
        after = page[-1]["id"]


class KeepsItsGateway(discord.AutoShardedClient):
    """Reconnects to the gateway that the API named. discord.py would go to Discord's own, whatever the API is."""

    async def launch_shard(self, gateway: yarl.URL, shard_id: int, *, initial: bool = False) -> None:
        discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = gateway
        await super().launch_shard(gateway, shard_id, initial=initial)
