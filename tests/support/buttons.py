"""Finds a button among a chat's messages."""


def with_button(messages, buttons_of, labels):
    """The newest message that has one of these, and its label."""
    return next(((each, label) for each in reversed(messages) for label in labels if label in buttons_of(each)), None)
