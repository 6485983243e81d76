"""Why something was refused. The sentence for each code, with its cure, is in the locale catalogues."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Code(StrEnum):
    # Playing
    ENDED = auto()
    PAUSED = auto()
    NOT_PAUSED = auto()
    NOT_YOUR_TURN = auto()
    TURN_OVER = auto()
    TOO_SHORT = auto()
    TOO_LONG = auto()
    BAD_BALLOT = auto()
    ACKNOWLEDGEMENT = auto()
    TOO_WORDY = auto()
    TOO_MANY_POINTS = auto()
    BAD_PLAN = auto()
    NO_MORE_CHANGES = auto()
    CANNOT_OVERRULE = auto()
    CANNOT_REASSIGN = auto()
    TOO_MANY_FACTS = auto()
    FACT_KNOWN = auto()
    FACT_TAKEN_BACK = auto()
    DRAFT_GONE = auto()
    NOT_YOUR_FACT = auto()
    VOTE_CLOSED = auto()
    DEBATERS_DONT_VOTE = auto()
    PAUSE_ALREADY_ASKED = auto()
    NO_MORE_PAUSES = auto()
    NOT_YOURS_TO_ANSWER = auto()
    RESULT_AT_STAKE = auto()
    # Taking a seat
    SEAT_TAKEN = auto()
    SEAT_RESERVED = auto()
    ALREADY_SEATED = auto()
    NOT_SEATED = auto()
    NOT_INVITED = auto()
    ALREADY_BEGUN = auto()
    OWN_OPPONENT = auto()
    NO_SEAT_LEFT = auto()
    NOTHING_WAITING = auto()
    NOT_FOUND = auto()
    NO_EMPTY_BOT_SEAT = auto()
    # Asking for a match
    EMPTY = auto()
    OVER_LIMIT = auto()
    OUT_OF_RANGE = auto()
    LENGTHS_CROSSED = auto()
    UNKNOWN_LANGUAGE = auto()
    UNKNOWN_SEAT = auto()
    UNKNOWN_MEMBER = auto()
    NEEDS_CHAT = auto()
    NEEDS_SERVER = auto()
    JUDGE_NOT_MODEL = auto()
    ANY_BOT_NEEDS_ADMIN = auto()
    NOT_ONE_OF = auto()
    UNKNOWN_OPTION = auto()
    MISTYPED_OPTION = auto()
    MISPLACED_OPTION = auto()
    CHAIR_CANNOT_DELIVER = auto()
    VOTE_NEEDS_CHAT = auto()
    CHAT_BOT_IN_BLIND = auto()
    TOO_FEW_ROUNDS = auto()
    TOO_MANY_ROUNDS = auto()
    WRONG_SEAT_COUNT = auto()
    PANEL_TOO_LARGE = auto()
    SIDES_UNEQUAL = auto()
    NOTHING_TO_REMATCH = auto()
    REMATCH_TOO_SOON = auto()
    MEMBER_BUSY = auto()
    COMMUNITY_BUSY = auto()
    HOST_BUSY = auto()
    # Models
    NO_MODEL = auto()
    NAME_A_MODEL = auto()
    MODEL_NOT_ALLOWED = auto()
    MISSING_KEY = auto()
    MISSING_ENDPOINT = auto()
    BAD_KEY = auto()
    NO_BALANCE = auto()
    USAGE_LIMIT = auto()
    NEEDS_WORKSPACE = auto()
    REGION_BLOCKED = auto()
    NOT_PERMITTED = auto()
    NOT_AN_API = auto()
    NO_MEMORY = auto()
    CONTEXT_TOO_SMALL = auto()
    RATE_TOO_LOW = auto()
    CERTIFICATE_UNTRUSTED = auto()
    PROXY_UNUSABLE = auto()
    PROXY_FAILED = auto()
    MODEL_UNREACHABLE = auto()
    RATE_LIMITED = auto()
    PROVIDER_DOWN = auto()
    NO_SUCH_MODEL = auto()
    LOCAL_NOT_INSTALLED = auto()
    LOCAL_UNAVAILABLE = auto()
    ENGLISH_ONLY = auto()
    # Waiting for a model
    MODEL_FAILING = auto()
    MODEL_SILENT = auto()
    MODEL_AWAY = auto()
    # Agents
    UNKNOWN_AGENT = auto()
    AGENT_NOT_ALLOWED = auto()
    AGENT_OVER_HTTP = auto()
    AGENT_AND_STRANGERS = auto()
    NOT_AN_APPROVER = auto()
    CANNOT_ASK = auto()
    # Money
    MATCH_BUDGET = auto()
    MEMBER_BUDGET = auto()
    COMMUNITY_BUDGET = auto()
    DAILY_BUDGET = auto()
    MATCH_TOKENS = auto()
    DAILY_TOKENS = auto()
    NO_PAID_CALLS = auto()
    # Chats
    UNCLAIMED = auto()
    CHAT_NOT_ALLOWED = auto()
    WRONG_CLAIM_CODE = auto()
    NO_MATCH_HERE = auto()
    NO_SUCH_MATCH = auto()
    STALE_BUTTON = auto()
    NOT_IN_CHARGE = auto()
    NOT_THE_SPONSOR = auto()
    ALREADY_ANSWERED = auto()
    MISSING_PERMISSIONS = auto()
    REPLY_UNREADABLE = auto()
    REPLY_WITHHELD = auto()
    STARTING_NEEDS_ADMIN = auto()
    ALREADY_ERASED = auto()
    ATTACHMENT_REFUSED = auto()
    CHAT_BUSY = auto()
    # A community's settings
    SETTINGS_NEED_ADMIN = auto()
    UNKNOWN_SETTING = auto()
    MISTYPED_SETTING = auto()
    NOT_AN_AMOUNT = auto()
    UNKNOWN_TIMEZONE = auto()
    ABOVE_THE_OPERATORS = auto()
    ANY_BOT_AS_DEFAULT = auto()
    DEFAULT_WITHDRAWN = auto()
    # The host
    STORAGE_DOWN = auto()
    INTERNAL = auto()


@dataclass(frozen=True, slots=True)
class Problem:
    """A refusal as it is kept in the log."""

    code: Code
    values: dict[str, str | int]


class Refusal(Exception):
    def __init__(self, code: Code, **values: str | int) -> None:
        super().__init__(code)
        self.code = code
        self.problem = Problem(code, values)


class SetupError(Exception):
    """The host cannot start as it is set up. The message, for the operator, names the cure."""
