"""JUnit XML, as CI systems read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from .terminal import printable

_NOT_XML = str.maketrans({"\ufffe": "\\ufffe", "\uffff": "\\uffff"})


@dataclass(frozen=True)
class JunitCase:
    file: str
    name: str
    failure: str | None = None  # in one line
    details: Sequence[str] = ()


def junit_xml(suite_name: str, cases: Sequence[JunitCase]) -> str:
    counts = {"tests": str(len(cases)), "failures": str(sum(case.failure is not None for case in cases)), "errors": "0"}
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", {"name": suite_name, **counts})
    for case in cases:
        file = printable(case.file)
        element = ElementTree.SubElement(suite, "testcase", classname=file, name=printable(case.name), file=file)
        details = "\n".join(map(printable, case.details))
        if case.failure is not None:
            ElementTree.SubElement(element, "failure", message=printable(case.failure)).text = details
        elif details:
            ElementTree.SubElement(element, "system-out").text = details
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode").translate(_NOT_XML)
