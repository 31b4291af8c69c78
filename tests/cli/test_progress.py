from types import SimpleNamespace

from symagg.cli import output


def test_a_log_gets_a_rare_line_of_progress(monkeypatch, capsys):
    clock = SimpleNamespace(monotonic=lambda: now)
    monkeypatch.setattr(output, "time", clock)
    now = 0
    progress = output.Progress()
    for now in (0.01, 100, 100.01, 200):
        progress(f"at {now}")
    assert capsys.readouterr() == ("", "at 100\nat 200\n")
