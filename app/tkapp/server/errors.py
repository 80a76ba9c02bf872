"""Errors with an HTTP status of their own. Any other TkError is a 400."""

from tkenv.errors import TkError


class NotFoundError(TkError):
    """There is no such game or scenario."""


class StaleError(TkError):
    """The request is about a version of the game that has been replaced."""


STATUS: dict[type[Exception], int] = {NotFoundError: 404, StaleError: 409}
