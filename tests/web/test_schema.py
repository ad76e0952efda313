import subprocess
import sys


def test_schemathesis_finds_no_5xx_and_no_answer_outside_the_description(own_api, tmp_path):
    own_api.play(own_api.start(), "44")
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", own_api.address + "/openapi.json"]
    options = ["--checks", checks, "--seed", "1", "--max-examples", "6", "--no-color"]
    options += ["--phases", "coverage,fuzzing"]
    done = subprocess.run(command + options, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Tested: 21" in done.stdout
