"""The local server behind `tk play` and `tk replay`. It speaks `page/protocol.d.ts`, and names no game."""

from tkapp.server.routes import create_app

__all__ = ["create_app"]
