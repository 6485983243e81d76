"""Reads the settings as `serve` does, and says where they came from and which have no effect."""

import logging
import os
from logging.handlers import BufferingHandler
from pathlib import Path

from hustings.bot.app.config.env_file import read_env_file, tidy_value
from hustings.bot.app.config.settings import Settings
from hustings.bot.app.wiring import prepare
from hustings.bot.engine.health_check import Finding, ok, warning

_MISNAMED = (".env.txt", "env", "env.txt", "hustings.toml.txt")  # as Notepad and browsers save them


def read_settings(flags: dict[str, str | None]) -> tuple[Settings, list[Finding]]:
    """Raises SetupError if they can't be read."""
    log, warnings = logging.getLogger("hustings"), BufferingHandler(capacity=10**6)
    log.addHandler(warnings)
    log.propagate = False
    try:
        settings = prepare(flags, logging.WARNING, timestamps=False)
    finally:
        log.removeHandler(warnings)
        log.propagate = True
    logging.getLogger().setLevel(logging.CRITICAL)  # the findings say what the SDKs would log
    ignored = [warning("setting_ignored", notice=record.getMessage()) for record in warnings.buffer]
    return settings, [*_sources(settings.config), *ignored]


def _sources(config: Path | None) -> list[Finding]:
    folder = Path.cwd()
    saved = read_env_file(folder / ".env")
    given = {name: tidy for name, value in os.environ.items() if (tidy := tidy_value(value))}
    read = [str(file.absolute()) for file in (folder / ".env", config) if file and file.is_file()]
    findings = [ok("settings_read", files=", ".join(read)) if read else ok("settings_no_file", folder=folder)]
    for name in _MISNAMED:
        meant = "hustings.toml" if "toml" in name else ".env"
        if (folder / name).is_file() and not (folder / meant).is_file():
            findings.append(warning("file_misnamed", name=name, meant=meant))
    if overridden := [name for name, value in saved.items() if given.get(name, value) != value]:
        findings.append(warning("settings_overridden", names=", ".join(overridden)))
    return findings
