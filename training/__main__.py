"""Rebuild the shipped weights from a folder of corpora and the examples in this package."""

import argparse
from importlib import import_module
from pathlib import Path

from tactful.errors import TactfulError

PARTS = ("acts", "feelings", "topics", "address")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds <corpus>/train.jsonl")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    args = parser.parse_args()
    if unknown := [part for part in args.parts if part not in PARTS]:
        parser.error(f"no part is called {unknown[0]!r}; choose from {', '.join(PARTS)}")
    try:
        for part in args.parts or PARTS:
            print(f"training {part}", flush=True)
            import_module(f"training.{part}").train(args.corpora)
    except TactfulError as error:
        raise SystemExit(str(error)) from None


if __name__ == "__main__":
    main()
