"""What a failed call means: a lasting fault with its cure, a passing one, or a fault of one prompt."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from hustings.adapters.models.endpoints import Endpoint
from hustings.adapters.models.remote.complaints import IN_A_STREAM, BrokenStream, Complaint
from hustings.adapters.models.remote.context import Overflow
from hustings.adapters.models.remote.retry_after import retry_after
from hustings.adapters.network.failures import Failure, diagnose
from hustings.bot.core.input.text import one_line, shorten
from hustings.bot.core.refusals import Code, Problem, Refusal
from hustings.bot.engine.ports import PromptFlagged, PromptTooLong, ProviderError

_DETAIL_CHARACTERS = 1000
_PASSING_STATUSES = (IN_A_STREAM, 408, 409, 423, 424, 425, 429, 498, 499)
_FLAGGED = (
    r"flagged|moderation|content.?(?:policy|filter|management policy|exists risk)|data.?inspection.?failed"
    r"|inappropriate content|prohibited_content|violates usage guidelines|considered high risk|guardrail|敏感"
)
# A status says little: each of these comes as 400 from one service, and as 403 or 429 from another.
_BY_WORDING = {
    Code.NEEDS_WORKSPACE: r"anthropic-workspace-id|workspace \S+ (?:was )?not found",
    Code.REGION_BLOCKED: (
        r"unsupported.(?:country|region|location)|(?:location|region|country|territory) (?:is )?not supported"
        r"|not (?:available|supported) in your (?:region|country|location)|request not allowed|check your network"
    ),
    Code.NO_BALANCE: (
        r"credit balance|insufficient[_ ](?:user_|account )?(?:balance|quota|credit|funds)|billing_(?:error|not_active)"
        r"|arrearage|exceeded_current_quota|credits are depleted|(?:all available|have any|out of) credits"
        r"|余额不足|额度不足|额度已用尽|欠费"
    ),
    Code.USAGE_LIMIT: (
        r"api usage limits|spend(?:ing)?[_ ](?:limit|cap)|hard[_ ]limit|budget.{0,10}exceeded|key limit exceeded"
        r"|quotaId\W+\w+PerDay|limit: 0\b|free-models-per-day|FreeTierOnly|free allocated quota|blocked_api_access"
        r"|(?:daily|weekly|monthly) (?:usage )?(?:limit|quota)"
    ),
    Code.BAD_KEY: (
        r"(?:invalid|incorrect|wrong|missing|expired)[_ ](?:x-)?api.?key|authentication(?:_error| fails)"
        r"|api.?key.(?:is |was |has |has been )?(?:invalid|not valid|not found|expired|revoked|reported as leaked)"
        r"|valid api key|无效的令牌"
    ),
    Code.NOT_PERMITTED: (
        r"(?:organization|account|project).(?:has been |is |was )?(?:disabled|deactivated|suspended|restricted)"
        r"|must be verified|service_disabled|permission_error|terms.(?:required|acceptance)|ip.not.authorized"
    ),
    Code.NO_MEMORY: r"requires more (?:system|gpu) memory|insufficient system resources",
}
_NO_SUCH_MODEL = (
    r"model.not.(?:exist|found|supported)|supported api model names|(?:invalid|unknown|unsupported|no such)[_ ]model"
    r"|not a (?:valid|chat) model|model_decommissioned|not_found_error|does not support chat"
    r"|model(?: \S+)? (?:does not exist|(?:is |was |has been )?(?:not found|decommissioned|deprecated|retired))"
    r"|unexpected model name|no models loaded|模型不存在"
)
_BY_STATUS = {
    401: Code.BAD_KEY,
    402: Code.NO_BALANCE,
    403: Code.NOT_PERMITTED,
    404: Code.NO_SUCH_MODEL,
    405: Code.NOT_AN_API,
    410: Code.NO_SUCH_MODEL,
    451: Code.REGION_BLOCKED,
    501: Code.NOT_AN_API,
}
_QWENS_MINUTE = r"#token-limit|(?<!free )allocated quota exceeded"  # which it calls `insufficient_quota`


class Unreachable(ProviderError):
    def __init__(self, detail: str, problem: Problem, failure: Failure, setting: str) -> None:
        super().__init__(detail, passing=True, problem=problem)
        self.failure = failure
        self.setting = setting


def lasting_fault(complaint: Complaint) -> Code | None:
    if is_flagged(complaint) or (complaint.status == 429 and complaint.says(_QWENS_MINUTE)):
        return None
    if code := next((code for code, wording in _BY_WORDING.items() if complaint.says(wording)), None):
        return code
    if complaint.status in (IN_A_STREAM, 400, 422) and complaint.says(_NO_SUCH_MODEL):
        return Code.NO_SUCH_MODEL
    if complaint.status == 403 and complaint.says(r"<html|^forbidden$"):  # a firewall's, which never saw the key
        return Code.REGION_BLOCKED
    return Code.NOT_AN_API if 300 <= complaint.status < 400 else _BY_STATUS.get(complaint.status)


def is_flagged(complaint: Complaint) -> bool:
    about_the_account = complaint.says(_BY_WORDING[Code.NOT_PERMITTED])
    return complaint.status in (IN_A_STREAM, 400, 403, 422, 451) and complaint.says(_FLAGGED) and not about_the_account


@dataclass(frozen=True, slots=True)
class Faults:
    """A service's own words go only to the log and the doctor, and never with a secret in them."""

    model: str
    endpoint: Endpoint
    redact: Callable[[str], str]

    def of_complaint(self, complaint: Complaint) -> Exception:
        detail = self._detail(f"HTTP {complaint.status}: {complaint.text}")
        if is_flagged(complaint):
            return PromptFlagged(detail)
        if code := lasting_fault(complaint):
            return self.refusal(code, detail)
        if complaint.status not in _PASSING_STATUSES and complaint.status < 500:
            return ProviderError(detail, passing=False)
        problem = self._problem(Code.RATE_LIMITED if complaint.status == 429 else Code.PROVIDER_DOWN)
        return ProviderError(detail, passing=True, retry_after=retry_after(complaint), problem=problem)

    def of_overflow(self, overflow: Overflow) -> PromptTooLong:
        code = Code.RATE_TOO_LOW if overflow.of_a_rate else Code.CONTEXT_TOO_SMALL
        return PromptTooLong(self._detail(overflow.detail), self._problem(code), share_that_fits=overflow.share)

    def of_broken_stream(self, error: BrokenStream) -> ProviderError:
        return ProviderError(self._detail(str(error)), passing=True, problem=self._problem(Code.PROVIDER_DOWN))

    def of_connection(self, error: BaseException) -> Exception:
        found, setting = diagnose(error, self.endpoint.url), self.endpoint.url_setting
        failure = Failure(found.kind, self.redact(found.cause), found.setting, found.proxy)
        detail = f"{failure.cause} (check {setting} and the network)"
        if failure.kind == "direct":
            return Unreachable(detail, self._problem(Code.MODEL_UNREACHABLE, setting=setting), failure, setting)
        detail = failure.advice(self.model)
        if failure.kind == "proxy":
            problem = self._problem(Code.PROXY_FAILED, proxy=failure.proxy, setting=failure.setting)
            return Unreachable(detail, problem, failure, setting)
        if failure.kind == "unusable_proxy":
            return self.refusal(Code.PROXY_UNUSABLE, detail, failure.setting)
        return self.refusal(Code.CERTIFICATE_UNTRUSTED, detail)

    def refusal(self, code: Code, detail: str, setting: str | None = None) -> Refusal:
        of_the_address = code in (Code.NO_SUCH_MODEL, Code.NOT_AN_API, Code.REGION_BLOCKED, Code.CERTIFICATE_UNTRUSTED)
        usual = self.endpoint.url_setting if of_the_address else self.endpoint.key_setting
        refusal = Refusal(code, model=self.model, setting=setting or usual)
        refusal.add_note(self._detail(detail))
        return refusal

    def _problem(self, code: Code, **values: str) -> Problem:
        return Problem(code, {"model": self.model, **values})

    def _detail(self, text: str) -> str:
        """Redacted before it is shortened, or half a key could be left."""
        printable = re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", self.redact(text))
        return shorten(one_line(printable), _DETAIL_CHARACTERS)
