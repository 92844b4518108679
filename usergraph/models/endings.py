"""How a model's answer ended, from the finish reason that each provider gives in its own words."""

from collections.abc import Mapping
from typing import Any, Literal

from usergraph.models.failures import GarbledError

Ending = Literal["whole", "truncated", "filtered"]

_REASON_KEYS = ("finish_reason", "normalized_finish_reason", "stop_reason", "stopReason", "done_reason")
_TRUNCATED = {
    *("length", "max_tokens", "max_output_tokens", "model_length", "token_limit", "time_limit"),
    *("context_exceeded", "model_context_window_exceeded", "pause_turn"),
}
_FILTERED = {
    *("content_filter", "content_filtered", "refusal", "guardrail_intervened", "sensitive", "error_toxic"),
    *("safety", "recitation", "language", "blocklist", "prohibited_content", "spii"),
}
_FAILED = {
    *("error", "abort", "cancelled", "timeout", "network_error", "insufficient_system_resource"),
    *("malformed_model_output", "malformed_tool_use", "schema_enforcement_failed"),
}


def ending_of(metadata: Mapping[str, Any]) -> Ending:
    """Whether the answer with this metadata is "whole", "truncated" or "filtered".

    One that ended in an error raises `GarbledError`, so that it is asked for again. An unknown reason counts as whole,
    since servers have many words for that, except from Google, whose only one is `STOP`.
    """
    given = [metadata.get(key) for key in _REASON_KEYS] + [(metadata.get("incomplete_details") or {}).get("reason")]
    reasons = [reason.lower() for reason in given if isinstance(reason, str) and reason]
    if (
        _FILTERED.intersection(reasons)
        or metadata.get("refusal")
        or (metadata.get("prompt_feedback") or {}).get("block_reason")
    ):
        return "filtered"
    if _TRUNCATED.intersection(reasons):
        return "truncated"
    is_google = str(metadata.get("model_provider")).startswith("google_")
    if _FAILED.intersection(reasons) or (is_google and reasons and "stop" not in reasons):
        raise GarbledError(f"The answer broke off, with the finish reason `{reasons[0]}`.")
    return "whole"
