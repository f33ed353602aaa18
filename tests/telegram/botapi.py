"""A mock of the Bot API on loopback, which refuses what the real one is documented to refuse."""

import asyncio
import inspect
import json
import re
from collections import defaultdict, deque
from itertools import count

from aiogram.types import ReactionTypeEmoji
from aiohttp import web

from tests.telegram.updates import ME, post, units

SECRET = "not-a-real-secret_0123456789"
TOKEN = f"{ME['id']}:{SECRET}"
REACTIONS = set(
    re.findall(r'"([^"\s]+)"', inspect.getsource(ReactionTypeEmoji).split("it can be one of")[1].split("\n")[0])
)
PATIENCE_SECONDS = 120


def failure(status, description, **parameters):
    body = {"ok": False, "error_code": status, "description": description}
    return web.json_response(body | ({"parameters": parameters} if parameters else {}), status=status)


def flood(seconds):
    return failure(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


class BotApi:
    def __init__(self):
        self.me = ME | {"can_join_groups": True, "can_read_all_group_messages": True}
        self.pending = []
        """The updates that have not been acknowledged."""
        self.calls = defaultdict(list)
        self.posted = []
        self.script = defaultdict(deque)
        """By method, responses to give in place of the usual ones. None stands for the usual one."""
        self.deleted = set()
        self.upgraded = {}
        self.reactions = REACTIONS
        self.closing = False
        self._update_ids = count(1000)
        self.app = web.Application()
        self.app.router.add_post("/bot{token}/{method}", self._handle)

    def push(self, *updates):
        self.pending += [{"update_id": next(self._update_ids)} | update for update in updates]

    async def _handle(self, request):
        method = request.match_info["method"]
        fields = {key: _decoded(key, value) for key, value in (await request.post()).items()}
        self.calls[method].append(fields)
        if request.match_info["token"] != TOKEN:
            return failure(401, "Unauthorized")
        if self.script[method] and (response := self.script[method].popleft()) is not None:
            return response
        if new := self.upgraded.get(fields.get("chat_id")):
            return failure(400, "Bad Request: group chat was upgraded to a supergroup chat", migrate_to_chat_id=new)
        result = await getattr(self, method)(request, **fields)
        return result if isinstance(result, web.Response) else web.json_response({"ok": True, "result": result})

    async def getMe(self, _):
        return self.me

    async def getUpdates(self, request, allowed_updates, timeout, offset=0):
        self.pending = [update for update in self.pending if update["update_id"] >= offset]
        await until(lambda: self.pending or self.closing or not request.transport)
        return [update for update in self.pending if update.keys() & allowed_updates]

    async def getChatMemberCount(self, _, chat_id):
        return 3

    async def sendChatAction(self, _, **fields):
        return True

    async def setMessageReaction(self, _, chat_id, message_id, reaction):
        return reaction[0]["emoji"] in self.reactions or failure(400, "Bad Request: REACTION_INVALID")

    async def sendMessage(self, _, **fields):
        reply = fields.get("reply_parameters", {})
        if units(fields["text"]) > 4096:
            return failure(400, "Bad Request: message is too long")
        if reply.get("message_id") in self.deleted and not reply.get("allow_sending_without_reply"):
            return failure(400, "Bad Request: message to be replied not found")
        if fields.get("message_thread_id") == 1:
            return failure(400, "Bad Request: message thread not found")
        sent = post(fields["text"], {"id": fields["chat_id"], "type": "supergroup"}, ME)
        self.posted.append(fields | {"message_id": sent["message_id"]})
        return sent


def _decoded(key, value):
    return value if key in ("text", "action", "parse_mode") else json.loads(value)


async def until(condition):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():
            await asyncio.sleep(0.005)
