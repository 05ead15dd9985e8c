"""Lets Resumegate continue a Python job's batch from where it stopped.

    for customer in resumegate.each(customers, key=lambda c: c.id):
        send(customer)

This one file needs only the standard library of Python 3.8 or later.
"""

from __future__ import annotations

import json
import os
import socket
import sys
import unicodedata
from typing import Any, Callable, Generic, Iterable, Iterator, TypeVar
from uuid import UUID

__all__ = ["Items", "ItemsError", "each"]

Value = TypeVar("Value")

_MOST_ITEMS = 1_000_000
_LONGEST_ID = 200
_IDS_AT_ONCE = 2000
_MOST_IN_A_ROW = 5
_TAKEN_AT_ONCE = (
    "An item counts as done when the next is asked for, so a list or a pool would mark them all before their work. "
    "Use a plain for loop, or `resumegate each --jobs N`."
)
_UPGRADE = b"GET /items HTTP/1.1\r\nHost: runner\r\nConnection: Upgrade\r\nUpgrade: items\r\n\r\n"


class ItemsError(Exception):
    """The list cannot be worked on, or not to its end. The message never holds an ID."""


class _BadList(ItemsError):
    """Has a code and values too, by which the dashboard shows the message in its reader's language."""

    def __init__(self, code: str, text: str, **values: object) -> None:
        super().__init__(text)
        self.statement = _statement(code, text, **values)


def _statement(code: str, text: str, **values: object) -> dict[str, object]:
    return {"code": f"hostSays.run.{code}", "values": values, "text": text}


class _Runner:
    """A connection to the runner: a line of JSON for each request, and one for each answer."""

    def __init__(self, path: str) -> None:
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.setblocking(True)
        try:
            self._socket.connect(path)
            self._socket.sendall(_UPGRADE)
        except OSError as error:
            self._socket.close()
            raise ItemsError(f"The runner cannot be reached, so no item was started ({error}).") from error
        self._replies = self._socket.makefile("rb")

    def ask(self, *requests: dict[str, Any]) -> dict[str, Any]:
        """Sends the requests, and gives the answer to the last."""
        try:
            for request in requests:
                self._socket.sendall(json.dumps(request).encode() + b"\n")
            reply: dict[str, Any] = json.loads(self._replies.readline())
        except (OSError, ValueError) as error:
            raise ItemsError("The runner is no longer running, so no more items are started.") from error
        if "error" in reply:
            raise ItemsError(reply["error"])
        return reply

    def close(self) -> None:
        self._replies.close()
        self._socket.close()


def _open_runner() -> _Runner | None:
    path = os.environ.get("RESUMEGATE_RUN_SOCKET")
    if not path and os.environ.get("RESUMEGATE_ORDER_ID"):
        raise ItemsError("This resume cannot reach its runner, which knows the items that are done.")
    return _Runner(path) if path else None


def _checked_id(given: object, number: int) -> str:
    def fault(code: str, what: str, **values: object) -> _BadList:
        place = f"Item {number} of the list"
        return _BadList(code, f"{place} {what}", place=_statement("itemOfList", place, number=number), **values)

    # Any other object's text may hold its address in memory, which differs in a resume.
    if isinstance(given, bool) or not isinstance(given, (str, int, UUID, os.PathLike)):
        raise fault("idMissing", "has no ID that is a string or a number. Give a key that returns one.")
    text = (os.fsdecode(given) if isinstance(given, os.PathLike) else str(given)).strip().strip("\ufeff").strip()
    length = len(text.encode("utf-16-le", "surrogatepass")) // 2
    if not text:
        raise fault("idEmpty", "is empty. Nothing was done.")
    if length > _LONGEST_ID:
        too_long = f"has {length} characters, and an ID can have at most {_LONGEST_ID}. Nothing was done."
        raise fault("idTooLong", too_long, length=length, most=_LONGEST_ID)
    if not text.isprintable() and any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise fault("idHasControl", "holds a tab, a line break or another control character. Nothing was done.")
    return text


