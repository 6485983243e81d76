"""Takes a model's private reasoning out of its answer, and leaves a tag that is only being talked about."""

import re
from dataclasses import dataclass
from itertools import islice

from hustings.bot.core.input.text import clean

_NAMES = "think|thinking|thoughts?|reason|reasoning|reflection|scratchpad|analysis|inner_monologue"
_OPENERS = (
    rf"<(?:\w{{1,12}}:)?(?:{_NAMES})(?: [^<>\n]{{0,80}})?>",
    r"\[THINK\]",  # Mistral
    "◁think▷",  # Kimi
    r"<\|(?:begin_of_thought|START_THINKING)\|>",
    r"(?:<\|start\|>assistant)?<\|channel\|>analysis",  # gpt-oss
    r"<\|channel>thought",  # Gemma
    r"""<details type=["']reasoning["'][^<>]{0,80}>""",  # Open WebUI
)
_CLOSERS = (
    rf"</(?:\w{{1,12}}:)?(?:{_NAMES}) ?>",
    r"\[/THINK\]",
    "◁/think▷",
    r"<\|(?:end_of_thought|END_THINKING)\|>",
    r"<\|channel\|>final(?: ?<\|constrain\|>\w+)?<\|message\|>|assistantfinal",
    r"<channel\|>",
)
_TAG = re.compile(f"(?P<opens>{'|'.join(_OPENERS)})|{'|'.join(_CLOSERS)}|(?P<details></details>)", re.IGNORECASE)
_FINAL = re.compile(r"<(?:final|final_answer|answer)>", re.IGNORECASE)
_FINAL_END = re.compile(r"</(?:final|final_answer|answer)>\s*+(?:</\w{1,20}>\s*+)?\Z", re.IGNORECASE)
# What a model puts round its answer: marks of its own, or the tags of our prompt.
_WRAPPER = re.compile(
    r"\A\s*+(?:<(?:draft|speech|result|final|final_answer|answer)\b[^<>]{0,200}>|<\|(?:begin_of_solution|START_\w+)\|>)"
    r"|(?:</(?:draft|speech|result)>|<\|(?:end|return|end_of_solution|END_\w+)\|>)\s*+\Z"
)
_HALF_A_TAG = re.compile(r"(?:<[/|]?[\w:|]{0,24}|\[/?[THINK]{0,5}|◁/?[think]{0,5})\Z")
_JSON = re.compile(r'\s*+(?:```(?:json)?\s*+)?\{\s*+"')
_FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
_NAMED_AS_A_TAG = re.compile(
    r" (?:tag|block|token|mark|marker|section|element|delimiter)s?\b| (?:and|or) [`\"]?[<\[]"
    r"| ?(?:标签|標籤|标记|標記|块|区块|之[间前后]|[和与或][ `“]?[<\[])"
)
_SENTENCE_GOES_ON = re.compile(r""" [a-z]|[`"”'’」.,;:!?)。，、；：！？）]""")
_SENTENCE_OVER = re.compile(r"(?:\A|[\n.!?。！？>\]▷])[ \t]*\Z")
_QUOTES = "`\"“'‘「"
_LONGEST_EXAMPLE = 80  # between a pair of tags in mid-sentence
_MOST_TAGS = 200  # time grows with their square, and only a model stuck in a loop writes more


@dataclass(frozen=True, slots=True)
class Separated:
    answer: str
    reasoning_ended: bool  # so what follows is known to be the answer
    unannounced: bool  # it began with reasoning that no tag opened, as when the server's template opens it


