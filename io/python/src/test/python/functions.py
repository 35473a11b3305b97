"""The functions that PythonFunctionTest calls."""

import datetime as dt
import os
import sys
import time
from pathlib import Path
from typing import Any


def same(value: Any) -> Any:
    return value


def rows_in_batch(values: Any) -> Any:
    return values * 0 + len(values)


def clock(moment: dt.datetime) -> str:
    return moment.timetz().isoformat()


def divide(divisor: int) -> float:
    return 12 / divisor


def too_short(values: Any) -> Any:
    return values[:1]


def die(_: int) -> None:
    print("last words")
    os._exit(3)


def hang(_: int) -> None:
    time.sleep(600)


class NoisyAdd:
    def open(self, options: dict[str, str]) -> None:
        self.options = options

    def __call__(self, value: int = 0) -> int:
        print("adding to", value, sys.stdin.read())
        os.write(1, b"past sys.stdout\n")
        return value + int(self.options["step"])

    def close(self) -> None:
        Path(self.options["closed"]).touch()
