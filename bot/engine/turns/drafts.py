"""What a model has written so far, without its private reasoning."""

from hustings.bot.engine.calls.reasoning import separate


class Draft:
    """Kept in memory only. Readers take the whole text, so a slow one skips ahead and holds nobody up."""

    def __init__(self, *, loading: bool = False) -> None:
        self.loading = loading
        self.begin("", may_be_reasoning=False)

    def begin(self, following: str, *, may_be_reasoning: bool) -> None:
        """If what comes `may_be_reasoning` that no tag opened, none of it shows until a tag has closed it."""
        self.following = following
        self.chunks: list[str] = []
        self._may_be_reasoning = may_be_reasoning

    @property
    def text(self) -> str:
        so_far = separate("".join(self.chunks), finished=False)
        shown = so_far.answer if so_far.reasoning_ended or not self._may_be_reasoning else ""
        return (self.following + shown).strip()