class Items(Generic[Value]):
    """What `each` returns."""

    def __init__(self, items: Iterable[Value], key: Callable[[Value], object] | None, allow_empty: bool) -> None:
        self._items = items
        self._key = key
        self._allow_empty = allow_empty
        self._state = "done"

    def refuse(self) -> None:
        """Says that the destination has plainly refused the present item, so that a resume may try it again."""
        self._state = "refused"

    def __length_hint__(self) -> int:
        # list(), sorted() and multiprocessing's pools ask for this before they take all the items at once.
        raise ItemsError(_TAKEN_AT_ONCE)

    def __iter__(self) -> Iterator[Value]:
        if sys._getframe(1).f_globals.get("__name__", "").startswith(("concurrent.futures", "multiprocessing")):
            raise ItemsError(_TAKEN_AT_ONCE)
        return self._turns()

    def _turns(self) -> Iterator[Value]:
        runner = _open_runner()
        try:
            by_id = self._gather(runner)
            ids, values = list(by_id), list(by_id.values())
            parts = [{"say": "ids", "ids": ids[at : at + _IDS_AT_ONCE]} for at in range(0, len(ids), _IDS_AT_ONCE)]
            if runner and not runner.ask(*parts, {"say": "begin", "allowEmpty": self._allow_empty}).get("untracked"):
                yield from self._as_told(runner, values)
            elif runner or values or self._allow_empty:
                yield from self._every_item(values)
            else:
                raise ItemsError(
                    "The list of items is empty, so nothing was done. If that is normal, give allow_empty=True."
                )
        finally:
            if runner:
                runner.close()

    def _gather(self, runner: _Runner | None) -> dict[str, Value]:
        by_id: dict[str, Value] = {}
        try:
            if isinstance(self._items, str):
                raise _BadList("listIsString", "The list is one string. Give a list of IDs.")
            for number, item in enumerate(self._items, 1):
                if isinstance(item, str) and not item.strip():
                    continue  # A file's blank line is no item.
                by_id.setdefault(_checked_id(self._key(item) if self._key else item, number), item)
                if len(by_id) > _MOST_ITEMS:
                    most = f"{_MOST_ITEMS:,}"
                    too_long = f"The list has more than the limit of {most} items. Nothing was done."
                    raise _BadList("listTooLong", too_long, most=most)
        except Exception as error:
            # The stage has to stop even if the script catches this.
            if runner:
                cut_off = _BadList("listCutOff", "It could not be read to its end.")
                why = error if isinstance(error, _BadList) else cut_off
                runner.ask({"say": "bad_list", "why": str(why), "statement": why.statement})
            raise
        return by_id

    def _as_told(self, runner: _Runner, values: list[Value]) -> Iterator[Value]:
        turn = runner.ask({"say": "next"})["turn"]
        while turn:
            self._state = "done"
            # A body that raises or breaks never comes back here, so its item stays in doubt.
            yield values[turn["index"]]
            turn = runner.ask({"say": "next", "ended": {"index": turn["index"], "state": self._state}})["turn"]
        stop = runner.ask({"say": "close"}).get("stop")
        if stop:
            raise ItemsError(f"The list was not finished. {stop}")

    def _every_item(self, values: list[Value]) -> Iterator[Value]:
        refused_in_a_row = 0
        for value in values:
            if refused_in_a_row == _MOST_IN_A_ROW:
                raise ItemsError(f"The list was not finished. {_MOST_IN_A_ROW} items in a row were not done.")
            self._state = "done"
            yield value
            refused_in_a_row = 0 if self._state == "done" else refused_in_a_row + 1


def each(
    items: Iterable[Value], key: Callable[[Value], object] | None = None, *, allow_empty: bool = False
) -> Items[Value]:
    """Goes through the items that are still to do, each ID once. Outside a run, that is all of them.

    An item is done when the loop asks for the next, so do its work in the loop's body. A body that raises or breaks
    leaves its item in doubt. `key` gives an item's own ID, which has to be the same in every run.
    """
    return Items(items, key, allow_empty)