def separate(text: str, *, finished: bool = True) -> Separated:
    """In a text that is not `finished`, a block may yet close, so whatever could be one is left out."""
    spans = _reasoning_spans(text, finished)
    edges = [0, *(edge for start, end, _ in spans for edge in (start, end)), len(text)]
    answer = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    # A model may begin its final answer with its reasoning still open, or after notes that have no tag.
    holder = answer if answer.strip() else text
    finals = [tag for tag in _FINAL.finditer(holder) if not _is_named(holder, tag)]
    closed = _FINAL_END.search(holder)
    if finals and (closed or (finished and not answer.strip())):
        answer = holder[finals[-1].end() : closed.start() if closed else None]
    answer = clean(_WRAPPER.sub("", answer))
    ended = any(end < len(text) for _, end, _ in spans)
    unannounced = any(not opened for _, _, opened in spans)
    return Separated(answer if finished else _HALF_A_TAG.sub("", answer), ended, unannounced)


def is_json(text: str) -> bool:
    return bool(_JSON.match(text))


def _reasoning_spans(text: str, finished: bool) -> list[tuple[int, int, bool]]:
    """Each one's start and end, and whether a tag opened it."""
    fenced = [found.span() for found in _FENCED.finditer(text)]
    unfenced = (tag for tag in _TAG.finditer(text) if not any(start < tag.start() < end for start, end in fenced))
    tags = list(islice(unfenced, _MOST_TAGS))
    spans: list[tuple[int, int, bool]] = []
    done, talked_about = 0, False
    for index, tag in enumerate(tags):
        if tag.start() < done or tag["details"] or _is_in_json_string(text, done, tag):
            continue
        if not tag["opens"]:
            if _ends_reasoning(text, tag, talked_about):
                spans, done = [(0, tag.end(), False)], tag.end()
        elif end := _end_of_block(text, tag, tags[index + 1 :], finished):
            spans.append((tag.start(), done := end, True))
        else:
            talked_about = True
    return spans


def _is_in_json_string(text: str, start: int, tag: re.Match[str]) -> bool:
    """A ballot may quote a speech."""
    return bool(_JSON.match(text, start)) and len(re.findall(r'(?<!\\)"', text[start : tag.start()])) % 2 == 1


def _is_named(text: str, tag: re.Match[str]) -> bool:
    before, after = text[tag.start() - 1 : tag.start()], text[tag.end() : tag.end() + 1]
    quoted = bool(before) and before in _QUOTES and (not tag[0].startswith("</") or after in tuple("`\"”'’」"))
    return quoted or bool(_NAMED_AS_A_TAG.match(text, tag.end()))


def _ends_reasoning(text: str, tag: re.Match[str], talked_about: bool) -> bool:
    if text.startswith(("\n", "\r"), tag.end()):
        return True
    in_a_sentence = not _starts_a_sentence(text, tag) and _SENTENCE_GOES_ON.match(text, tag.end())
    return not (talked_about or in_a_sentence or _is_named(text, tag))


def _starts_a_sentence(text: str, tag: re.Match[str]) -> bool:
    return bool(_SENTENCE_OVER.search(text[max(0, tag.start() - 20) : tag.start()]))


def _end_of_block(text: str, opener: re.Match[str], later: list[re.Match[str]], finished: bool) -> int | None:
    """None if it opens no block."""
    if _is_named(text, opener):
        return None
    closers = [tag for tag in later if not tag["opens"] and bool(tag["details"]) == ("details" in opener[0])]
    own = [tag for tag in closers if _name(tag) == _name(opener)] or closers
    own = own if finished else [tag for tag in own if not _is_named(text, tag)]  # the real one may yet come
    closer = next((tag for tag in own if _ends_reasoning(text, tag, False)), own[-1] if own else None)
    inside = text[opener.end() : closer.start() if closer else None]
    if _starts_a_sentence(text, opener):
        is_subject = finished and text[: opener.start()].strip() and re.match(" [a-z]|[，是]", inside)
        return closer.end() if closer else None if is_subject else len(text)
    is_block = inside.startswith("\n") or (closer and len(inside) > _LONGEST_EXAMPLE and not inside.startswith(" "))
    if closer:
        return closer.end() if is_block and not _is_named(text, closer) else None
    return len(text) if is_block or not (finished or _SENTENCE_GOES_ON.match(inside)) else None


def _name(tag: re.Match[str]) -> str:
    return re.sub(r" .*|\W", "", tag[0]).casefold()
