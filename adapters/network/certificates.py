"""The root certificates that every client trusts, loaded once."""

import logging
import os
import ssl
import sys
from functools import cache
from pathlib import Path

import certifi
import truststore

log = logging.getLogger(__name__)


def tls_context() -> ssl.SSLContext:
    return _context(os.environ.get("SSL_CERT_FILE", ""), os.environ.get("SSL_CERT_DIR", ""))


@cache
def _context(file: str, folders: str) -> ssl.SSLContext:
    context = ssl.create_default_context()  # OpenSSL reads both variables itself, and passes over a bad one
    has_file = bool(file) and _holds_certificates(file)
    if has_file or any(any(Path(folder).glob("*.0")) for folder in folders.split(os.pathsep) if folder):
        return context
    if sys.platform in ("darwin", "win32"):  # their roots are not OpenSSL's, which python.org's build leaves empty
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())  # a slim container has no roots of its own
    return context


def _holds_certificates(file: str) -> bool:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(file)
    except OSError:
        log.warning("SSL_CERT_FILE names no file of PEM certificates, so the usual ones are trusted. Correct it.")
        return False
    return True
