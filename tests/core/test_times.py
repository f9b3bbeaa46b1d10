import pytest

from schedpolicy.core.times import parse_go_duration, parse_time, show_duration, show_time


@pytest.mark.parametrize("text", ["1970-01-02T00:00:00Z", "1970-01-02T02:00:00.9+02:00", "1970-01-02"])
def test_times_are_whole_seconds_in_utc(text):
    assert parse_time(text) == 86400


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("0", 0),
        ("5m0s", 300),
        ("1.5h", 5400),
        ("2500ms", 2),
        (".5h", 1800),
        ("+5m", 300),
        ("-1.5s", -1),
        ("2000000\u00b5s", 2),
    ],
)
def test_go_durations(text, seconds):
    assert parse_go_duration(text) == seconds


@pytest.mark.parametrize(
    ("parse", "text"),
    [(parse_time, "noon"), (parse_go_duration, "5"), (parse_go_duration, "1d"), (parse_go_duration, "")],
)
def test_other_text_is_refused(parse, text):
    with pytest.raises(ValueError, match="such as"):
        parse(text)


def test_showing():
    assert show_time(86400) == "1970-01-02T00:00:00Z"
    assert [show_duration(seconds) for seconds in (0, 90, 120, 7200, 86400)] == ["0s", "90s", "2min", "2h", "1d"]
