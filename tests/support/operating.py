"""What an operator sees of a host, and a database that refuses writes."""

from contextlib import asynccontextmanager

from prometheus_client.parser import text_string_to_metric_families


async def scrape(stage, **options):
    """By name without the prefix, and any label values after it, as in `misses_total timeout`."""
    async with stage.api.session.get("/metrics", **options) as response:
        assert response.status == 200
        families = text_string_to_metric_families(await response.text())
    samples = (sample for family in families for sample in family.samples)
    return {" ".join([each.name.removeprefix("hustings_"), *each.labels.values()]): each.value for each in samples}


async def sql(stage, statement):
    def run(connection):
        result = connection.exec_driver_sql(statement)
        return [row[0] for row in result] if result.returns_rows else None

    return await stage.host.store._writer.run(run)


@asynccontextmanager
async def refusing_writes(stage, caplog):
    await sql(stage, "PRAGMA query_only=ON")
    yield
    await sql(stage, "PRAGMA query_only=OFF")
    caplog.clear()
