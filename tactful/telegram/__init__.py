"""The persona as a Telegram bot, through the Bot API."""

from importlib.util import find_spec

from tactful.errors import TactfulError

if not find_spec("aiogram"):
    raise TactfulError("Telegram needs aiogram, which comes with an extra: pip install '.[telegram]' in a checkout")

from tactful.telegram.allowing import AllowList
from tactful.telegram.listening import listen
from tactful.telegram.sending import Sender, sender

__all__ = ["AllowList", "Sender", "listen", "sender"]
