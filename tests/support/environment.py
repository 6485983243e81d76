"""An environment in which nothing can reach a real key, endpoint, database or agent."""

_OURS = ("ANTHROPIC_", "OPENAI_", "CHATGPT_", "DISCORD_", "TELEGRAM_", "HUSTINGS_", "OPENCLAW_", "HERMES_")


def isolate(environment):
    for name in [name for name in environment if name.upper().startswith(_OURS)]:
        del environment[name]
    environment.update(HUSTINGS_DISCOVER_AGENTS="false", NO_PROXY="127.0.0.1,localhost")
