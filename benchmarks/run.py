"""Measures speed against its targets, and exits with 1 if one is missed. docs/benchmarks.md has the method."""

import argparse
import compileall
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from rows import ROOT, ROWS, OracleError

from inputs import Inputs, NoGenerator


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)}; by default, all")
    parser.add_argument(
        "--scale", type=float, default=1, help="shrinks the data, to try the command; targets hold at 1"
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keeps the data there, and uses what it finds")
    parser.add_argument(
        "--untidy",
        type=Path,
        default=ROOT.parent / "shared" / "realistic.py",
        metavar="SCRIPT",
        help="the generator of untidy clusters",
    )
    parser.add_argument(
        "--ask-every", type=int, default=10, metavar="N", help="in `memory`, another scheduler binds the other pods"
    )
    options = parser.parse_args()
    if unknown := [name for name in options.rows if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; the rows are {', '.join(ROWS)}")
    compileall.compile_dir(ROOT, quiet=1, rx=re.compile(r"/\."))  # as an installed package is
    all_met = True
    with TemporaryDirectory() as scratch:
        inputs = Inputs(options.keep or Path(scratch), options.scale, options.untidy, options.ask_every)
        inputs.folder.mkdir(parents=True, exist_ok=True)
        print(f"{inputs.node_count:,} nodes, {inputs.bound:,} bound pods, {inputs.pending:,} pods to place", flush=True)
        for name in (name for name in ROWS if name in (options.rows or ROWS)):
            all_met &= report(name, ROWS[name](inputs))
    return 0 if all_met else 1


def report(name, figures):
    all_met = True
    try:
        for figure in figures:
            all_met &= figure.is_met
            target = f"at least {figure.at_least:,}" if figure.at_most is None else f"at most {figure.at_most:,}"
            verdict = "met" if figure.is_met else "MISSED"
            print(f"{name:<10} {figure.value:>9,.2f} {figure.unit} ({figure.basis}); {target}: {verdict}", flush=True)
    except (OracleError, NoGenerator) as error:
        print(f"{name:<10} NOT MEASURED: {error}", flush=True)
        return False
    return all_met


if __name__ == "__main__":
    sys.exit(main())
