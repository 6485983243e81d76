"""The answers that an open turn may need again. Each is written by the ledger, in one commit with its call."""

from hustings.storage.tables import AnswerRow, MatchRow, table_of
from hustings.storage.writer import Writer

ANSWERS = table_of(AnswerRow)


class Answers:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    async def of_turn(self, match_id: str, turn: int) -> list[AnswerRow]:
        query = ANSWERS.select().where(ANSWERS.c.match_id == match_id, ANSWERS.c.turn == turn)
        return await self._writer.run(
            lambda connection: [AnswerRow(**row) for row in connection.execute(query).mappings()]
        )

    async def drop(self, match_id: str, turn: int, *, of_ended_matches: bool) -> None:
        """Those of ended matches are left by a kill just after a turn's commit."""
        unwanted = (ANSWERS.c.match_id == match_id) & (ANSWERS.c.turn == turn)
        if of_ended_matches:
            matches = table_of(MatchRow)
            unwanted |= (
                matches.select().where(matches.c.id == ANSWERS.c.match_id, matches.c.winner.is_not(None)).exists()
            )
        await self._writer.run(lambda connection: connection.execute(ANSWERS.delete().where(unwanted)))
