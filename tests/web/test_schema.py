import subprocess
import sys

# On a full board, the search would take most of the time.
SMALL_BOARDS = """
[[operations]]
include-path = ["/analysis", "/review"]
parameters = { cols = 4, rows = 4 }

[[operations]]
include-path = "/game/{id}/hint"
parameters = { id = "SMALL" }
"""


def check_schema(own_api, tmp_path, *effort):
    own_api.play(own_api.start(), "44")
    small = own_api.read(own_api.start(cols=4, rows=4))["id"]
    (tmp_path / "schemathesis.toml").write_text(SMALL_BOARDS.replace("SMALL", small))
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", own_api.address + "/openapi.json"]
    options = ["--checks", checks, "--seed", "1", "--no-color", *effort]
    done = subprocess.run(command + options, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 19" in done.stdout


def test_schemathesis_finds_no_5xx_and_no_answer_outside_the_description(own_api, tmp_path):
    check_schema(own_api, tmp_path, "--phases", "fuzzing", "--max-examples", "4")
