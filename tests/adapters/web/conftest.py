from tests.support.browser import chromium
from tests.support.site import site

__all__ = ["chromium", "site"]
